// Parses one line under "May write" or "May not write" in a role file.
import { fault, type Warn } from './faults.ts';
import { checkedGlob, exception, isNegative, pathsIn, quotedIn, splitGlobs } from './glob-line.ts';
import { splitLabel } from './spelling.ts';

export type Side = 'may' | 'mayNot';

export interface Entry {
  /** From 0. */
  at: number;
  /** Its bullet, or the list's title when the globs follow that on one line. */
  opening: string;
  globs: string[];
  remark: string;
}

interface ListLine {
  path: string;
  at: number;
  side: Side;
  opening: string;
  text: string;
  isItem: boolean;
  /** The list's last entry. */
  above?: Entry;
}

export const oneGlobEach = 'List one glob on each line, in backticks, such as `src/**/*.ts`.';
export const banTitle = 'Put bans under "## May not write" (禁写路径), one glob on each line.';
export const unchecked =
  'This line is not checked. To make it a limit, list a glob under "May write" or "May not write".';

const none = /^[(\uff08*_]{0,2}(?:(?:none|nothing|n\/a)(?: else| yet)?|暂?无)[.\u3002)\uff09*_]{0,3}$/i;
const reference = /\bsee\b|[参详]见|[(\uff08]见/i;

/** Undefined for a line of prose. */
export function entryIn(line: ListLine, warn?: Warn): Entry | undefined {
  const { path, at, side, opening, text, isItem, above } = line;
  const refuse = (cause: string, next = oneGlobEach): never => {
    throw fault(path, at + 1, cause, next);
  };
  const namesPath = pathsIn(text).length > 0;
  const isWrapped = !isItem && opening !== '' && above?.at === at - 1 && /\s/.test(text) && !namesPath;
  if (none.test(text) || (isWrapped && !isNegative(text))) return { at, opening, globs: [], remark: '' };

  let { globs, remark } = splitGlobs(withoutLabel(text));
  // A lone word under the bullets of "May write" is more likely a title than a folder.
  const isTitle = side === 'may' && !namesPath && (isNegative(globs.join(' ')) || (!isItem && above?.opening.trim()));
  if (/[:\uff1a][*_]{0,2}$/.test(text) && !namesPath && (side === 'may' || !isItem)) return undefined;
  if (isTitle && !text.startsWith('`')) globs = [];
  if (globs.length === 0 && (isItem || side === 'mayNot' || isNegative(text))) {
    ({ quoted: globs, rest: remark } = quotedIn(text));
    if (globs.length === 0 && (isItem || namesPath)) refuse(`"${text.slice(0, 200)}" is not a glob.`);
    if (globs.length > 0 && exception.test(remark)) refuse('a limit cannot have an exception.');
  }
  if (globs.length === 0) return void warn?.(at + 1, unchecked);

  const [more] = pathsIn(remark.split(reference)[0]!);
  if (more) refuse(`the remark on this line names "${more}", and it is not clear which list that belongs in.`);
  if (exception.test(remark)) {
    if (side === 'may') warn?.(at + 1, unchecked);
  } else if (side === 'may' && isNegative(remark)) refuse('this line reads like a ban.', banTitle);
  return { at, opening, globs: globs.map((glob) => checkedGlob(glob, refuse)), remark };
}

/** Turns "Money: billing/" into "billing/ (Money)". */
function withoutLabel(text: string): string {
  const { label, rest } = splitLabel(text) ?? { label: '', rest: '' };
  const isLabel = /^[\p{L} *]{2,40}$/u.test(label) && !exception.test(label);
  return isLabel && pathsIn(splitGlobs(rest).globs.join(' ')).length > 0 ? `${rest} (${label})` : text;
}
