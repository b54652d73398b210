import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { plainOf, wrapCode } from '../../src/render/spans.ts';
import { codeColours, diffColours } from '../../src/render/syntax.ts';
import { Viewport } from '../../src/render/viewport.ts';
import { unstyled, widthOf } from '../../src/text/width.ts';
import { permissionLines, scrollableOf } from '../../src/tui/prompts/dialog-text.ts';
import '../input/seed.ts';

const palette = paletteFor({});
const inTone = (spans, tone) => spans.flatMap(({ text, tones }) => (tones.includes(tone) ? text : []));

test.each([
  ['TS', 'return a < "&amp;"'],
  ['src/a.b/c.py', 'return 1'],
  ['docker/Dockerfile', 'FROM debian'],
  ['Gemfile', 'if a'],
])('the language of %s is known', (language, line) => {
  const spans = codeColours([line], language)(0);
  expect(inTone(spans, 'keyword')).toEqual([line.split(' ')[0]]);
  expect(plainOf(spans)).toBe(line);
});

test.each(['', 'no-such', 'constructor', '__proto__'])('code in %j is plain, and safe', (language) => {
  expect(codeColours(['return\t\x1b[2J1'], language)(0)).toEqual([{ text: 'return    1', tones: [] }]);
});

test('the two sides of a diff are coloured apart, each file in its own language', () => {
  const diff = '--- a.ts\n+++ a.ts\n@@\n-/* gone\n+return\n-*/\n--- b.sql\n+++ b.sql\n@@\n--- why\n select';
  const colours = diffColours(diff.split('\n'));
  expect(inTone(colours(4), 'keyword')).toEqual(['return']);
  expect(inTone(colours(5), 'comment')).toEqual(['*/']);
  expect(colours(9).at(-1)).toEqual({ text: '-- why', tones: ['removed', 'comment'] });
  expect(inTone(colours(10), 'keyword')).toEqual(['select']);
});

test('changed words are marked in lines that are alike, past a line that is new', () => {
  const colours = diffColours(['-wait(300, retries)', '-gone for good', '+// a note', '+wait(500, retries, log)']);
  expect(inTone(colours(0), 'removed_word')).toEqual(['300']);
  expect(inTone(colours(3), 'added_word')).toEqual(['500', ', log']);
  expect([...inTone(colours(1), 'removed_word'), ...inTone(colours(2), 'added_word')]).toEqual([]);
});

test('wrapped code fits, and drops nothing', () => {
  const parts = fc.array(fc.constantFrom('a', 'a'.repeat(30), ' ', '     ', '令', 'e\u0301', '😀'));
  fc.assert(
    fc.property(parts, fc.integer({ min: 4, max: 60 }), (texts, columns) => {
      const spans = texts.map((text) => ({ text, tones: ['string'] }));
      expect(unstyled(wrapCode(spans, columns, palette, 0).join(''))).toBe(texts.join(''));
      expect(wrapCode(spans, columns, palette).filter((row) => widthOf(row) > columns)).toEqual([]);
    }),
  );
});

test('highlight.js is not run until there is code to colour', () => {
  const script = `
    import { createRequire } from 'node:module';
    import { markdownContent } from './src/render/markdown.ts';
    import { paletteFor } from './src/render/palette.ts';
    for (const text of ['a\\nb', '~~~\\nb', '~~~js\\nb']) {
      markdownContent(text, 80, paletteFor({})).rowsOf(1);
      console.log(Object.keys(createRequire(import.meta.url).cache).some((path) => path.includes('highlight.js')));
    }`;
  const output = execFileSync(process.execPath, ['--import=tsx', '--input-type=module', '-e', script]);
  expect(String(output)).toBe('false\nfalse\ntrue\n');
});

describe('in a prompt', () => {
  function shown(action) {
    const lines = permissionLines({ kind: 'permission', tool_name: 'Tool', action }, '/shop');
    const { rows } = new Viewport('start').visible(scrollableOf(lines, 60, palette, true), 100);
    // The room's own words may be faint.
    return rows.filter((row) => !row.includes('in /shop')).map((row) => row.replace(/^\x1b\[2m..\x1b\[0m/, ''));
  }

  test('a command has colours, its comment is as strong as the rest, and hidden characters stand out', () => {
    const rows = shown({ type: 'command', command: 'echo "a\u202eb" # c\rd' });
    expect(rows.map(unstyled)).toEqual(['echo "a‹U+202E›b" # c␍d']);
    for (const part of [palette.string('"a'), palette.mark('‹U+202E›'), palette.strong('# c'), palette.mark('␍')])
      expect(rows[0]).toContain(part);
  });

  test('an edit has colours, and no line of it is faint, whatever it looks like', () => {
    const lines = ['@@ -1 +1 @@', '+return 1 // why', '--- a', '+++ b', '\\ c', 'd'];
    const rows = shown({ type: 'edit', paths: ['a.ts'], diff: `--- a.ts\n+++ a.ts\n${lines.join('\n')}` });
    expect(rows.map(unstyled)).toEqual(['a.ts', ...lines]);
    expect(rows[2]).toContain(palette.keyword('return'));
    expect(rows.join('')).not.toContain('\x1b[2m');
  });
});

// Last, as it uses up the time that colouring is allowed.
test('text that keeps a grammar busy for minutes is shown all the same', () => {
  const lines = Array(8000).fill('a'.repeat(1990));
  const colours = codeColours(lines, 'cpp');
  expect(lines.every((line, index) => plainOf(colours(index)) === line)).toBe(true);
});
