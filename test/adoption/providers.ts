import { builtInIds } from '../../src/protocol/provider-ids.ts';

/** Settings that turn the other built-in providers off, so that a listing does not start them. */
export const only = (...ids) =>
  Object.fromEntries(builtInIds.filter((id) => !ids.includes(id)).map((id) => [id, { enabled: false }]));
