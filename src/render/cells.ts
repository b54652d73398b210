import type { IBufferCell, IBufferLine } from '@xterm/headless';
import { safeText } from '../text/safe-text.ts';

/** Renders one line of an emulated terminal as a row: its characters and styles, and no other escape sequence. */
export function rowOfCells(line: IBufferLine, columns: number, coloured: boolean): string {
  let row = '';
  let blanks = '';
  let current = '';
  let cell: IBufferCell | undefined;
  for (let column = 0; column < columns; column++) {
    cell = line.getCell(column, cell);
    if (!cell || cell.getWidth() === 0) continue;
    // Half of a wide character would reach past the row's end.
    if (column + cell.getWidth() > columns) break;
    const characters = charactersOf(cell);
    const look = lookOf(cell, coloured);
    if (characters === ' ' && look === '' && current === '') {
      blanks += ' ';
      continue;
    }
    row += blanks + (look === current ? '' : `\x1b[0${look}m`) + characters;
    blanks = '';
    current = look;
  }
  return current ? `${row}\x1b[0m` : row;
}

function charactersOf(cell: IBufferCell): string {
  if (cell.isInvisible()) return ' '.repeat(cell.getWidth());
  const characters = cell.getChars();
  return (/^[ -~]?$/.test(characters) ? characters : safeText(characters)) || ' ';
}

function lookOf(cell: IBufferCell, coloured: boolean): string {
  if (cell.isAttributeDefault()) return '';
  let look = '';
  if (cell.isBold()) look += ';1';
  if (cell.isDim()) look += ';2';
  if (cell.isItalic()) look += ';3';
  if (cell.isUnderline()) look += ';4';
  if (cell.isInverse()) look += ';7';
  if (cell.isStrikethrough()) look += ';9';
  if (coloured && !cell.isFgDefault()) look += colour(30, cell.getFgColor(), cell.isFgRGB());
  if (coloured && !cell.isBgDefault()) look += colour(40, cell.getBgColor(), cell.isBgRGB());
  return look;
}

function colour(base: number, value: number, isRgb: boolean): string {
  if (isRgb) return `;${base + 8};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  if (value < 8) return `;${base + value}`;
  return value < 16 ? `;${base + 52 + value}` : `;${base + 8};5;${value}`;
}
