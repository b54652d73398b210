import type { Path } from '../../settings/json-edit.ts';

export type { Path };

/** Edits a settings text in place: whatever the path does not name keeps its bytes. `remove` undoes `set` exactly. */
export interface Format {
  /** The text of a file with no settings. */
  empty: string;
  /** Throws an error that gives the position of the fault, and quotes no value from the file. */
  parse(text: string): unknown;
  /** The parent of `path` exists. An index past a list's end appends. */
  set(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
}

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (data: unknown, path: Path): unknown =>
  path.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], data);
