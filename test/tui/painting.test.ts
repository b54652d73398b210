import { expect, test } from 'vitest';
import { card, ended, numbered, prompt, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const text = (words) => ({ type: 'text', text: words });
const colour = /\x1b\[(?:\d+;)*(?:[349]\d|10\d)(?:;\d+)*m/;
const wide = '令牌刷新 👨‍👩‍👧 ❤️ 👍🏽 🇯🇵 🫠 é नमस्ते ';
const busy = {
  tasks: [card('a', { title: wide, role: wide }), card('b')],
  transcripts: {
    a: [text(wide.repeat(30)), { type: 'terminal', text: `\x1b[31m${wide.repeat(5)}` }],
    b: [text(numbered(80, 'a sentence that is long enough to wrap in a narrow pane, number'))],
  },
};

async function written(room, act) {
  const before = room.raw().length;
  await act();
  return room.raw().slice(before);
}

test('an idle room writes nothing until an age changes', async () => {
  const room = await stagedRoom({ tasks: [ended('a')] });
  expect(await written(room, () => room.pass(59_000))).toBe('');
  await room.pass(1000);
  expect(room.text()).toContain('1m');
});

test('a streamed word rewrites its own row only, in one synchronized frame', async () => {
  const room = await stagedRoom({ tasks: [card('a')], transcripts: { a: [text('first\nsecond')] } });
  const frame = await written(room, () => room.stream('a', text(' word')));
  expect(frame).toMatch(/^\x1b\[\?2026h\x1b\[\d+;\d+H\x1b\[\d+X {2}second word\x1b\[0m\x1b\[\?2026l$/);
});

test('a terminal that falls behind gets the latest frame and not those it missed', async () => {
  const room = await stagedRoom({ tasks: [card('a')] });
  const resume = room.stall();
  for (let line = 1; line <= 50; line++) await room.stream('a', text(`line ${line}\n`));
  const frames = await written(room, () => (resume(), room.pass(120)));
  expect(frames.split('\x1b[?2026h')).toHaveLength(3);
  expect(room.text()).toContain('line 50');
});

test.each([
  [60, 15],
  [80, 24],
  [200, 50],
])('after a resize to %i×%i the screen equals a fresh draw, with straight borders', async (columns, rows) => {
  const resized = await stagedRoom({ columns: 120, rows: 30, ...busy });
  await resized.resize(columns, rows);
  const fresh = await stagedRoom({ columns, rows, ...busy });
  expect(resized.text()).toBe(fresh.text());

  await fresh.publish({ opened: [prompt('p', toRun(wide))] });
  for (let row = 1; row < rows - 1; row++) {
    const lastCell = fresh.terminal.buffer.active.getLine(row).getCell(columns - 1);
    expect(lastCell.getChars(), fresh.text()).toMatch(/[╮│┤╯]/);
  }
});

test('no escape sequence in a title or a transcript reaches the terminal', async () => {
  const trick = 'a\x1b]52;c;c2VjcmV0\x07\x1b[?1049l\x1b[2Jb';
  const room = await stagedRoom({
    tasks: [
      card('a', { title: trick, provider: trick, role: trick, workspace: { id: 'w', title: trick, host: trick } }),
    ],
    transcripts: { a: [text(trick), { type: 'terminal', text: trick }, { type: 'notice', text: trick }] },
  });
  await room.publish({ opened: [{ ...prompt('p', toRun(trick)), role: trick }], settings_error: trick });
  expect(room.raw()).not.toMatch(/\x1b\]|\x07|\x1b\[\?1049l|\x1b\[2J/);
});

test('NO_COLOR removes every colour, that of PTY output too', async () => {
  expect((await stagedRoom(busy)).raw()).toMatch(colour);
  expect((await stagedRoom({ ...busy, env: { NO_COLOR: '1' } })).raw()).not.toMatch(colour);
});

test('a window that is too small gets a polite word, and the room comes back with the space', async () => {
  const room = await stagedRoom({ columns: 59, rows: 15, ...busy });
  expect(room.text()).toContain('needs 60×15');
  await room.resize(2, 1);
  await room.resize(60, 15);
  expect(room.text()).toContain('WORKING');
});
