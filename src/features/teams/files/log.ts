import { posix } from 'node:path';
import { unitMs } from '../../../text/duration.ts';
import { blocksOf, endingOf, linesOf, withBlock, withoutComments } from './markdown.ts';
import type { Source } from './project-files.ts';
import { fold, oneLine, splitLabel } from './spelling.ts';

// Anything shorter would be found in any log.
const shortestReceipt = 4;
const longestReceipt = 4000;
const two = (number: number): string => String(number).padStart(2, '0');

/** Uses local time, like every date in this file. */
export const dayOf = (date: Date): string => `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`;

/** Such as `2026-W52`. A week belongs to the year of its Thursday. */
export function isoWeek(date: Date): string {
  const thursday = new Date(Date.UTC(date.getFullYear(), date.getMonth(), date.getDate() + 4 - (date.getDay() || 7)));
  const year = thursday.getUTCFullYear();
  return `${year}-W${two(Math.floor((thursday.getTime() - Date.UTC(year, 0, 1)) / unitMs.d / 7) + 1)}`;
}

export function withLogLine(source: Source, title: string, text: string, now: Date): string {
  const line = `- ${dayOf(now)} ${two(now.getHours())}:${two(now.getMinutes())} ${oneLine(text)}`;
  if (source.text === '') return `# ${oneLine(title)} ${isoWeek(now)}\n\n${line}\n`;
  const endsInList = /[\r\n]$/.test(source.text) && blocksOf(source.text).at(-1)?.type === 'bullet_list_close';
  return endsInList ? source.text + line + endingOf(source.text) : withBlock(source, line);
}

/** A receipt quotes the log, or names the file with a line number, heading or quotation. Punctuation is ignored. */
export function hasReceipt({ path, text }: Source, receipt: string): boolean {
  const entries = fold(withoutComments(text).replace(/^# .*\d{4}-W\d\d\s*$/im, ''));
  const isThere = (quotation: string): boolean =>
    fold(quotation).length >= shortestReceipt && entries.includes(fold(quotation));
  if (isThere(receipt)) return true;

  const name = posix.basename(path).toLowerCase();
  if (receipt.length > longestReceipt) return false;
  const words = receipt.normalize('NFKC').split(/([\s`"'()[\]<>,;:#\u201c\u201d]+)/);
  const isName = (word: string): boolean => posix.basename(word.toLowerCase().replace(/\.$/, '')) === name;
  const rest = words.map((word) => (isName(word) ? '' : word)).join('');
  const number = /^(?:l|line|第)?(\d+)行?$/.exec(fold(rest))?.[1];
  if (number && words.some(isName)) return /^(?!# )\s*\S/.test(linesOf(text)[Number(number) - 1] ?? '');

  const claims = rest
    .split('\n')
    .map((line) => line.replace(/^\W*(?:(?:l|line\s*|第\s*)\d+\s*行?|(?<=:)\d+(?=[\s:`]))/i, ''))
    .map((line) => [line, /^[^\d:]*\p{L}[^\d:]*:/u.test(line) ? (splitLabel(line)?.rest ?? line) : line])
    .filter(([, unlabelled]) => fold(unlabelled!) !== '');
  return claims.length > 0 && claims.every((forms) => forms.some(isThere));
}
