// Normalises texts and queries for search. The index stores the output of `fold`, so changing `fold` needs a migration.

const letter = String.raw`\p{L}\p{N}\p{M}`;
/** Scripts that are written without spaces, and emoji. Each such character counts as a word. */
const sign = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}`;
const gap = `[^${letter}${sign}]`;
const gaps = new RegExp(`${gap}+`, 'gu');
const signs = new RegExp(`[${sign}]`, 'gu');
const gapsBetweenSigns = new RegExp(`(?<=[${sign}])${gap}+(?=[${sign}])`, 'gu');
/**
 * A rare letter that replaces punctuation between `sign` characters, so that a word never matches across a full stop.
 */
const stop = 'ǁ';

/** Lower case, with one space around every word and no punctuation. */
export function fold(text: string): string {
  const words = text
    // Normalizing a run of combining marks takes quadratic time, so shorten long runs first.
    .replace(/(?<=\p{M}{30})\p{M}{1,1000}/gu, '')
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replace(gapsBetweenSigns, (between) => (between.trim() ? stop : ''))
    .replace(signs, ' $& ');
  return ` ${words} `.replace(gaps, ' ');
}

/** What a folded text must hold: each word of the query, and each quoted phrase. A quote may be left open. */
export function termsOf(query: string): string[] {
  const typed = query.replace(/[\u201c\u201d\uff02]/g, '"').match(/"[^"]*"?|[^\s"]+/g) ?? [];
  const terms = typed.map((text) => fold(text).trim()).filter(Boolean);
  // The index holds trigrams, so short terms are padded with spaces. Two letters match only the start of a word, and
  // one letter only a whole word.
  return [...new Set(terms)].map((term) => [` ${term} `, ` ${term}`][[...term].length - 1] ?? term);
}

/** A pattern that finds any of the terms in the original, unfolded text. */
export function patternFor(terms: string[]): RegExp {
  const wordLetter = `(?![${sign}])[${letter}]`;
  const sources = terms
    .toSorted((one, other) => other.length - one.length)
    .map((term) => {
      const words = term.split(' ').filter((word) => word && word !== stop);
      if (words.join('').search(signs) >= 0) return words.join(`${gap}*`);
      const [start, end] = [term.startsWith(' '), term.endsWith(' ')];
      return (start ? `(?<!${wordLetter})` : '') + words.join(`${gap}+`) + (end ? `(?!${wordLetter})` : '');
    });
  return new RegExp(sources.filter(Boolean).join('|') || '(?!)', 'giu');
}
