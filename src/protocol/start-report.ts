import type { RefusalJson } from './refusal.ts';

/** The one line that a starting supervisor writes to the client that started it. */
export type StartReport = { ready: true } | RefusalJson;
