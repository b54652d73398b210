import { structuredPatch } from 'diff';

const summaryLength = 300;
/** Past this many changed lines, finding the shortest diff would stall the supervisor. */
const maxEditLength = 1000;

export function oneLine(text: string): string {
  const line = text
    .slice(0, 4 * summaryLength)
    .replace(/\s+/g, ' ')
    .trim();
  return line.length > summaryLength ? `${line.slice(0, summaryLength)}…` : line;
}

/** Unified-diff lines, with no file header. */
export function hunksOf(before: string, after: string): string {
  const patch =
    before && after ? structuredPatch('', '', before, after, '', '', { context: 3, maxEditLength }) : undefined;
  if (!patch) {
    const [removed, added] = [linesOf(before, '-'), linesOf(after, '+')];
    const range = ({ length }: string[]): string => `${Math.min(length, 1)},${length}`;
    return [`@@ -${range(removed)} +${range(added)} @@`, ...removed, ...added].join('\n');
  }
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@`,
      ...lines.filter((line) => !line.startsWith('\\')),
    ])
    .join('\n');
}

/** For hunks made from a quoted snippet, whose line numbers count from the start of the snippet and not of the file. */
export function withoutLineNumbers(hunks: string, heading = '@@'): string {
  return hunks.replace(/(?<=^|\n)@@ [^\n]*/g, heading);
}

export function fileDiff(from: string, to: string, hunks: string): string {
  return `--- ${from}\n+++ ${to}\n${hunks}`;
}

function linesOf(text: string, sign: string): string[] {
  if (text === '') return [];
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => sign + line);
}
