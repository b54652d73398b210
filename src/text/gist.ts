const gistLength = 200;

/** The first sentences of some Markdown, as one plain line. Headings and code count only where there is nothing else. */
export function gistOf(markdown: string): string {
  const prose = markdown.replace(/^ *(```|~~~)[^]*?(^ *\1|$(?![^]))/gm, '').replace(/^ *(#+ .*|[-*_=|: ]{3,})$/gm, '');
  const text = /\S/.test(prose) ? prose : markdown.replace(/^ *(#+ |```.*|~~~.*)/gm, '');
  const plain = text
    .replace(/^[ >]*([-*+] |\d+[.)] )?/gm, '')
    .replace(/!?\[([^\][]*)\]\([^()]*\)/g, '$1')
    .replace(/\*\*|~~|`/g, '')
    .replace(/\s+/g, ' ')
    .trim();
  return [...plain].slice(0, gistLength).join('');
}
