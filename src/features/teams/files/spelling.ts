// Compares typed text loosely, because people spell one word in many ways.
// Also escapes the text that seatmux writes into team files (`oneLine` and `quoted`).
import { safeLine, safeText } from '../../../text/safe-text.ts';

/** Keeps only letters and digits, in lower case, with full-width forms normalised. */
export function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '');
}

/** Like `fold`, but drops a leading number and a remark in brackets. */
function foldLabel(text: string): string {
  const plain = text.slice(0, 200).normalize('NFKC');
  return fold(
    plain.replace(/^[\s*_]*(\d+[.)\u3001]|[一二三四五六七八九十]+\u3001)/, '').replace(/(?<=\S\s*)\(.*\)/, ''),
  );
}

/** Builds a lookup from a typed spelling to its name. Each name also matches itself. */
export function vocabulary<Name extends string>(
  ...spellings: Partial<Record<Name, string | readonly string[]>>[]
): (text: string) => Name | undefined {
  const names = new Map(
    spellings
      .flatMap((each) => Object.entries(each) as [Name, string | string[]][])
      .flatMap(([name, words]) => [name, words].flat().map((word) => [fold(word), name] as const)),
  );
  return (text) => names.get(foldLabel(text));
}

/** `Label: text`, with either colon and any emphasis around the label. */
export function splitLabel(line: string): { label: string; rest: string } | undefined {
  const [, label, rest] = /^([^:\uff1a]{1,80})[:\uff1a](.*)$/s.exec(line.trim()) ?? [];
  if (label === undefined || rest === undefined) return undefined;
  const emphasis = /^[*_]+/.exec(label)?.[0];
  const closesLater = emphasis !== undefined && !label.trimEnd().endsWith(emphasis);
  return { label, rest: (closesLater ? rest.replace(emphasis, '') : rest).trim() };
}

/** Strips the backticks or bold marks around a text. */
export function bare(text: string): string {
  return (/^(`{1,3}|\*\*)(.*)\1$/s.exec(text.trim())?.[2] ?? text).trim();
}

export function splitList(text: string): string[] {
  return text
    .split(/[,;\uff0c\uff1b\u3001]/)
    .map(bare)
    .filter(Boolean);
}

// An open comment would hide what follows it from whoever reads the rendered page.
const withoutOpenComment = (text: string): string => text.replaceAll('<!--', '<\\!--');

export const oneLine = (text: string): string => withoutOpenComment(safeLine(text));

/** Makes a block quote, so that no line can be read as a heading, a field or a table row. */
export function quoted(text: string, indent = ''): string {
  return withoutOpenComment(safeText(text.replace(/\r\n?/g, '\n')))
    .trim()
    .split('\n')
    .map((line) => `${indent}> ${line}`.trimEnd())
    .join('\n');
}
