import type { Palette } from '../../render/palette.ts';
import { widthOf } from '../../text/width.ts';
import type { Hint } from '../input/keyboard.ts';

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
