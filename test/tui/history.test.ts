import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { card, ended, numbered, prompt, toRun } from './cards.ts';
import { stagedRoom } from './staged-room.ts';

const preview = ({ id }) => ({ invocation: { output: `Answer of ${id}` }, prompt: 'Do it.', decisions: [] });

test('the person searches history, reads from the match, exports, and goes to the seat', async () => {
  const { boss, room: openRoom, project } = await office();
  const task = await boss.start(`[[run /bin/echo hi]] [[say ${numbered(60)}\n缓存失效 password=hunter22]]`, {
    title: 'Old one',
  });
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, decision: 'allow' });
  await boss.result(task);
  const members = membersNamed('ann', 'bob');
  const instructions = { ann: '[[say Otters.]]' };
  await holdRound(boss, { title: 'Animals', cwd: project, members, prompt: 'Which?', seats: ['ann'], instructions });
  const room = openRoom({ columns: 130 });
  await room.shows('Old one');

  room.press('4');
  await room.shows(/meeting +Animals[^]*Old one/);
  room.press('j');
  await room.shows(/Round 1 · ann.*\n.*Otters\./);
  room.press('/');
  await room.shows('enter keep');
  room.press('缓存');
  await room.shows(/1\/1[^]*brief +缓存失效 password=\[masked\][^]*allowed by the boss ×1/);
  room.press('\r');
  await room.shows('enter read');
  room.press('\r');
  await room.shows(/line 60.*\n.*缓存失效[^]*1\/2/);
  room.press('\x1b');
  await room.shows('e export');

  const file = join(project, 'out.md');
  writeFileSync(file, 'mine');
  room.press('e');
  await room.shows('Export: Old one');
  room.press('out.md\r');
  await room.shows('out.md exists already');
  expect(readFileSync(file, 'utf8')).toBe('mine');
  room.press('\t\t\t \r');
  await room.shows('Exported to');
  expect(readFileSync(file, 'utf8')).toMatch(/^# Old one\n[^]*password=\[masked\]/);
  expect(readFileSync(file, 'utf8')).not.toContain('hunter22');
  room.press('o');
  await room.shows(/▸✓ scripted Old one/);
});

test('history is paged in as the person scrolls, and a new task does not move them', async () => {
  const all = Array.from({ length: 120 }, (_, index) => ended(`t${120 - index}`));
  function search({ before = Infinity, limit }) {
    const older = all.slice(Math.max(0, all.length - before + 1));
    return { hits: older.slice(0, limit), next: older.length > limit ? older.length - limit + 1 : undefined };
  }
  const room = await stagedRoom({ replies: { search, preview } });
  expect(room.requests).toEqual([]);
  await room.press('4');
  expect(room.text()).toMatch(/1\/50\+[^]*Answer of t120/);
  await room.press('G');
  await room.press('G');
  expect(room.text()).toMatch(/100\/120 [^]*▸✓ codex +Task t21 /);

  all.unshift(ended('t121'));
  await room.publish({ tasks: [all[0]] });
  expect(room.text()).toMatch(/101\/121 [^]*▸✓ codex +Task t21 [^]*Answer of t21/);
  const asked = room.requests.length;
  await room.pass(120_000);
  expect(room.requests).toHaveLength(asked);
});

test('a slow search is followed by the latest one only, and a refusal is shown until the query changes', async () => {
  let release;
  const slow = new Promise((resolve) => (release = resolve));
  async function search({ query }) {
    if (query === 'a') await slow;
    if (query === 'abcd') throw new Refusal('invalid_argument', 'Too long.', { next: 'Shorten it.' });
    return { hits: query === 'abc' ? [] : [ended('one')] };
  }
  const room = await stagedRoom({ columns: 60, rows: 15, replies: { search, preview } });
  for (const key of '4/abc') await room.press(key);
  release();
  await room.pass(200);
  expect(room.requests.flatMap(([, { query }]) => query ?? [])).toEqual(['', 'a', 'abc']);
  expect(room.text()).toContain('Nothing in history contains');
  await room.press('d');
  expect(room.text()).toContain('△ Too long. Shorten it.');
  await room.press('\x03');
  expect(room.text()).toContain('Task one');
});

test('the wheel and a click select, a second click reads, and a task that asks says so', async () => {
  const tasks = [card('a'), ended('b'), ended('c')];
  const show = () => ({ invocation: { output: 'All of it.' }, transcript: [] });
  const room = await stagedRoom({ tasks, replies: { search: () => ({ hits: tasks }), preview, show } });
  await room.publish({ opened: [prompt('p', toRun('ls'))] });
  await room.click('History');
  expect(room.text()).toMatch(/▸\? codex +Task a[^]*\? asking/);
  await room.wheel('Task c');
  expect(room.text()).toContain('Answer of b');
  await room.click('Task c');
  expect(room.text()).toContain('Answer of c');
  await room.click('▸✓');
  expect(room.text()).toContain('All of it.');
});
