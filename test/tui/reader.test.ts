import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { office } from '../support/office.ts';
import { card, ended, noon } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const [enter, esc, up, left] = ['\r', '\x1b', '\x1b[A', '\x1b[D'];
const text = (words) => ({ type: 'text', text: words });
const filler = Array.from({ length: 60 }, (_, line) => `filler ${line}\n`).join('');
const copied = (room) => Buffer.from([...room.raw().matchAll(/\x1b\]52;c;(.*?)\x07/g)].at(-1)[1], 'base64').toString();

/** One seat, whose tasks have these transcripts. */
async function roomWith(...eventsOfTasks) {
  const transcripts = { ...eventsOfTasks };
  const tasks = eventsOfTasks.map((_, index) =>
    (index < eventsOfTasks.length - 1 ? ended : (id, _, fields) => card(id, fields))(`${index}`, 'succeeded', {
      seat_id: 'seat',
      created_at: noon + index,
    }),
  );
  const replies = { show: ({ id }) => ({ invocation: {}, transcript: transcripts[id] }) };
  const room = await stagedRoom({ columns: 60, rows: 15, tasks, transcripts, replies });
  const type = async (...reads) => {
    for (const read of reads) await room.press(read);
    await room.pass(120);
  };
  return { ...room, type, replies };
}

function inverse({ terminal }) {
  const rows = Array.from({ length: terminal.rows - 2 }, (_, row) => terminal.buffer.active.getLine(row + 1));
  const cellsOf = (line) => Array.from({ length: terminal.cols }, (_, column) => line.getCell(column));
  const marked = rows.map((line) => cellsOf(line).map((cell) => (cell.isInverse() ? cell.getChars() : '')));
  return marked.map((row) => row.join('').trim()).filter(Boolean);
}

test("a search counts matches in all the seat's tasks, in any letter case, and stands still while the seat streams", async () => {
  const room = await roomWith([text(`the first **Stale** token\n${filler}`)], [text(`a STALE token\n${filler}`)]);
  await room.type(enter, '/', 'stale token', enter);
  expect(room.text()).toContain('2/2');
  expect(inverse(room)).toEqual(['STALE token']);

  await room.type(left);
  expect(room.text()).toContain('1/2');
  expect(inverse(room)).toEqual(['Stale token']);
  await room.publish({ tasks: [card('2', { seat_id: 'seat', created_at: noon + 2 })] });
  expect(inverse(room)).toEqual(['Stale token']);
  await room.resize(80, 24);
  expect(room.text()).toContain('1/2');

  await room.type('/', 'a.*(', enter);
  expect(room.text()).toContain('no match');
  await room.type(esc);
  expect(room.text()).not.toContain('scrollback');
});

test('the scrollback has the tasks of the thread that the room has no card for, as far as they are still stored', async () => {
  const room = await roomWith([text('the last needle')]);
  await room.publish({ tasks: [card('0', { seat_id: 'seat', earlier: ['pruned', 'old'] })] });
  room.replies.show = async ({ id }) => {
    if (id === 'pruned') throw new Refusal('not_found', 'It is gone.', { next: '' });
    return { invocation: {}, transcript: [{ type: 'brief', text: id }, text(`needle of ${id}`)] };
  };
  await room.type('[');
  expect(room.text()).toMatch(/scrollback[^]*earlier output is not shown[^]*needle of old[^]*needle of 0/);
});

test('a search comes to the same match however fast it is typed, and a typing error does not move it', async () => {
  const room = await roomWith([text(`a needle\n\nthe NEEDLE\n${filler}`)], [text('Done.')]);
  await room.type(enter);
  for (const keys of [['needle'], [...'needle'], [...'a\x7fneedle']]) {
    await room.type('/');
    for (const key of keys) await room.type(key);
    expect(room.text(), keys.join()).toContain('2/2');
    await room.type(enter);
    await room.type(esc);
  }
});

test('a search finds Chinese that is wrapped, tool calls and PTY output', async () => {
  const room = await roomWith([
    { type: 'terminal', text: '\x1b[31m刷新\x1b[0m失败\r\n' },
    { type: 'tool_started', id: '1', name: 'Bash', summary: 'grep 刷新' },
    text(`${filler}${'令'.repeat(26)}刷新`),
  ]);
  await room.type(enter, '/', '刷新', enter);
  expect(room.text()).toContain('3/3');
  expect(inverse(room)).toEqual(['刷', '新']);
});

test('copy mode copies rows without gutters, and a wrapped line as one', async () => {
  const command = `npm test -- ${'--flag '.repeat(12)}login`;
  const room = await roomWith([
    { type: 'tool_started', id: '1', name: 'Bash', summary: 'ls' },
    text(`\`\`\`sh\n${command}\x1b[201~\n  indented\n`),
  ]);
  await room.type('[', up, enter);
  expect(copied(room)).toBe('login');

  await room.type('[', ' ', up, up, up);
  expect(inverse(room)).toHaveLength(4);
  await room.type(enter);
  expect(copied(room)).toBe(`${command}\n  indented`);
  expect(room.text()).toContain('Copied 2 lines.');

  await room.type('[', 'g', enter);
  expect(copied(room)).toBe('Bash ls');
});

test('search and copy mode open where the zoomed pane is scrolled to', async () => {
  const room = await roomWith([text('An earlier task.')], [text(filler)]);
  await room.type(enter, '\x1b[5~', '\x1b[5~');
  const fillers = () => room.text().match(/filler \d+/g);
  const before = fillers();
  expect(before).not.toContain('filler 59');
  await room.type('[');
  expect(room.text()).toContain('copy mode');
  // Copy mode has no tabs and no input line, so it shows more rows.
  expect(fillers().slice(0, before.length)).toEqual(before);
});

test('a seat with no answer says so, and a scrollback that cannot be read says why', async () => {
  const room = await roomWith([]);
  await room.type('Y');
  expect(room.text()).toContain('There is no answer to copy yet.');
  room.replies.show = () => Promise.reject(new Refusal('not_found', 'It is gone.', { next: 'Look again.' }));
  await room.type('[');
  expect(room.text()).toContain('It is gone.');
  expect(room.text()).not.toContain('scrollback');
});

test('the person copies an answer as written, and finds what the seat said in an earlier task', async () => {
  const { boss, room: openRoom } = await office();
  const { session_id } = await boss.run('[[say needle]] [[stream 80 0]]');
  const answer = '# Done\n\n- **two** causes';
  await boss.run(`[[say ${answer}]]`, { session_id });
  const room = openRoom();
  await room.shows('• two causes');
  room.press('Y');
  await room.shows('Copied 3 lines.');
  expect(copied(room)).toBe(answer);

  room.press(enter);
  await room.shows('/ search');
  room.press('/');
  await room.shows('scrollback');
  room.press('NEEDLE');
  await room.shows('2/2');
  expect(room.text()).toContain('[[say needle]]');
});
