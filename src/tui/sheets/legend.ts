import type { Palette, Tone } from '../../render/palette.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';

/** Each mark has the same meaning everywhere in the room. */
export const marks: [glyph: string, tone: Tone, meaning: Phrase][] = [
  ['?', 'urgent', 'a prompt waits'],
  ['!', 'urgent', 'blocked'],
  ['◆', 'urgent', 'yours to decide'],
  ['△', 'attention', 'a warning'],
  ['●', 'accent', 'at work'],
  ['○', 'quiet', 'not its turn yet'],
  ['■', 'attention', 'you took it over'],
  ['•', 'accent', 'not yet read'],
  ['✓', 'good', 'went well'],
  ['✗', 'bad', 'failed'],
  ['◐', 'attention', 'incomplete'],
  ['~', 'attention', 'interrupted'],
  ['–', 'quiet', 'cancelled'],
  ['▸', 'accent', 'the selection'],
  ['*', 'accent', 'marked for bulk'],
  ['≡', 'quiet', 'folded calls'],
  ['»', 'accent', 'message waits'],
  ['◇', 'quiet', 'withheld'],
  ['$1+', 'quiet', 'at least $1'],
];

/** The marks that match, side by side under their heading. It is empty when none does. */
export function legendRows(columns: number, palette: Palette, matches: (text: string) => boolean): string[] {
  const cells = marks
    .filter(([glyph, , meaning]) => matches(`${t('Marks')} ${glyph} ${t(meaning)}`))
    .map(([glyph, tone, meaning]) => `${palette[tone](glyph)} ${t(meaning)}`);
  if (cells.length === 0) return [];
  const width = Math.max(...cells.map(widthOf)) + 1;
  // Rows of four keep the marks of one kind together.
  const perRow = [8, 4, 2].find((count) => count * width - 1 <= columns - 1) ?? 1;
  const spaced = Math.min(width + 2, Math.max(width, Math.floor((columns - 1) / perRow)));
  const rows = Array.from({ length: Math.ceil(cells.length / perRow) }, (_, row) =>
    cells
      .slice(row * perRow, (row + 1) * perRow)
      .map((cell) => cell + fitToWidth('', spaced - widthOf(cell)))
      .join('')
      .trimEnd(),
  );
  return [palette.strong(t('Marks')), ...rows.map((row) => ` ${row}`)];
}
