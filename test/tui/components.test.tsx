import { stripVTControlCharacters } from 'node:util';
import { Box } from 'ink';
import { render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { Footer } from '../../src/tui/components/footer.tsx';
import { Header } from '../../src/tui/components/header.tsx';
import { PaneFrame } from '../../src/tui/seats/pane-frame.tsx';
import { PromptDialog } from '../../src/tui/prompts/prompt-dialog.tsx';
import { SeatList } from '../../src/tui/seats/seat-list.tsx';
import { groupOf } from '../../src/tui/seats/groups.ts';
import { listWindow } from '../../src/tui/seats/list-window.ts';
import { card, ended, noon } from './cards.ts';

const palette = paletteFor({});
const area = (width, height) => ({ left: 0, top: 0, width, height });
const seat = (task, asking = false) => ({
  id: task.seat_id,
  task,
  shown: task,
  asking,
  group: groupOf(task, 'workspace', new Map()),
});
const listing = { filter: { query: '' }, grouping: 'workspace', archived: 0 };

function drawn(element, height) {
  const { lastFrame, unmount } = render(<Box height={height}>{element}</Box>);
  const frame = stripVTControlCharacters(lastFrame());
  unmount();
  return frame.split('\n');
}

test('the header counts what there is, and gives up names before a count', () => {
  const tabs = ['Seats', 'Meetings'].map((title, index) => ({
    number: index + 1,
    title,
    isShown: !index,
    needsYou: true,
  }));
  const header = (columns, totals) =>
    drawn(<Header columns={columns} palette={palette} tabs={tabs} totals={totals} />, 1)[0];
  const calm = { running: 0, maxRunning: 8, queued: 0, prompts: 0, costUsd: 0 };
  expect(header(60, calm)).toMatch(/^ 1 Seats {2}2 Meetings• +0\/8 running$/);
  expect(header(100, calm)).toMatch(/^ seatmux {2}1 Seats/);
  expect(header(60, { ...calm, running: 3, queued: 2, prompts: 1, costUsd: 0.42 })).toMatch(
    /^ 1 Seats {2}2• +3\/8 running · 2 queued · 1 prompt · \$0.42$/,
  );
});

test('a banner is shown whole, by its first part, or not at all', () => {
  const tabs = ['Seats', 'Meetings', 'Team', 'History', 'Roster'].map((title, index) => ({
    number: index + 1,
    title,
    isShown: !index,
  }));
  const totals = { running: 3, maxRunning: 8, queued: 0, prompts: 1, costUsd: 0.42 };
  const header = (columns, more) =>
    drawn(
      <Header
        columns={columns}
        palette={palette}
        tabs={tabs}
        totals={{ ...totals, ...more }}
        banner="demo: scripted"
      />,
      1,
    )[0];
  expect(header(120)).toContain('demo: scripted');
  expect(header(60)).toMatch(/demo +3\/8/);
  expect(header(60, { costUsd: 142 })).toMatch(/5 +3\/8/);
});

test('the list groups seats, and tells every state without colour', () => {
  const yours = { workspace: { id: 'person' } };
  const seats = [
    seat(card('a')),
    seat(card('b'), true),
    seat(ended('c')),
    seat(ended('d', 'failed', { ...yours, unread: false })),
    seat(card('e', { ...yours, status: 'queued', provider: 'claude' })),
  ];
  const list = { ...listWindow(seats, seats[1], 8, 0), area: area(30, 10) };
  expect(
    drawn(<SeatList list={list} listing={listing} selected={seats[1]} now={noon + 40_000} palette={palette} />, 10),
  ).toEqual([
    '╭ Seats ─────────────────────╮',
    '│ shop          boss: claude │',
    '│ ● codex  Task a        40s │',
    '│▸? codex  Task b        40s │',
    '│ ✓ codex  Task c        now•│',
    '│                            │',
    '│ yours                      │',
    '│ ✗ codex  Task d        now │',
    '│ ○ claude Task e        now │',
    '╰────────────────────────────╯',
  ]);
});

test("a pane's border has provider, role, tier, state, time, title and cost", () => {
  const usage = { input_tokens: 900, output_tokens: 100, cost_usd: 0.05 };
  const tile = {
    seat: seat(ended('a', 'blocked', { role: 'worker', ended_at: noon + 125_000, usage })),
    area: area(50, 3),
  };
  expect(drawn(<PaneFrame tile={tile} selected scrolledBack={false} now={noon} palette={palette} />, 3)).toEqual([
    '╭ ▸ codex · worker · auto ───── ! blocked 2m new ╮',
    '│                                                │',
    '╰ Task a ───────────────────────────────── $0.05 ╯',
  ]);
});

test('the dialog offers its keys only while they are live', () => {
  const dialog = { area: area(40, 4), rows: ['$ make'], title: 'pi asks to run', taskTitle: 'Build', waiting: 2 };
  const lines = (keys) => drawn(<PromptDialog dialog={{ ...dialog, keys }} palette={palette} />, 4);
  expect(lines([{ key: 'y', label: 'allow' }])).toEqual([
    '╭ pi asks to run ─────────── 2 waiting ╮',
    '│ $ make                               │',
    '│ y allow                              │',
    '╰ Build ───────────────────────────────╯',
  ]);
  expect(lines('settling')[2]).toContain('one moment…');
});

test('a narrow footer keeps help and detach', () => {
  const hints = ['tab next', 'enter zoom', '? help', 'q detach'].map((hint) => {
    const [key, label] = hint.split(' ');
    return { key, label };
  });
  const footer = <Footer size={{ columns: 32, rows: 1 }} palette={palette} hints={hints} />;
  expect(drawn(footer, 1)).toEqual([' tab next   ? help   q detach']);
});
