// Finds the words that differ between a diff's removed and added lines.
import { diffArrays } from 'diff';
import type { Range } from './spans.ts';

const longestLine = 1000;
/** A line that needs more edits than this was rewritten, and marks would only be noise. */
const mostEdits = 40;
/** How many added lines a removed line is compared with. */
const reach = 8;
const leastLikeness = 0.5;

const wordsOf = (line: string): string[] =>
  line.length > longestLine
    ? []
    : (line.match(/\p{sc=Han}|(?:(?!\p{sc=Han})[\p{L}\p{N}_])+\p{M}*| +|[^]\p{M}*/gu) ?? []);

/** For lines that were removed and those that took their place: the ranges that differ, by side and line. */
export function changedWords(removed: string[], added: string[]): [removed: Range[][], added: Range[][]] {
  const [before, after] = [removed.map(wordsOf), added.map(wordsOf)];
  const marks: [Range[][], Range[][]] = [[], []];
  let next = 0;
  for (const [index, words] of before.entries()) {
    const scores = after.slice(next, next + reach).map((other) => likeness(words, other));
    const best = Math.max(...scores);
    if (best < leastLikeness) continue;
    const match = next + scores.indexOf(best);
    // Skip this line if the next removed line is a better match for that added line.
    if (likeness(before[index + 1] ?? [], after[match]!) > best) continue;
    [marks[0][index], marks[1][match]] = differences(words, after[match]!);
    next = match + 1;
  }
  return marks;
}

/** The share of non-space characters that two lines have in common, counted by whole words, from 0 to 1. */
function likeness(one: string[], other: string[]): number {
  const ink = (words: string[]): number => words.reduce((sum, word) => sum + word.trim().length, 0);
  const left = new Map<string, number>();
  for (const word of one) left.set(word, (left.get(word) ?? 0) + 1);
  const shared = other.filter((word) => left.set(word, (left.get(word) ?? 0) - 1).get(word)! >= 0);
  return (2 * ink(shared)) / Math.max(1, ink(one) + ink(other));
}

function differences(before: string[], after: string[]): [Range[], Range[]] {
  const sides = [before, after].map((words) => ({ text: words.join(''), at: 0, ranges: [] as Range[] }));
  for (const { added, removed, value } of diffArrays(before, after, { maxEditLength: mostEdits }) ?? []) {
    for (const side of sides.slice(added ? 1 : 0, removed ? 1 : 2)) {
      const [start, last] = [side.at, side.ranges.at(-1)];
      side.at += value.join('').length;
      if (!added && !removed) continue;
      // Changed words with only a space between them read as one change.
      if (last && side.text.slice(last[1], start).trim() === '') last[1] = side.at;
      else side.ranges.push([start, side.at]);
    }
  }
  return [sides[0]!.ranges, sides[1]!.ranges];
}
