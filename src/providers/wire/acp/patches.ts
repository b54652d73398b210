import type { CallUpdate } from './messages.ts';

/** A lenient parser might take such a line for a file's header, and seatmux would miss that file. */
const indentedHeader = /^[^\S\n]+\*\*\* (Add|Update|Delete|Move)/m;

/** Describes an `apply_patch` call as an edit. Its paths are later read from the patch. */
export function patchCall(patch: string | undefined): Partial<CallUpdate> {
  return patch === undefined || indentedHeader.test(patch)
    ? { kind: 'other' }
    : { kind: 'edit', rawInput: { diff: patch } };
}
