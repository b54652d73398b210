import type { ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { label, spread } from '../../render/rows.ts';
import type { Look } from '../../render/wording.ts';
import { widthOf } from '../../text/width.ts';
import type { Hint } from '../input/key-table.ts';
import type { Size } from '../layout.ts';
import { Rows } from './rows.tsx';

interface FooterProps {
  size: Size;
  palette: Palette;
  hints: Hint[];
  note?: Look;
  /** Where the person is, such as the page of panes. */
  place?: string;
}

/** Where there are keys for help and detach, they come last. */
const alwaysHinted = ['?', 'q'];

export function Footer({ size, palette, hints, note, place = '' }: FooterProps): ReactElement {
  const columns = size.columns - 2;
  const said = note ? palette[note.tone](label(`${note.glyph} ${note.word}`, columns - widthOf(place) - 2)) : '';
  const right = [said, palette.accent(place)].filter(Boolean).join('  ');
  const kept = hints.filter(({ key }) => alwaysHinted.includes(key)).length;
  const left = hintRow(hints, columns - (right ? widthOf(right) + 2 : 0), palette, kept);
  return (
    <Rows area={{ left: 1, top: size.rows - 1, width: columns, height: 1 }} rows={[spread(left, right, columns)]} />
  );
}

/** As many hints as fit. They are shortened, and then dropped from the end, except for the last `kept`. */
export function hintRow(hints: Hint[], columns: number, palette: Palette, kept = 0): string {
  for (const gap of ['   ', '  ']) {
    const row = hints.map(({ key, label }) => `${palette.strong(key)} ${palette.quiet(label)}`).join(gap);
    if (widthOf(row) <= columns) return row;
  }
  if (hints.length === 0) return '';
  if (hints.some(({ short }) => short)) {
    const shortened = hints.map(({ key, label, short = label }) => ({ key, label: short }));
    return hintRow(shortened, columns, palette, kept);
  }
  return hintRow(hints.toSpliced(Math.max(0, hints.length - 1 - kept), 1), columns, palette, kept);
}
