import { stripVTControlCharacters } from 'node:util';
import { expect, test } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { TextBox } from '../../src/tui/input/text-box.ts';

const rowsOf = (box, columns) =>
  box.rows(columns, 9, paletteFor({})).map((row) => stripVTControlCharacters(row).trimEnd());

function boxWith(text, isOneLine = false) {
  const box = new TextBox(isOneLine);
  box.insert(text);
  return box;
}

test('a character is what the eye takes for one, and a word ends at punctuation or between Chinese words', () => {
  const box = boxWith('see src/auth 修复登录 👩‍👩‍👧');
  const erased = ['character', 'word', 'word', 'word'].map((unit) => (box.erase(unit, -1), box.text));
  expect(erased).toEqual(['see src/auth 修复登录 ', 'see src/auth 修复', 'see src/auth ', 'see src/']);
});

test('rows break at spaces, and up and down keep the column across wide characters', () => {
  const box = boxWith('一二三四\nalpha beta gamma');
  expect(rowsOf(box, 12)).toEqual(['一二三四', 'alpha beta', 'gamma']);
  box.move('character', -1);
  expect([box.moveRow(-1), box.moveRow(-1), box.moveRow(-1)]).toEqual([true, true, false]);
  box.insert('|');
  expect(rowsOf(box, 12)[0]).toBe('一二|三四');
  expect(box.cursor).toEqual({ row: 0, column: 5 });
});

test('a paste keeps its lines, unless the box has one, and loses its escape sequences', () => {
  expect(boxWith('a\r\nb\rc\x1b[2J').text).toBe('a\nb\nc');
  expect(boxWith('/code/shop\r\n', true).text).toBe('/code/shop');
});

test('a box of one line fills its row with the text that leads up to the cursor', () => {
  const box = boxWith('/home/me/代码/shop/api', true);
  const row = () => stripVTControlCharacters(box.rows(20, 1, paletteFor({})).join('\n'));
  expect([row(), box.cursor]).toEqual(['…e/me/代码/shop/api ', { row: 0, column: 19 }]);
  box.move('line', -1);
  expect([row(), box.cursor]).toEqual(['/home/me/代码/shop/a', { row: 0, column: 0 }]);
});
