import { abridged } from './bytes.ts';
import { MaskedStream, type Finder } from './masked-stream.ts';
import { privateKeySpans } from './private-keys.ts';
import { secretWord, shapeSpans, type Span } from './secret-shapes.ts';

export type Mask = (text: string) => string;

/** A mask that also serves text which is cut, as half a secret no longer looks like one. */
export interface CuttingMask extends Mask {
  /** About the last `length` characters, masked in the light of what came before them. */
  tail(text: string, length: number): string;
  stream(show: (text: string) => void): MaskedStream;
}

const hidden = '[masked]';
const secretName = new RegExp(`(?:${secretWord}|authorization|cookie|_key|_pat)$`, 'i');
/** Colours may stand inside a secret or after its name, as grep leaves them. A stream may end in half of one. */
const colour = /\x1b(?:\[[\d;]{0,40}(?:[mK]|$)|$)/g;

export function secretsIn(env: Record<string, string>): string[] {
  return Object.entries(env).flatMap(([name, text]) =>
    secretName.test(name) && text.length >= 8 && !text.startsWith('/') ? [text] : [],
  );
}

export function maskFor(env: Record<string, string>): CuttingMask {
  return maskOf(secretsIn(env));
}

/** Hides these secrets, also as JSON and a terminal spell them, and whatever else has the shape of one. */
export function maskOf(secrets: string[]): CuttingMask {
  const spellings = secrets.flatMap((each) => [each, JSON.stringify(each).slice(1, -1), each.replaceAll('\n', '\r\n')]);
  const known = [...new Set(spellings)];
  const spansIn = (text: string): Span[] =>
    pastColours(text, (plain) => [...knownSpans(plain, known), ...privateKeySpans(plain), ...shapeSpans(plain)]);
  const finder: Finder = { known, spansIn, hide };
  return Object.assign((text: string) => hide(text, spansIn(text), 0), {
    tail: (text: string, length: number) =>
      hide(text, spansIn(text), Math.max(0, text.length - length)).replace(/^[\udc00-\udfff]/, ''),
    stream: (show: (text: string) => void) => new MaskedStream(finder, show),
  });
}

function knownSpans(text: string, known: string[]): Span[] {
  const spans: Span[] = [];
  for (const secret of known) {
    for (let at = text.indexOf(secret); at >= 0; at = text.indexOf(secret, at + secret.length))
      spans.push([at, at + secret.length]);
  }
  return spans;
}

/** Searches the text without its colours, and gives the places in the text as it is. */
function pastColours(text: string, find: (plain: string) => Span[]): Span[] {
  const spans = find(text.replace(colour, ''));
  if (spans.length === 0 || !text.includes('\x1b')) return spans;
  const places = new Uint32Array(text.length);
  let [count, at] = [0, 0];
  for (const { 0: code, index } of [...text.matchAll(colour), { 0: '', index: text.length }]) {
    while (at < index) places[count++] = at++;
    at += code.length;
  }
  return spans.map(([start, end]) => [places[start]!, places[end - 1]! + 1]);
}

/** Spans that touch get one mark. The colours in them are kept, so that none stays switched on. */
function hide(text: string, spans: Span[], from: number): string {
  let [masked, at, isHiding] = ['', from, false];
  for (const [start, end] of spans.sort(([a], [b]) => a - b)) {
    if (end <= at || start >= text.length) continue;
    if (start > at || !isHiding) masked += text.slice(at, start) + hidden;
    masked += text.slice(Math.max(at, start), end).match(colour)?.join('') ?? '';
    [at, isHiding] = [end, true];
  }
  return masked + text.slice(at);
}

/** Masks every string and name in a JSON value, and the whole of any that stands under a secret's name. */
export function maskedJson(json: unknown, mask: Mask): string {
  return JSON.stringify(json ?? null, (key, item: unknown) => {
    if (typeof item === 'string') return secretName.test(key) ? hidden : mask(item);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    const masked = new Map<string, unknown>();
    for (const [name, field] of Object.entries(item)) {
      // Two names that mask alike must not hide a field from whoever approves it.
      let shown = mask(name);
      while (masked.has(shown)) shown += ` ${masked.size}`;
      masked.set(shown, field);
    }
    return Object.fromEntries(masked);
  });
}

/** A brief or a message as it is shown: masked, and cut to `length`. A very long one is cut first, to bound the masking. */
export function maskedExcerpt(text: string, mask: Mask, length = 4000): string {
  return abridged(mask(abridged(text, 20_000)), length);
}
