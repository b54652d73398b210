export function jsonBytes(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value));
}

/** The longest start of `text` that takes at most `maxBytes` inside a JSON string. It never splits a character. */
export function cutToJsonBytes(text: string, maxBytes: number): string {
  if (text.length <= maxBytes && (maxBytes === Infinity || jsonBytes(text) - 2 <= maxBytes)) return text;
  let used = 0;
  let length = 0;
  for (const character of text) {
    used += jsonBytes(character) - 2;
    if (used > maxBytes) break;
    length += character.length;
  }
  return text.slice(0, length);
}

/** Like `cutToJsonBytes`, but keeps the end. Use it only for short texts. */
export function endInJsonBytes(text: string, maxBytes: number): string {
  const reversed = (each: string): string => [...each].reverse().join('');
  return reversed(cutToJsonBytes(reversed(text), maxBytes));
}

/** The longest start of `items` that takes at most `maxBytes` as a JSON array. */
export function takeJsonBytes<Item>(items: Item[], maxBytes: number): Item[] {
  let used = 1;
  const firstOver = items.findIndex((item) => (used += jsonBytes(item) + 1) > maxBytes);
  return firstOver < 0 ? items : items.slice(0, firstOver);
}

/** Keeps both ends of a long text, and says how much was left out between them. */
export function abridged(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor(maxLength / 2);
  const head = text.slice(0, half).replace(/[\ud800-\udbff]$/, '');
  const tail = text.slice(-half).replace(/^[\udc00-\udfff]/, '');
  return `${head} [… ${text.length - head.length - tail.length} characters left out …] ${tail}`;
}

/** Divides `total` so that small needs are met in full, and the large ones get equal shares of the rest. */
export function fairShares(needs: number[], total: number): number[] {
  let [left, waiting, cap] = [Math.max(0, total), needs.length, Infinity];
  for (const need of needs.toSorted((a, b) => a - b)) {
    if (need > left / waiting) {
      cap = Math.floor(left / waiting);
      break;
    }
    [left, waiting] = [left - need, waiting - 1];
  }
  return needs.map((need) => Math.min(need, cap));
}
