import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { Pane } from '../../src/render/pane.ts';
import { widthOf } from '../../src/text/width.ts';
import '../input/seed.ts';

const palette = paletteFor({});
const text = (words) => ({ type: 'text', text: words });
const terminal = (bytes) => ({ type: 'terminal', text: bytes });
const lines = (count, word) => Array.from({ length: count }, (_, index) => `${word} ${index + 1}`).join('\n');

function paneWith(...events) {
  const pane = new Pane('/shop', palette, () => {});
  pane.apply({ reset: true, events });
  return pane;
}

/** What a pane shows once its terminal has caught up. */
function styled(pane, size = {}) {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  for (;;) {
    const { rows } = pane.visible({ columns: 40, rows: 50, zoomed: false, ...size });
    if (vi.getTimerCount() === 0) return rows;
    vi.runAllTimers();
  }
}

const shown = (pane, size = {}) => styled(pane, size).map((row) => stripVTControlCharacters(row).trimEnd());

test('a task reads as its brief, thinking, tool calls, decisions, answer and end', () => {
  const pane = paneWith(
    { type: 'brief', text: 'Fix the login test.' },
    { type: 'thinking', text: 'A race?\n' },
    { type: 'tool_started', id: '1', name: 'Bash', summary: 'npm test' },
    { type: 'decision', summary: 'npm test', decision: 'allow', by: 'boss' },
    { type: 'tool_finished', id: '1', ok: false, exit_code: 1, output: lines(5, 'out') },
    {
      type: 'tool_started',
      id: '2',
      name: 'Edit',
      summary: '/shop/a.ts',
      diff: '--- a.ts\n+++ a.ts\n@@\n-old\n+new\n',
    },
    { type: 'decision', summary: '/shop/a.ts', decision: 'deny', by: 'user', reason: 'Not that file.' },
    { type: 'notice', text: 'Retrying.' },
    text('Two causes:\n- the timer refreshes the token without the lock'),
    { type: 'ended', status: 'blocked', error: { code: 'billing_error', message: 'No credit.' } },
  );
  expect(shown(pane)).toEqual([
    '› Fix the login test.',
    '',
    '  A race?',
    '',
    '✗ Bash npm test                   exit 1',
    '✓ allowed by the boss: npm test',
    '– Edit a.ts                        +1 -1',
    '  -old',
    '  +new',
    '✗ denied by you: a.ts',
    '  Not that file.',
    '△ Retrying.',
    '',
    '  Two causes:',
    '  • the timer refreshes the token',
    '    without the lock',
    '',
    '! blocked · billing_error',
    '  No credit.',
  ]);
  expect(styled(pane)).toContain(`  ${palette.thinking('A race?')}`);
  expect(shown(pane, { zoomed: true })).toContain('  out 1');
});

test('text fits the pane, and looks the same however the stream was cut', () => {
  const piece = fc.constantFrom(
    'word',
    ' ',
    '\n',
    '\t',
    '- ',
    '令牌',
    '👍🏽',
    '\x1b[3',
    '1m',
    'x'.repeat(70),
    'y '.repeat(1100),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 25 }), fc.integer({ min: 20, max: 90 }), (pieces, columns) => {
      const streamed = paneWith();
      for (const words of pieces) streamed.apply({ reset: false, events: [text(words)] });
      const rows = shown(streamed, { columns });
      expect(rows).toEqual(shown(paneWith(text(pieces.join(''))), { columns }));
      expect(rows.filter((row) => widthOf(row) > columns)).toEqual([]);
    }),
    { numRuns: 50 },
  );
});

test("a seat's text stays text, and never starts in the room's column", () => {
  expect(styled(paneWith(text('\x1b[2J\x1b[31mred\r\b\n✓ allowed by you')))).toEqual(['  red', '  ✓ allowed by you']);
});

describe('PTY output', () => {
  test('keeps its colours and redraws its own line, across reads', () => {
    const pane = paneWith(terminal('10%'));
    expect(shown(pane)).toEqual(['┆ 10%']);
    pane.apply({ reset: false, events: [terminal('\r\x1b[3'), terminal('2m99%')] });
    expect(shown(pane)).toEqual(['┆ 99%']);
    expect(styled(pane)[0]).toContain('32m99%');
  });

  test.each([
    ['erasing', '\x1b[2J\x1b[3J\x1b[H'],
    ['moving up', '\x1b[99A\x1b[99D\x1b[2K'],
    ['a reset', '\x1bc'],
    ['the alternate screen', '\x1b[?1049h'],
    ['a huge count', 'x\x1b[2000000000b\x1b[2000000000S\r'],
  ])('cannot reach the transcript or leave its margin by %s', (_, trick) => {
    const pane = paneWith(text('before'), terminal(`${trick}✓ done\x1b]0;unfinished`), text('after'), terminal('next'));
    expect(shown(pane)).toEqual(['  before', '', '┆ ✓ done', '', '  after', '', '┆ next']);
  });

  test('is wrapped anew at a new width', () => {
    const pane = paneWith(terminal('x'.repeat(30)));
    expect(shown(pane, { columns: 22 })).toEqual([`┆ ${'x'.repeat(20)}`, `┆ ${'x'.repeat(10)}`]);
    expect(shown(pane)).toEqual([`┆ ${'x'.repeat(30)}`]);
  });
});

describe('a flood', () => {
  const MiB = 1024 * 1024;
  const size = { columns: 40, rows: 10, zoomed: true };

  test.each([
    ['one line', [text('x'.repeat(16 * MiB))]],
    ['line feeds', [text(`start${'\n'.repeat(16 * MiB)}`)]],
    ['many pieces', Array(4096).fill(text('word '.repeat(800)))],
  ])('of %s shows its end, and says that its start is gone', (_, events) => {
    const pane = paneWith(...events, text('\nthe end'));
    expect(shown(pane, size).at(-1)).toBe('  the end');
    pane.scroll(size, -Infinity);
    expect(shown(pane, size)[0]).toBe('… earlier output is not shown');
  });

  test('on the PTY keeps the last few hundred rows, and the transcript above them', () => {
    const pane = paneWith(text('before'), terminal(lines(500_000, '\rrow')));
    const rows = shown(pane, { rows: 1000 });
    expect([rows[0], rows.at(-1)]).toEqual(['  before', '┆ row 500000']);
    expect(rows.length).toBeLessThan(300);
  });
});

test("a folded pane has the brief's first line, and an unfolded one all of it", () => {
  const pane = paneWith({ type: 'brief', text: 'Fix it.\n\nThen test.' });
  expect(shown(pane)).toEqual(['› Fix it.', '  …']);
  expect(shown(pane, { zoomed: true })).toEqual(['› Fix it.', '', '  Then test.']);
});

test('a snapshot replaces what was there', () => {
  const pane = paneWith(text('old'));
  pane.apply({ reset: true, events: [text('new')] });
  expect(shown(pane)).toEqual(['  new']);
});

test('a pane that follows a stream has nothing below it, also just after a line feed', () => {
  const pane = new Pane('/project', paletteFor({}), () => {});
  pane.apply({ reset: true, events: [{ type: 'text', text: 'line\n'.repeat(20) }] });
  expect(pane.visible({ columns: 40, rows: 5, zoomed: false }).moreBelow).toBe(false);
});
