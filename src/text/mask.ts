import { abridged } from './bytes.ts';
import { MaskedStream, type Finder } from './masked-stream.ts';
import { privateKeySpans } from './private-keys.ts';
import { secretWord, shapeSpans, type Span } from './secret-shapes.ts';

export type Mask = (text: string) => string;

/** A mask that also handles truncated or streamed text. A plain mask would not recognise half of a secret. */
export interface CuttingMask extends Mask {
  /**
   * About the last `length` characters. Secrets are found in the whole text, so one that spans the cut is masked too.
   */
  tail(text: string, length: number): string;
  stream(show: (text: string) => void): MaskedStream;
}

const hidden = '[masked]';
const secretName = new RegExp(`(?:${secretWord}|authorization|cookie|_key|_pat)$`, 'i');
/**
 * Colour codes can appear inside a secret or after its name, as in grep's output. A stream may end in half of a code.
 */
const colour = /\x1b(?:\[[\d;]{0,40}(?:[mK]|$)|$)/g;

export function secretsIn(env: Record<string, string>): string[] {
  return Object.entries(env).flatMap(([name, text]) =>
    secretName.test(name) && text.length >= 8 && !text.startsWith('/') ? [text] : [],
  );
}

export function maskFor(env: Record<string, string>): CuttingMask {
  return maskOf(secretsIn(env));
}

/** Hides `secrets`, also in their JSON-escaped and CRLF forms, and anything else that has the shape of a secret. */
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

/** Searches the text without its colour codes, and returns the spans as positions in the original text. */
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

/** Adjacent spans become one `[masked]`. Colour codes inside them are kept, so that no colour stays switched on. */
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

/** Masks every string and key in a JSON value. A string under a key that names a secret is hidden entirely. */
export function maskedJson(json: unknown, mask: Mask): string {
  return JSON.stringify(json ?? null, (key, item: unknown) => {
    if (typeof item === 'string') return secretName.test(key) ? hidden : mask(item);
    if (typeof item !== 'object' || item === null || Array.isArray(item)) return item;
    const masked = new Map<string, unknown>();
    for (const [name, field] of Object.entries(item)) {
      // Two keys may be equal after masking. Keep both, or a field would be hidden from the person who approves it.
      let shown = mask(name);
      while (masked.has(shown)) shown += ` ${masked.size}`;
      masked.set(shown, field);
    }
    return Object.fromEntries(masked);
  });
}

/** A brief or a message for display: masked, and cut to `length`. A very long text is cut first, to limit the work. */
export function maskedExcerpt(text: string, mask: Mask, length = 4000): string {
  return abridged(mask(abridged(text, 20_000)), length);
}
