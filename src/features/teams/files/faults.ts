import { Refusal } from '../../../protocol/refusal.ts';
import type { Phrase } from '../../../text/words.ts';

export const sizeLimits = {
  /** The limit for a table, an inbox, a log or any other team file. */
  fileBytes: 8 * 1024 * 1024,
  reportBytes: 1024 * 1024,
  /** Front matter ends within this much of a file's start. */
  frontMatterBytes: 16 * 1024,
  departments: 64,
  globs: 200,
  globCharacters: 256,
  /** Each wildcard makes matching slower. */
  globWildcards: 6,
  filesInFolder: 100_000,
} as const;

/** The refusal for an invalid team file. It names the path and, if known, the line. */
export function fault(path: string, line: number | undefined, cause: string, next = 'Fix that line.'): Refusal {
  return new Refusal('team_file_invalid', `${path}${line === undefined ? '' : `, line ${line}`}: ${cause}`, { next });
}

/** Reports a line that looks intended but has no effect, in a file that is still usable. Lines count from 1. */
export type Warn = (line: number | undefined, phrase: Phrase, values?: Record<string, string>) => void;

export function tooLarge(path: string, bytes: number): Refusal {
  return new Refusal('too_large', `${path} would be over the limit of ${bytes / 1024 / 1024} MiB.`, {
    next: 'Move what is finished or bulky into another file.',
  });
}
