// Finds the JSON value in a seat's answer. A result's `data` is read from the stored answer in the same way.
import { limits } from '../../protocol/limits.ts';
import { messageOf } from '../../protocol/refusal.ts';

export class NoJson extends Error {}

/**
 * Models put a code fence or a sentence around the value, even when told not to. An object or an array is accepted if
 * it has its lines to itself. An answer with two values is rejected as ambiguous.
 */
export function jsonIn(answer: string): string {
  if (Buffer.byteLength(answer) > limits.dataBytes)
    throw new NoJson(`it is longer than ${limits.dataBytes / 2 ** 20} MiB`);
  const lines = answer.split('\n');
  const fences = lines.flatMap((line, index) => (line.trimStart().startsWith('```') ? index : []));
  const [opening = 0, closing = 0] = fences;
  const isOnlyInFence = fences.length === 2 && !lines.toSpliced(opening, closing - opening).some(opensValue);
  const json = (isOnlyInFence ? lines.slice(opening + 1, closing) : withoutProse(lines)).join('\n').trim();
  checkFits(parse(json));
  return json;
}

/** `[Note]` and `[1] A footnote` are prose. */
function opensValue(line: string): boolean {
  const start = line.trimStart().slice(0, 200);
  if (/^(\{|\[\s*($|[[{"]|[^a-z]*\]\s*$))/i.test(start)) return true;
  return /^\[\s*(-?\d[\d.e+-]*|true|false|null)\s*(,|\]\s*$)/.test(start) && /[,\]]/.test(line.trimEnd().slice(-1));
}

function withoutProse(lines: string[]): string[] {
  const first = lines.findIndex((line) => /^[[{]/.test(line.trimStart()));
  const last = lines.findLastIndex((line) => /[\]}]/.test(line.trimEnd().slice(-1)));
  return first >= 0 && last >= first ? lines.slice(first, last + 1) : lines;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new NoJson(`it is not one JSON value (${messageOf(error)})`);
  }
}

/**
 * Rejects data that is too deep to send to a client, and numbers too large for JavaScript, which would arrive changed.
 */
function checkFits(value: unknown, depth = 0): void {
  if (depth > limits.dataDepth) throw new NoJson(`it is nested more than ${limits.dataDepth} deep`);
  if (typeof value === 'number' && !Number.isFinite(value)) throw new NoJson('it has a number that is too large');
  if (typeof value === 'object' && value !== null)
    for (const inner of Object.values(value)) checkFits(inner, depth + 1);
}
