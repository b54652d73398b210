/** Some lines of a text that may be huge, and how many were left out. */
export interface Excerpt {
  lines: string[];
  omitted: number;
}

const longestLine = 1000;

/** A slice keeps its whole parent string alive. A copy does not. */
export function detached(text: string): string {
  return structuredClone(text);
}

export function excerpt(text: string, keep: 'head' | 'tail', count: number): Excerpt {
  const trimmed = text.trimEnd();
  const { lines, omitted } = shorten({ lines: trimmed === '' ? [] : trimmed.split('\n'), omitted: 0 }, keep, count);
  const cut = (line: string): string => (line.length > longestLine ? `${line.slice(0, longestLine)}…` : line);
  return { lines: lines.map((line) => detached(cut(line))), omitted };
}

export function shorten({ lines, omitted }: Excerpt, keep: 'head' | 'tail', count: number): Excerpt {
  const kept = keep === 'head' ? lines.slice(0, count) : lines.slice(-count);
  return { lines: kept, omitted: omitted + lines.length - kept.length };
}

export function sizeOf({ lines }: Excerpt): number {
  return lines.reduce((sum, line) => sum + line.length, 0);
}
