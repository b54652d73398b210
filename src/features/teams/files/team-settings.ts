import { hasColumn, modeOf, type Mode } from './department-table.ts';
import { fault } from './faults.ts';
import { keepingLast } from './last-parse.ts';
import { misspelt } from './misspelling.ts';
import type { Source } from './project-files.ts';
import { fold, vocabulary } from './spelling.ts';
import { splitBullet, typedLines } from './typed-lines.ts';

export interface TeamSettings {
  mode: Mode;
  blindReviewAfter: number;
}

export const defaultBlindReviewAfter = 3;

const keys = ['session_mode', 'blind_review_after'] as const;
type Key = (typeof keys)[number];
const keyOf = vocabulary<Key>({ session_mode: ['会话创建模式', '会话模式'], blind_review_after: [] });
const subjects: Record<Key, RegExp> = { session_mode: /session|会话/i, blind_review_after: /blind|盲审/i };

interface Setting {
  path: string;
  /** From 1. */
  line: number;
  value: string;
}
export type Stated = Partial<Record<Key, Setting>>;

const pairLine = /^([^:\uff1a=]{1,40})[:\uff1a=](.{0,200})$|^([a-z]{1,20}_[a-z_]{1,20})\s(.{0,200})$/is;
const countOf = (value: string): number | undefined => (/^[1-9]\d{0,2}$/.test(value) ? Number(value) : undefined);

const keptSettings = keepingLast(parseSettings);

export const statedIn = (source: Source | undefined): Stated => (source ? keptSettings(source) : {});

/** Reads every `key: value` line, inside front matter or not, so that a typo in the `---` lines loses no setting. */
function parseSettings(source: Source): Stated {
  const { path } = source;
  const pairs = typedLines(source.text).flatMap(({ at, shown, isCode }) => {
    const [, key, value] = pairLine.exec(splitBullet(shown).text)?.filter((part: unknown) => part !== undefined) ?? [];
    if (key === undefined || value === undefined || key.startsWith('#')) return [];
    const typed = value.normalize('NFKC').split(/\s#/)[0]!;
    return { key: key.trim(), value: typed.replace(/["'`*\u201c\u201d]/g, '').trim(), line: at + 1, isCode };
  });
  const stated: Stated = {};
  for (const key of keys) {
    const all = pairs.filter((pair) => keyOf(pair.key) === key);
    // A code block is an example, unless the setting is nowhere else.
    const [first, ...more] = all.some(({ isCode }) => !isCode) ? all.filter(({ isCode }) => !isCode) : all;
    const other = more.find(({ value }) => fold(value) !== fold(first!.value));
    if (other) throw fault(path, other.line, `${key} is set on line ${first!.line} already.`, 'Keep one of the two.');
    if (first) stated[key] = { path, line: first.line, value: first.value };
  }
  for (const { key: typed, value, line } of pairs.filter(({ key }) => !keyOf(key))) {
    const isValue = { session_mode: modeOf(value), blind_review_after: countOf(value) };
    const isBeside = Object.values(stated).some((setting) => Math.abs(setting.line - line) === 1);
    const meant =
      misspelt(typed, keys) ??
      keys.find((key) => isValue[key] && !stated[key] && (subjects[key].test(typed) || (isBeside && /_/.test(typed))));
    if (meant) throw fault(path, line, `"${typed}" is not a setting. Did you mean "${meant}"?`);
  }
  return stated;
}

/**
 * Detects a folder made by agent-team.
 * Its README has no settings, and its table either has the mode above it or has no provider column.
 */
export function isFromAgentTeam(readme: Source | undefined, table: Source): boolean {
  if (statedIn(readme).session_mode) return false;
  return (
    statedIn(table).session_mode !== undefined || (/\p{Script=Han}/u.test(table.path) && !hasColumn(table, 'provider'))
  );
}

/** The session mode from the README, or else from the table's file. Undefined if neither states one. */
export function statedMode(readme: Source | undefined, table: Source): Mode | undefined {
  const own = statedIn(readme).session_mode;
  const setting = own ?? statedIn(table).session_mode;
  const mode = setting && modeOf(setting.value);
  if (!setting || mode) return mode;
  const next = own ? undefined : 'Fix that line, or run `seatmux team adopt --session-mode auto` (or manual).';
  throw fault(setting.path, setting.line, 'session_mode must be auto or manual.', next);
}

export function blindReviewCount(readme: Source | undefined): number {
  const setting = statedIn(readme).blind_review_after;
  const count = setting ? countOf(setting.value) : defaultBlindReviewAfter;
  if (count !== undefined) return count;
  throw fault(setting!.path, setting!.line, 'blind_review_after must be a whole number from 1 to 999.');
}

/**
 * Throws if no mode is stated, because defaulting to `manual` would silently turn off write checks.
 * Only an agent-team folder defaults to `manual`, and it gets a warning to run `team adopt`.
 */
export function readSettings(readmePath: string, readme: Source | undefined, table: Source): TeamSettings {
  const mode = statedMode(readme, table) ?? (isFromAgentTeam(readme, table) ? 'manual' : undefined);
  if (mode) return { mode, blindReviewAfter: blindReviewCount(readme) };
  const cause = readme ? 'it does not set session_mode.' : 'it is missing, so session_mode is not set.';
  const next = 'Begin it with the line "session_mode: auto" (or manual), between two lines of "---".';
  throw fault(readmePath, readme && 1, cause, next);
}

export function settingsText({ mode, blindReviewAfter }: TeamSettings): string {
  return `---\nsession_mode: ${mode}\nblind_review_after: ${blindReviewAfter}\n---\n\n`;
}
