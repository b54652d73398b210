import { closest, distance } from 'fastest-levenshtein';

/** A question such as `Did you mean "codex"? `, or nothing when no choice is close. */
export function didYouMean(word: string, choices: readonly string[]): string {
  if (choices.length === 0 || word.length > 100) return '';
  const typed = word.toLowerCase();
  const nearest = closest(typed, [...choices]);
  // Also match by word: a longer name for the same thing, such as "Claude Code", is many edits away.
  const words = typed.split(/[\s_-]+/);
  const meant =
    distance(typed, nearest) <= Math.max(Math.min(2, typed.length - 1), typed.length / 3)
      ? nearest
      : choices.find((choice) => words.includes(choice) || (choice.length > 3 && typed.startsWith(choice)));
  return meant === undefined ? '' : `Did you mean "${meant}"? `;
}
