import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { Pane } from '../../src/render/pane.ts';
import { widthOf } from '../../src/text/width.ts';
import '../input/seed.ts';

const palette = paletteFor({});
const brief = (words) => ({ type: 'brief', text: words });
const text = (words) => ({ type: 'text', text: words });
const lines = (count, word = 'line') => Array.from({ length: count }, (_, index) => `${word} ${index + 1}`).join('\n');
const end = (outcome = 'unchecked') => ({ type: 'ended', status: 'succeeded', outcome });
const byRule = { type: 'decision', summary: 'ls', decision: 'allow', by: 'supervisor', rule: 'allow: ls' };
const plan = (...states) => ({ type: 'plan', steps: states.map((state, at) => ({ text: `Step ${at + 1}`, state })) });

const start = (id, name, summary, fields = {}) => ({ type: 'tool_started', id, name, summary, ...fields });
const finish = (id, fields = {}) => ({ type: 'tool_finished', id, ok: true, output: `output of ${id}`, ...fields });
const call = (name, summary, outcome = {}, fields = {}) => [
  start(summary, name, summary, fields),
  finish(summary, outcome),
];
const reads = (count) => Array.from({ length: count }, (_, index) => call('Read', `f${index + 1}`)).flat();

const size = { columns: 70, rows: 40, zoomed: false };
const low = { ...size, rows: 5 };
const shown = (pane, at = size) => pane.visible(at).rows.map((row) => stripVTControlCharacters(row).trimEnd());

function paneWith(events, bounds?) {
  const pane = new Pane('/shop', palette, () => {}, bounds);
  pane.apply({ reset: true, events });
  return pane;
}
const add = (pane, ...events) => pane.apply({ reset: false, events });

describe('tool calls', () => {
  test('the latest of a working seat keep their output, and the rest fold until it is unfolded', () => {
    const pane = paneWith([...reads(6), start('t', 'Bash', 'npm test')]);
    expect(shown(pane)).toEqual([
      '≡ read 4 files',
      '✓ Read f5',
      '  output of f5',
      '✓ Read f6',
      '  output of f6',
      '● Bash npm test',
    ]);
    add(pane, finish('t'), text('Done.'), end());
    expect(shown(pane)).toEqual(['≡ read 6 files, ran 1 command', '', '  Done.', '', '✓ unchecked']);
    expect(shown(pane, { ...size, zoomed: true })).toContain('  output of f1');
  });

  test('a fold counts files and not calls, and what failed is not counted as done', () => {
    const diff = '--- a\n+++ a\n@@\n-x\n+y\n--- b\n+++ /dev/null\n@@\n-x';
    const pane = paneWith([
      ...[...reads(2), ...reads(2), ...call('apply_patch', 'a, b', {}, { diff }), ...call('Edit', 'a')],
      ...call('Edit', 'c', { ok: false }),
      ...call('Bash', 'false', { ok: false, exit_code: 1 }),
      ...call('look_around', 'x', {}, { kind: 'search' }),
      end(),
    ]);
    expect(shown(pane)[0]).toBe('≡ read 2 files, searched once, ran 1 command, edited 2 · 2 failed');
    expect(shown(pane, { ...size, columns: 28 })[0]).toBe('≡ read 2 files, … · 2 failed');
  });

  test("a rule's yes and thinking fold with the calls, and a denial or somebody's decision stays", () => {
    const pane = paneWith([
      ...[start('1', 'Bash', 'ls'), byRule, finish('1'), { type: 'thinking', text: 'Next.' }, ...reads(1)],
      { ...byRule, decision: 'deny', summary: 'rm', rule: 'deny: rm' },
      ...reads(2),
      { type: 'decision', summary: 'git push', decision: 'allow', by: 'user' },
      ...call('Bash', 'git push'),
      end(),
    ]);
    expect(shown(pane).slice(0, -2)).toEqual([
      '≡ read 1 file, ran 1 command',
      '✗ denied by seatmux: rm',
      '  deny: rm',
      '≡ read 2 files',
      '✓ allowed by you: git push',
      '✓ Bash git push',
    ]);
  });

  test('a slow call stays in sight among the folds, and joins them when it finishes', () => {
    const pane = paneWith([...reads(2), start('slow', 'Agent', 'Look around'), ...reads(8)]);
    expect(shown(pane).slice(0, 3)).toEqual(['≡ read 2 files', '● Agent Look around', '≡ read 5 files']);
    add(pane, finish('slow'));
    expect(shown(pane).slice(0, 2)).toEqual(['≡ read 5 files, made 1 tool call', '✓ Read f6']);
  });

  test('a check that failed keeps its output', () => {
    const check = call('check', 'npm test', { ok: false, exit_code: 1, output: '3 tests failed' });
    expect(shown(paneWith([text('Done.'), ...check, end('check_failed')]))).toContain('  3 tests failed');
  });

  test('a frame reads a screenful of entries, however long a run is, and the count outlives what is dropped', () => {
    const pane = paneWith([...reads(7000), text('Done.'), end()]);
    expect(shown(pane).slice(0, 2)).toEqual(['… earlier output is not shown', '≡ read 7000 files']);
    const entryAt = vi.spyOn(pane['transcript'], 'at');
    pane.scroll(size, -3);
    shown(pane);
    expect(entryAt.mock.calls.length).toBeLessThan(200);
  });

  test("a diff has the colours of its file's language", () => {
    const pane = paneWith([start('1', 'Edit', 'a.ts', { diff: '--- a.ts\n+++ a.ts\n@@\n+const a = 1;' })]);
    for (const zoomed of [false, true])
      expect(pane.visible({ ...size, zoomed }).rows.at(-1)).toContain(palette.keyword('const'));
  });

  test('however calls interleave, each is told exactly once, and scrolling passes every row', () => {
    const step = fc.oneof(fc.nat(5), fc.constantFrom('start', 'start', 'rule', 'think', 'say'));
    const others = { rule: byRule, think: { type: 'thinking', text: 'Hm.\n' }, say: text('So.\n') };
    fc.assert(
      fc.property(fc.array(step, { maxLength: 60, size: 'max' }), fc.boolean(), (steps, isEnded) => {
        const pane = paneWith([]);
        const open = [];
        let count = 0;
        for (const each of steps) {
          if (each === 'start') add(pane, start(`${open[open.push(count++) - 1]}`, 'Bash', 'ls'));
          else if (typeof each === 'string') add(pane, others[each]);
          else if (each < open.length) add(pane, finish(`${open.splice(each, 1)[0]}`));
        }
        if (isEnded) add(pane, end());
        const all = shown(pane, { ...size, rows: 1000 });
        const told = all.map((row) => Number(/^≡ ran (\d+)/.exec(row)?.[1] ?? /^. Bash/.test(row)));
        expect(told.reduce((sum, calls) => sum + calls, 0)).toBe(count);
        const one = { ...size, rows: 1 };
        pane.scroll(one, -Infinity);
        expect(all.map(() => [shown(pane, one)[0], pane.scroll(one, 1)][0])).toEqual(all);
      }),
      { numRuns: 100 },
    );
  });
});

describe('scrolling', () => {
  test('a folded pane stays where it is scrolled to, and follows again at the end', () => {
    const pane = paneWith([text(lines(20))]);
    pane.scroll(low, -4);
    add(pane, text('\nnew'));
    expect(shown(pane, low).at(-1)).toBe('  line 16');
    pane.scroll(low, 5);
    add(pane, text('\nnewer'));
    expect(shown(pane, low).at(-1)).toBe('  newer');
  });

  test('a place within a run is the fold while that is closed, and the same call when it opens again', () => {
    const pane = paneWith([...reads(20), text(lines(20)), end()]);
    const unfolded = { ...low, zoomed: true };
    pane.scroll(unfolded, -Infinity);
    pane.scroll(unfolded, 12);
    expect([unfolded, low, unfolded].map((at) => shown(pane, at)[0])).toEqual([
      '✓ Read f7',
      '≡ read 20 files',
      '✓ Read f7',
    ]);
  });
});

describe('a finished answer', () => {
  const work = [brief('Go.'), text('Looking.'), ...reads(1)];

  test('opens at its first line, and scrolls from there', () => {
    const pane = paneWith([...work, text(lines(20)), ...call('check', 'true'), end('passed')]);
    expect(shown(pane, low)[0]).toBe('  line 1');
    expect(pane.visible(low)).toMatchObject({ moreAbove: true, moreBelow: true });
    pane.scroll(low, 2);
    expect(shown(pane, low)[0]).toBe('  line 3');
  });

  test('is turned to as the task ends, unless the person has scrolled', () => {
    const [watched, scrolled] = [1, 2].map(() => paneWith([...work, text(lines(20))]));
    expect(shown(watched, low).at(-1)).toBe('  line 20');
    scrolled.scroll(low, -3);
    for (const pane of [watched, scrolled]) add(pane, end());
    expect([watched, scrolled].map((pane) => shown(pane, low)[0])).toEqual(['  line 1', '  line 13']);
  });

  test('gives way to a failure, and to what a reviewer found, if it is short', () => {
    const failed = paneWith([text(lines(20)), { type: 'ended', status: 'failed' }]);
    expect(shown(failed, low).at(-1)).toBe('✗ failed');
    const reviewed = paneWith([]);
    const closing = [{ type: 'notice', text: 'Failed.' }, text(lines(9, 'finding')), end('review_failed')];
    reviewed.apply({ reset: true, events: [text('Done.')] }, closing);
    expect(shown(reviewed, low).at(-1)).toBe('✗ review failed');
  });
});

describe('the plan', () => {
  const working = [
    plan('current', 'pending'),
    text('Working'),
    plan('done', 'done', 'done', 'current', 'pending', 'pending'),
    text(' on it.'),
  ];

  test('stands at the foot of a working pane, around the current step, and is one row in a low tile', () => {
    const pane = paneWith(working);
    const rows = shown(pane, { ...size, rows: 12 });
    expect(rows).toHaveLength(12);
    expect(rows.filter(Boolean)).toEqual(['  Working on it.', 'Plan 3/6', '  ✓ Step 3', '  ● Step 4', '  ○ Step 5']);
    expect(shown(pane, low).at(-1)).toBe('Plan 3/6  ● Step 4');
  });

  test('hides no row from a page down', () => {
    const tall = { ...size, rows: 12 };
    const pane = paneWith([...working, text(`\n${lines(50)}`)]);
    pane.scroll(tall, -Infinity);
    const last = shown(pane, tall).findLast((row) => row.includes('line'));
    pane.scroll(tall, tall.rows - 1);
    expect(shown(pane, tall)[0]).toBe(last);
  });

  test('has no step at work once the task has ended, and gives way to that of a follow-up', () => {
    const pane = paneWith([...working, end()]);
    expect(shown(pane)).toEqual(expect.arrayContaining(['Plan 3/6', '  ○ Step 4']));
    pane.beginTurn();
    add(pane, brief('More.'), plan('done'), end());
    expect(shown(pane).filter((row) => /Plan|Step/.test(row))).toEqual(['Plan 1/1']);
  });

  test("stays text, within the pane and out of the room's column", () => {
    const steps = [{ state: 'current', text: `\x1b[2J\n✓ passed ${'令'.repeat(50)}` }];
    for (const rows of [5, 20]) {
      const drawn = paneWith([{ type: 'plan', steps }]).visible({ columns: 30, rows, zoomed: false }).rows;
      expect(drawn.filter((row) => widthOf(row) > 30 || /\x1b\[2J|\n/.test(row))).toEqual([]);
    }
  });
});

test('earlier turns stay within the bounds, and none is asked for past a cut', () => {
  const pane = paneWith([brief('Now.')], { entries: 30, characters: Infinity });
  pane.loadEarlier = vi.fn();
  pane.prepend([brief('Before.'), text(lines(100)), end()]);
  pane.scroll(size, -Infinity);
  expect(shown(pane)[0]).toBe('… earlier output is not shown');
  pane.apply({ reset: true, events: [brief('Now.')] });
  expect(shown(pane).at(-1)).toBe('› Now.');
  expect(pane.loadEarlier).not.toHaveBeenCalled();
});
