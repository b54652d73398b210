import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { readTheme } from '../../src/render/theme.ts';
import { emulator } from '../support/terminal.ts';

const places = {
  install: { root: fileURLToPath(new URL('../..', import.meta.url)) },
  settings: { path: '/', current: () => ({ language: 'en' }) },
  env: {},
};
const paletteOf = (name, env = {}) => paletteFor(env, readTheme(name, places));

async function cellsOf(row, count = 1) {
  const { terminal } = emulator(40, 2);
  await new Promise((written) => terminal.write(row, written));
  return Array.from({ length: count }, (_, column) => terminal.buffer.active.getLine(0).getCell(column));
}

const [black, white] = [0, 255].map((level) => [level, level, level]);
/** xterm's default colours. */
const named = '000000 cd0000 00cd00 cdcd00 0000ee cd00cd 00cdcd e5e5e5'.split(' ');

function rgbOf(value, isRgb) {
  if (isRgb) return [value >> 16, (value >> 8) & 255, value & 255];
  if (value < 16) return [...Buffer.from(named[value % 8], 'hex')];
  if (value >= 232) return Array(3).fill(8 + (value - 232) * 10);
  return [36, 6, 1].map((step) => Math.floor((value - 16) / step) % 6).map((level) => level && 55 + level * 40);
}

function luminance(rgb) {
  const [red, green, blue] = rgb.map((c) => (c <= 10 ? c / 3294.6 : ((c / 255 + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

/** The WCAG 2 contrast ratio, from 1 to 21. Dim text counts as 60% foreground and 40% background. */
async function contrastOf(row, ground) {
  const [cell] = await cellsOf(row);
  const back = cell.isBgDefault() ? ground : rgbOf(cell.getBgColor(), cell.isBgRGB());
  const fore = cell.isFgDefault() ? ground.map((c) => 255 - c) : rgbOf(cell.getFgColor(), cell.isFgRGB());
  const ink = cell.isDim() ? fore.map((c, index) => 0.6 * c + 0.4 * back[index]) : fore;
  const [low, high] = [luminance(ink), luminance(back)].sort((one, other) => one - other);
  return (high + 0.05) / (low + 0.05);
}

// No colour has a contrast above 4.58 against both black and white.
test.each([
  ['auto', 'white', white, 3.6],
  ['auto', 'black', black, 4.4],
  ['dark', 'black', black, 4.5],
  ['light', 'white', white, 4.5],
  ['high-contrast', 'white', white, 7],
  ['high-contrast', 'black', black, 7],
  ['mono', 'white', white, 4.5],
  ['mono', 'black', black, 4.5],
])('every tone of %s can be read on %s, in a diff too', async (name, _, ground, least) => {
  const palette = paletteOf(name);
  const samples = Object.keys(readTheme(name, places)).map((tone) => [tone, palette[tone]('a')]);
  for (const line of ['added', 'removed'])
    for (const tone of ['keyword', 'string', 'number', 'comment', 'name', `${line}_word`])
      samples.push([`${tone} in ${line}`, palette[line](palette[tone]('a'))]);
  const faint = [];
  for (const [what, row] of samples) {
    const contrast = await contrastOf(row, ground);
    if (contrast < (what === 'border' ? 2 : least)) faint.push(`${what} ${contrast.toFixed(1)}`);
  }
  expect(faint).toEqual([]);
});

test.each(['high-contrast', 'mono'])(
  '%s draws no block or rule where there are only blanks or borders',
  async (name) => {
    const { urgent, accent, cursor } = paletteOf(name);
    const cells = await cellsOf(`${urgent('  ')}${accent('╭─')}${urgent('  a b')}${cursor(' ')}`, 10);
    expect(cells.map((cell) => (cell.isInverse() || cell.isUnderline() ? '#' : '.')).join('')).toBe('......####');
  },
);

function ownTheme(looks) {
  const folder = mkdtempSync(join(tmpdir(), 'seatmux-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, 'mine.json'), JSON.stringify(looks));
  return paletteOf(join(folder, 'mine.json'));
}

test("a theme that names no tone of code has auto's, and its own good and bad in diffs", () => {
  const palette = ownTheme({ good: 'blue', removed: 'on-red' });
  expect(palette.keyword('a')).toBe(paletteFor({}).keyword('a'));
  expect(palette.added_word('a')).toBe('\x1b[7m\x1b[34ma\x1b[0m');
  expect(palette.removed('a')).toBe('\x1b[41ma\x1b[0m');
  expect(() => ownTheme({ added: 'on-bold' })).toThrow('"on-bold" is not a style or a colour');
});

test('code has no colour in mono, under NO_COLOR, or in a theme that took every other colour away', () => {
  const tones = 'accent selected good bad attention urgent mark heading code link'.split(' ');
  const own = ownTheme(Object.fromEntries(tones.map((tone) => [tone, 'bold'])));
  for (const palette of [paletteOf('mono'), paletteOf('dark', { NO_COLOR: '1' }), own]) {
    const { coloured, ...styles } = palette;
    expect(coloured).toBe(false);
    expect(Object.values(styles).flatMap((style) => style('a').match(/\[\d\d/) ?? [])).toEqual([]);
    expect(palette.added_word('a')).not.toBe('a');
  }
});
