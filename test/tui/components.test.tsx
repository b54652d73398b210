import { stripVTControlCharacters } from 'node:util';
import { Box } from 'ink';
import { render } from 'ink-testing-library';
import { expect, test } from 'vitest';
import { paletteFor } from '../../src/render/palette.ts';
import { Footer } from '../../src/tui/components/footer.tsx';
import { Header } from '../../src/tui/components/header.tsx';
import { PromptDialog } from '../../src/tui/prompts/prompt-dialog.tsx';

const palette = paletteFor({});
const area = (width, height) => ({ left: 0, top: 0, width, height });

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
  const today = { tasks: 3, with_cost: 3, cost_usd: 0.42 };
  const counts = { needs: 12, ready: 2, working: 3, waiting: 2 };
  expect(header(60, { prompts: 0 })).toBe(' 1 Seats  2 Meetings◆');
  expect(header(100, { counts, today })).toMatch(
    /^ seatmux {2}1 Seats.*12 need you · 2 to land · 3 working · 2 waiting · \$0.42 today$/,
  );
  expect(header(48, { counts, today: { ...today, with_cost: 2 } })).toMatch(
    /^ 1 Seats {2}2◆ +12 need you · 2 to land · \$0.42\+$/,
  );
});

test('no tone is laid on the blanks between tabs, where an inverse one would draw a block', () => {
  const inverse = { ...palette, urgent: (text) => `<${text}>`, attention: (text) => text && `<${text}>` };
  const tabs = ['Seats', 'Team'].map((title, index) => ({ number: index + 1, title, isShown: !index, needsYou: true }));
  expect(drawn(<Header columns={60} palette={inverse} tabs={tabs} />, 1)).toEqual([' 1 Seats  2 Team<◆>']);
});

test('a banner is shown whole, by its first part, or not at all', () => {
  const tabs = ['Seats', 'Meetings', 'Team', 'History', 'Roster'].map((title, index) => ({
    number: index + 1,
    title,
    isShown: !index,
  }));
  const totals = { prompts: 1 };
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
  expect(header(44)).toMatch(/demo +1 needs you/);
  expect(header(60, { counts: { needs: 12, ready: 12 }, today: { tasks: 1, with_cost: 1, cost_usd: 142 } })).toMatch(
    /5 +12 need you/,
  );
});

test('the dialog offers its keys only while they are live', () => {
  const dialog = { area: area(40, 4), rows: ['$ make'], title: 'pi asks to run', taskTitle: 'Build', waiting: 2 };
  const lines = (keys) => drawn(<PromptDialog dialog={{ ...dialog, keys }} palette={palette} />, 4);
  expect(lines([{ key: 'y', label: 'allow' }])).toEqual([
    '╭ pi asks to run ────── 2 more waiting ╮',
    '│ $ make                               │',
    '│ y allow                              │',
    '╰ Build ───────────────────────────────╯',
  ]);
  expect(lines('settling')[2]).toContain('one moment…');
});

test('a narrow footer keeps help and detach', () => {
  const hints = ['tab next', 'enter zoom', '? help', 'q detach'].map((hint) => {
    const [key, label] = hint.split(' ');
    return { key, label, name: `room.${label}` };
  });
  const footer = <Footer size={{ columns: 32, rows: 1 }} palette={palette} hints={hints} />;
  expect(drawn(footer, 1)).toEqual([' tab next   ? help   q detach']);
});
