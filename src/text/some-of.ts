/** A list for a sentence, which stays short however many there are. */
export function someOf(names: Iterable<string>, atMost = 5): string {
  const all = [...new Set(names)];
  return all.slice(0, atMost).join(', ') + (all.length > atMost ? ` and ${all.length - atMost} more` : '');
}
