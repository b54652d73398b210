import { distance } from 'fastest-levenshtein';
import { fold } from './spelling.ts';

const sorted = (text: string): string => Array.from(text).sort().join('');

/**
 * The word that `typed` is a typo of (one or two edits), if any.
 * Stricter than `didYouMean`, because callers treat a match as an error.
 */
export function misspelt(typed: string, words: readonly string[]): string | undefined {
  if (typed.length > 80) return undefined;
  const plain = fold(typed);
  return words.find((word) => {
    const wanted = fold(word);
    const shortest = /\p{Script=Han}/u.test(wanted) ? 3 : 4;
    if (plain === wanted || wanted.length < shortest) return false;
    const edits = distance(plain, wanted);
    // Two swapped letters count as two edits.
    return edits <= (wanted.length > 6 || sorted(plain) === sorted(wanted) ? 2 : 1);
  });
}
