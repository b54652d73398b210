import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { markdownContent } from '../../src/render/markdown.ts';
import { paletteFor } from '../../src/render/palette.ts';
import { Pane } from '../../src/render/pane.ts';
import { Viewport } from '../../src/render/viewport.ts';
import { unstyled, widthOf } from '../../src/text/width.ts';

const palette = paletteFor({});
const styled = (text, columns = 40, colours = palette) =>
  new Viewport('start').visible(markdownContent(text, columns, colours), 100_000).rows;
const shown = (text, columns = 40) => styled(text, columns).map((row) => unstyled(row).trimEnd());

const answer = `# The cause

It is **two** timers in \`auth.ts\`, *not* [one](https://example.com/a).

1. Take the lock before the token is refreshed
   - [ ] also on retry
> Quoted words that are long enough to wrap here.
---
\`\`\`diff
-# old **line**
+new
\`\`\`
| File | Lines |
|---|--:|
| \`a.ts\` | 7 |
| 令牌 | 120 |`;

test.each([
  ['a clean answer', answer],
  ['one with a BOM and CRLF', `\ufeff${answer.replaceAll('\n', '\r\n')}`],
])('%s is rendered', (_, text) => {
  expect(shown(text)).toEqual([
    'The cause',
    '',
    'It is two timers in auth.ts, not one',
    '(https://example.com/a).',
    '',
    '1. Take the lock before the token is',
    '   refreshed',
    '   • [ ] also on retry',
    '▎ Quoted words that are long enough to',
    '▎ wrap here.',
    '─'.repeat(40),
    '┌ diff',
    '│ -# old **line**',
    '│ +new',
    '└',
    'File │ Lines',
    '─────┼──────',
    'a.ts │     7',
    '令牌 │   120',
  ]);
  const { heading, strong, code, emphasis, link, good } = palette;
  for (const part of [heading('The cause'), strong('two'), code('auth.ts'), emphasis('not'), link('one'), good('+new')])
    expect(styled(text).join('\n')).toContain(part);
});

test('a table wraps its cells to fit, and lists them where it cannot', () => {
  const table = '| Name | Why |\n|-|-|\n| lock | It keeps two refreshes apart |';
  expect(shown(table, 24)).toEqual([
    'Name │ Why',
    `─────┼${'─'.repeat(18)}`,
    'lock │ It keeps two',
    '     │ refreshes apart',
  ]);
  expect(shown(table, 14)).toEqual(['Name: lock', 'Why: It keeps', 'two refreshes', 'apart']);
});

test('Chinese fills its rows, and no row starts with a full stop', () => {
  expect(shown('见 令牌刷新两次\u3002完', 14)).toEqual(['见 令牌刷新两', '次\u3002完']);
  expect(shown('令牌刷新\u3002', 8)).toEqual(['令牌刷', '新\u3002']);
});

test('code keeps its marks when indented, and its backticks where there is no colour', () => {
  expect(shown('Call:\n\n    __init__(*a, *b)').at(-1)).toBe('    __init__(*a, *b)');
  expect(styled('run `ls`', 40, paletteFor({ NO_COLOR: '1' }))).toEqual(['run `ls`']);
});

test('nothing is hidden, and no entity or link spells a control character', () => {
  expect(styled('<!-- x --> &#27;[2J', 60)).toEqual(['<!-- x --> &#27;[2J']);
  expect(shown('![a](b.png "c") [d](<e&#x202e;&#10;f>) <http://g/%1b>\n[h]: i', 60)).toEqual([
    'a (b.png "c") d (e f) http://g/%1b',
    '[h]: i',
  ]);
});

const marks = [
  '\n',
  '\n',
  ' ',
  '    ',
  '- ',
  '1. ',
  '> ',
  '# ',
  '**',
  '_',
  '`',
  '```',
  '|',
  '\n|-|-|\n',
  '[',
  '](',
  ')',
];
const pieces = fc.array(fc.constantFrom(...marks, 'w', 'w'.repeat(50), '令牌', '\x1b[2J'), { maxLength: 40 });

test('any text fits, keeps all its words, and in a pane is the same however it streamed', () => {
  fc.assert(
    fc.property(pieces, fc.integer({ min: 12, max: 80 }), (parts, columns) => {
      const text = `start\n${parts.join('')}\nend`;
      const rows = styled(text, columns);
      expect(rows.filter((row) => stringWidth(row) > columns)).toEqual([]);
      for (const letter of 'w令')
        expect(rows.join('').split(letter).length).toBeGreaterThanOrEqual(text.split(letter).length);

      const pane = new Pane('/shop', palette, () => {});
      const size = { columns: columns + 2, rows: 100_000, zoomed: false };
      for (const part of ['start\n', ...parts, '\nend']) {
        pane.apply({ reset: false, events: [{ type: 'text', text: part }] });
        pane.visible(size);
      }
      expect(pane.visible(size).rows).toEqual(rows.map((row) => `  ${row}`));
    }),
    { numRuns: 300 },
  );
});

test.each(['\n', '*a ', '[', '`a``', '> ', '- ', '|a|\n|-|\n', '|'])('16 MiB of %j shows its end', (unit) => {
  const text = `start${unit.repeat(2 ** 24 / unit.length)}\n\nthe end`;
  expect(new Viewport('end').visible(markdownContent(text, 80, palette), 20).rows.at(-1)).toBe('the end');
});

test('the quick measure of common characters agrees with the full one', () => {
  const all = Array.from({ length: 0xffff }, (_, code) => `a${String.fromCharCode(code)}`);
  expect(all.filter((text) => widthOf(text) !== stringWidth(text))).toEqual([]);
});
