import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { markdownContent } from '../../src/render/markdown.ts';
import { paletteFor } from '../../src/render/palette.ts';
import { Pane } from '../../src/render/pane.ts';
import { Viewport } from '../../src/render/viewport.ts';
import { unstyled, widthOf } from '../../src/text/width.ts';
import '../input/seed.ts';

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
    '   ☐ also on retry',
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
  for (const part of [heading('The cause'), strong('two'), code('auth.ts'), emphasis('not'), link('one'), good('+')])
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

test.each([
  ['struck text', 'not ~~this~~ in ~/a or ~/b', ['not this in ~/a or ~/b']],
  [
    'tasks',
    '- [x] done\n1. [ ] to do, and long enough to wrap',
    ['✓ done', '1. ☐ to do, and long enough to', '     wrap'],
  ],
  ['a closed heading', '## Why C# ##', ['Why C#']],
  ['an underlined heading', 'Why\n===', ['Why', '═'.repeat(30)]],
  ['an alert', '> [!WARNING]\n> Mind it', ['▎ WARNING', '▎ Mind it']],
  ['entities', 'a &amp; b&nbsp;&rarr; `&lt;` &#x202e;', ['a & b → &lt; &#x202e;']],
  ['paired tags', '<kbd>q</kbd> <b>is</b> no <b> or <T>', ['q is no <b> or <T>']],
  ['a fold', '<details><summary>Log</summary>\nall\n</details>', ['Log', 'all', '']],
  ['breaks in a cell', '|a|b|\n|-|-|\n|x<br>y|`<br>`|', ['a  │ b', '───┼─────', 'x  │ <br>', 'y  │']],
  ['bold beside Chinese', '**注意\uff1a**不要', ['注意\uff1a不要']],
  ['a fence in an item', '1. ```sh\n   *a*\n   ```\n*b*', ['1. ┌ sh', '   │ *a*', '   └', 'b']],
  ['a fence in a quote', '> ```\n>  *a*\n> ```\n> *b*', ['▎ ┌', '▎ │  *a*', '▎ └', '▎ b']],
  ['a fence that its quote ends', '> ```\n> *a*\n\n*b*', ['▎ ┌', '▎ │ *a*', '', 'b']],
  [
    'wrapped code',
    '```\n    call(first, second, third, last)',
    ['┌', '│     call(first, second,', '│     third, last)'],
  ],
  [
    'wrapped code that is only indented',
    'a\n    call(first, second, third, last)',
    ['a', '    call(first, second,', '    third, last)'],
  ],
])('%s', (_, text, rows) => {
  expect(shown(text, 30)).toEqual(rows);
});

test('struck text and a bare address have a look', () => {
  expect(styled('~~a~~ (https://b.c/d).')).toEqual([`${palette.struck('a')} (${palette.link('https://b.c/d')}).`]);
});

test('fenced code has syntax colours, over several lines and far into a long block', () => {
  const rows = styled(`\`\`\`ts title="a"\n/* one\nreturn */\n${'return;\n'.repeat(500)}\`\`\`\nreturn`);
  expect(rows[2]).toContain(palette.comment('return */'));
  expect(rows.filter((row) => row.includes(palette.keyword('return')))).toHaveLength(500);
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
  '\n```js\n',
  '/*',
  '~~',
  '<br>',
  '[x] ',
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
