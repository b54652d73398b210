import type { Palette, Tone } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';

/** `text` may come from the settings or a CLI. */
export type Words = [text: string, tone?: Tone];

/** One row of the roster, and what can be done to it. */
export interface Entry {
  id: string;
  /** The first cell is the entry's name. */
  cells: Words[];
  /** A paragraph each, the most pressing first. */
  details: Words[];
  /** The hint for `edit`, if it is not "change". */
  verb?: Phrase;
  edit(): void;
  toggle?(): void;
  clearCooldown?(): void;
}

export interface Section {
  title: Phrase;
  /** Columns are dropped from the end where they do not fit. */
  headings: Phrase[];
  entries: Entry[];
}

export interface Fold {
  isOpen: boolean;
}

/** A summary row for `entries`, followed by the entries themselves while the fold is open. */
export function folded(entries: Entry[], fold: Fold, name: string, about: string): Entry[] {
  if (entries.length === 0) return [];
  const row: Entry = {
    id: '(folded)',
    cells: [[`${fold.isOpen ? '[-]' : '[+]'} ${name}`, 'quiet']],
    details: [[about], [entries.map(({ id }) => id).join(', '), 'quiet']],
    verb: fold.isOpen ? 'fold them' : 'show them',
    edit: () => (fold.isOpen = !fold.isOpen),
  };
  return [row, ...(fold.isOpen ? entries : [])];
}

const gap = 2;
const widestCell = 30;
const narrowestCell = 8;

/**
 * The headings, then a row for each of `shown`. Column widths fit the whole section, so scrolling does not change them.
 */
export function tableRows(
  { headings, entries }: Section,
  shown: Entry[],
  selected: Entry | undefined,
  columns: number,
  palette: Palette,
): string[] {
  const head = headings.map((heading): Words => [t(heading), 'quiet']);
  const all = [head, ...entries.map(({ cells }) => cells)];
  const widths: number[] = [];
  let left = columns - 2;
  for (const index of headings.keys()) {
    const most = index === headings.length - 1 ? columns : widestCell;
    const wanted = Math.max(...all.map((cells) => widthOf(label(cells[index]?.[0] ?? '', most))));
    if (left < Math.min(wanted, narrowestCell)) break;
    widths.push(Math.min(wanted, left));
    left -= wanted + gap;
  }
  const rowOf = (cells: Words[], isSelected: boolean): string =>
    (isSelected ? palette.accent('▸ ') : '  ') +
    widths
      .map((width, index) => {
        const [text = '', tone = 'plain'] = cells[index] ?? [];
        return palette[isSelected && index === 0 ? 'accent' : tone](fitToWidth(label(text, width), width));
      })
      .join(' '.repeat(gap));
  return [rowOf(head, false), ...shown.map((entry) => rowOf(entry.cells, entry === selected))];
}
