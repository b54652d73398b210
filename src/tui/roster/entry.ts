import type { Tone } from '../../render/palette.ts';
import type { Phrase } from '../../text/words.ts';

/** `text` may come from the settings or a CLI. */
export type Words = [text: string, tone?: Tone];

/** One row of the roster, and what can be done to it. */
export interface Entry {
  id: string;
  /** The first names it. */
  cells: Words[];
  /** A paragraph each, the most pressing first. */
  details: Words[];
  edit(): void;
  toggle?(): void;
  clearCooldown?(): void;
}

export interface Section {
  title: Phrase;
  /** Columns are dropped from the end where they do not fit. */
  headings: Phrase[];
  entries: Entry[];
}
