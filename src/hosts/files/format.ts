import type { Path } from '../../settings/json-edit.ts';

export type { Path };

/** Edits a settings text in place: whatever the path does not name keeps its bytes. `remove` undoes `set` exactly. */
export interface Format {
  /** The text of a file that holds nothing. */
  empty: string;
  /** Throws an error that names the place, and quotes no value. */
  parse(text: string): unknown;
  /** The parent of `path` exists. An index past a list's end appends. */
  set(text: string, path: Path, value: unknown): string;
  remove(text: string, path: Path): string;
}

export const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (data: unknown, path: Path): unknown =>
  path.reduce((parent, key) => (parent as Record<string, unknown> | null | undefined)?.[key], data);
