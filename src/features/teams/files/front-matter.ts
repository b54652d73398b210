import { parseDocument, stringify } from 'yaml';
import * as z from 'zod';
import { messageOf } from '../../../protocol/refusal.ts';
import { safeLine } from '../../../text/safe-text.ts';
import { fault, sizeLimits } from './faults.ts';
import { linesOf } from './markdown.ts';
import type { Source } from './project-files.ts';
import { splitList } from './spelling.ts';

export interface FrontMatter {
  /** Keys are in lower case, with `_` between words. */
  values: Record<string, string | string[]>;
  /** A key's line number, from 1. */
  lineOf(key: string): number;
  /** The file with its front matter blanked, so that the other lines keep their numbers. */
  body: string;
}

const mappingSchema = z.record(z.string(), z.unknown()).nullable();
const keyLine = /^(?:\*\*)?([\p{L}_][\p{L}\p{N}_ -]{0,60})(?:\*\*[:\uff1a]|[:\uff1a](?:\*\*(?= ))?)[ \t\u3000]*(.*)$/su;
const fieldLine = /^[a-z][\w-]*[:\uff1a]/;
const fence = /^(```+|~~~+) ?(ya?ml|markdown|md|text)?$/i;
const linesAbove = 8;
const keyOf = (typed: string): string => typed.normalize('NFKC').trim().toLowerCase().replace(/[ -]+/g, '_');

/**
 * Undefined when the file has no front matter.
 * The front matter may be inside a code fence, and may come after a title, a comment or a few lines of text.
 */
export function readFrontMatter({ path, text }: Source): FrontMatter | undefined {
  const typed = linesOf(text);
  const lines = typed.map((line) => line.trimEnd());
  const start = startIn(lines);
  if (start === undefined) return undefined;
  const end = endAfter(lines, start);
  const inner = lines.slice(start + 1, end < 0 ? undefined : end);
  if (end < 0 || Buffer.byteLength(inner.join('\n')) > sizeLimits.frontMatterBytes) {
    const cause = `the front matter does not end within ${sizeLimits.frontMatterBytes / 1024} KiB.`;
    throw fault(path, start + 1, cause, 'End it with a line of "---".');
  }

  const yaml = inner.map(asYaml).join('\n');
  // Read every value as a string, so that a node named 007 or "no" keeps its name.
  const document = parseDocument(yaml, { schema: 'failsafe', prettyErrors: false, logLevel: 'error' });
  const [error] = document.errors;
  if (error) {
    const line = start + 1 + yaml.slice(0, error.pos[0]).split('\n').length;
    throw fault(path, line, `the front matter is not valid YAML: ${error.message}.`);
  }
  let mapping;
  try {
    mapping = mappingSchema.parse(document.toJS());
  } catch (cause) {
    const why = cause instanceof z.ZodError ? 'it must be "key: value" lines' : messageOf(cause);
    throw fault(path, start + 2, `the front matter cannot be read: ${why}.`);
  }
  const isFenced = fence.test(lines[start - 1] ?? '');
  const [first, last] = isFenced ? [start - 1, fence.test(lines[end + 1] ?? '') ? end + 1 : end] : [start, end];
  return {
    values: Object.fromEntries(Object.entries(mapping ?? {}).map(([key, value]) => [keyOf(key), valueOf(key, value)])),
    lineOf: (key) => start + 2 + inner.findIndex((line) => keyOf(keyLine.exec(line)?.[1] ?? '') === key),
    body: typed.map((line, at) => (at >= first && at <= last ? '\n' : line)).join(''),
  };
}

function startIn(lines: string[]): number | undefined {
  const filled = lines.flatMap((line, at) => (line === '' ? [] : at)).slice(0, linesAbove + 1);
  return filled.find((at, index) => {
    const isFence = fence.test(lines[at]!);
    if (lines[at] !== '---' && !isFence) return false;
    if (!isFence && index === 0) return true;
    const above = filled.slice(0, index).map((each) => lines[each]!);
    if (!isFence && above.every((line) => /^#+\s/.test(line) || fence.test(line)))
      return keyLine.test(lines[at + 1] ?? '');
    // Below other text, `---` may be a horizontal rule, and a fence may be an example.
    const end = endAfter(lines, at);
    const inner = lines.slice(at + 1, end).filter((line) => !/^($|\s|#|- )/.test(line));
    const isExample = above.some((line) => /^##|^(```|~~~)./.test(line) && !fence.test(line));
    return end > 0 && !isExample && inner.length > 0 && inner.every((line) => fieldLine.test(line));
  });
}

function endAfter(lines: string[], start: number): number {
  const closes = lines[start] === '---' ? /^(---|\.\.\.)$/ : fence;
  return lines.findIndex((line, at) => at > start && closes.test(line));
}

/** Repairs lines such as `Key：a: b` and `key: "a" b`, which are clear to people but invalid YAML. */
function asYaml(line: string): string {
  const [, key, value] = keyLine.exec(line) ?? [];
  if (key === undefined || value === undefined) return line;
  const isInvalid = /^\W|:/.test(value) && parseDocument(`key: ${value}`, { schema: 'failsafe' }).errors.length > 0;
  const goesOnBelow = /^("[^"]*|'[^']*|\[[^\]]*|\{[^}]*)$/.test(value);
  // YAML reads `*`, `&` and `!` as an alias, an anchor and a tag.
  const isText = /^[*&!]/.test(value) || (isInvalid && !goesOnBelow);
  return `${keyOf(key)}: ${isText ? JSON.stringify(value) : value}`;
}

function valueOf(key: string, value: unknown): string | string[] {
  const items = Array.isArray(value) ? value.map(textOf) : textOf(value);
  if (key !== 'tags') return items;
  return [items].flat().flatMap((item) => splitList(item.replace(/^[\u3010\uff3b]|[\u3011\uff3d]$/g, '')));
}

function textOf(value: unknown): string {
  if (typeof value === 'string') return value.trim();
  if (Array.isArray(value)) return value.map(textOf).join(', ');
  return Object.entries(value ?? {})
    .map(([key, inner]) => `${key}: ${textOf(inner)}`)
    .join(', ');
}

export function flatValues({ values }: FrontMatter): Record<string, string> {
  return Object.fromEntries(Object.entries(values).map(([key, value]) => [key, textOf(value)]));
}

export function frontMatterText(values: Record<string, string>): string {
  const short = Object.entries(values).map(([key, value]) => [keyOf(key), safeLine(value.slice(0, 1000))]);
  return `---\n${stringify(Object.fromEntries(short), { lineWidth: 0 })}---\n`;
}
