/** A short list for a sentence, such as `a, b, c and 4 more`. */
export function someOf(names: Iterable<string>, atMost = 5): string {
  const all = [...new Set(names)];
  return all.slice(0, atMost).join(', ') + (all.length > atMost ? ` and ${all.length - atMost} more` : '');
}
