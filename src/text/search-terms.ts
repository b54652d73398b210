// How a text and a query are made comparable. What `fold` gives is in the stored index, so changing it needs a migration.

const letter = String.raw`\p{L}\p{N}\p{M}`;
/** Written without spaces, so that each character counts as a word. */
const sign = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{Emoji_Presentation}`;
const gap = `[^${letter}${sign}]`;
const gaps = new RegExp(`${gap}+`, 'gu');
const signs = new RegExp(`[${sign}]`, 'gu');
const gapsBetweenSigns = new RegExp(`(?<=[${sign}])${gap}+(?=[${sign}])`, 'gu');
/** A letter that hardly any text holds. It keeps a word from being found across a full stop. */
const stop = 'ǁ';

/** Lower case, with one space around every word and no punctuation. */
export function fold(text: string): string {
  const words = text
    // Normalizing a run of marks takes the square of its length.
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
  // The index knows runs of three characters. So two letters must start a word, and one must be a word.
  return [...new Set(terms)].map((term) => [` ${term} `, ` ${term}`][[...term].length - 1] ?? term);
}

/** Finds any of the terms in a text as it was written. */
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
