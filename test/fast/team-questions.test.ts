import { writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { refusal } from './support/office.ts';
import { staffedTeam } from './support/team.ts';

const question = '## [task] The port\n\n- From: do\n- Question: Which port is free?';
const handleIn = ({ next }) => /question-\w+/.exec(next)![0];

/** `do` works on a node, and puts `entry` in the inbox of `to`. */
async function afterAsking(to, entry = question, options = {}) {
  const team = await staffedTeam(options);
  await team.dispatch('one');
  await team.append(to, 'inbox', entry);
  await team.report('one');
  return team;
}

test("a question in another department's inbox is told to the lead once, and starts nothing", async () => {
  const { agents, notices, dispatch, report, crash } = await afterAsking('research');
  expect(await notices()).toMatchObject([
    { department: 'do', text: 'do asks research: Which port is free?', next: expect.stringContaining('action "ask"') },
  ]);
  expect(agents.turns).toHaveLength(1);
  await crash();
  await dispatch('two');
  await report('two');
  expect(await notices()).toEqual([]);
});

test.each([
  ['its id', (notice) => ({ node: handleIn(notice) })],
  ['its text', () => ({ department: 'research', from: 'do', brief: 'Which port is free?' })],
  ['the text of the news', ({ text }) => ({ department: 'research', brief: text })],
])('asked by %s, it is answered and closed with no second copy', async (_, argumentsFor) => {
  const { agents, notices, act, read, folder } = await afterAsking('research');
  await act('ask', argumentsFor((await notices())[0]));
  await agents.of('cat').end('Port eighty');
  expect(await folder.inbox('research')).toMatchObject([{ title: 'The port', isDone: true }]);
  expect(await read('do', 'inbox')).toContain('Port eighty');
  expect(await notices()).toEqual([]);
});

test('a question that was answered cannot be asked again by its id', async () => {
  const { agents, notices, act } = await afterAsking('research');
  const node = handleIn((await notices())[0]);
  await act('ask', { node });
  await agents.of('cat').end('Port eighty');
  expect(await refusal(act('ask', { node }))).toBe('not_found');
});

test('the lead answers a question in its own inbox', async () => {
  const { agents, notices, act, read, folder } = await afterAsking('lead');
  const [notice] = await notices();
  expect(notice.text).toBe('do asks lead: Which port is free?');
  expect(await refusal(act('ask', { node: handleIn(notice) }))).toBe('invalid_argument');
  await act('ask', { node: handleIn(notice), brief: 'Port eighty' });
  expect(await read('do', 'inbox')).toContain('Port eighty');
  expect([(await folder.inbox('lead'))[0].isDone, agents.turns.length]).toEqual([true, 1]);
});

test.each([
  ['## [urgent] Which port?\n\n- **From:** Production\n- Node: one', 'do asks research: Which port?'],
  ['## [待办] 端口\n\n- 来自：执行部\n- 问题：\n  > 用哪个\n  > 端口？', 'do asks research: 用哪个\n端口？'],
  ['## [待办] 来自:执行部 · 2026-03-02 · 节点:导出\n- 任务详情:用哪个端口？', 'do asks research: 用哪个端口？'],
  ['## [task] The port\n\nWhich is free?', 'after the turn of do, asks research: The port\nWhich is free?'],
])('a question is found in any form: %s', async (entry, text) => {
  const { notices } = await afterAsking('research', entry);
  expect(await notices()).toMatchObject([{ text: expect.stringContaining(text) }]);
});

test('a question that names a node stays open when that node is dispatched to its department', async () => {
  const { notices, dispatch, folder } = await afterAsking('review', `${question}\n- Node: one`);
  expect(await notices()).toHaveLength(1);
  await dispatch('one', 'review');
  expect((await folder.inbox('review')).map(({ isDone }) => isDone)).toEqual([false, false]);
});

test('what seatmux or the lead wrote is not news, and asking a busy department twice leaves one copy', async () => {
  const { agents, notices, act, dispatch, report, append, folder, person, project: cwd } = await staffedTeam();
  await person.request('change_team', { cwd, change: { change: 'retire', department: 'research', into: 'do' } });
  await append('review', 'inbox', '## [task] Read the spec\n\n- From: lead');
  await dispatch('one');
  for (let times = 0; times < 2; times++) await act('ask', { department: 'do', from: 'review', brief: 'Which port?' });
  await act('staff', { department: 'review' });
  // With no report, the assignment goes back.
  await agents.of('ann').end();
  await agents.of('bob').end();
  await report('one');
  expect(await notices()).toEqual([]);
  expect((await folder.inbox('do')).filter(({ title }) => title === 'Which port?')).toHaveLength(1);
});

test('in manual mode the lead hears of a question when it advances a node', async () => {
  const { notices, act, dispatch, append, writeReport } = await staffedTeam({ session_mode: 'manual' });
  await dispatch('one');
  await notices();
  await append('research', 'inbox', question);
  await writeReport('do', 'one');
  await act('advance', { node: 'one' });
  const [notice] = await notices();
  expect((await act('ask', { node: handleIn(notice) })).paste).toMatchObject([{ department: 'research' }]);
});

test('an inbox that cannot be read is named once, and the report is taken all the same', async () => {
  const { notices, dispatch, report, node, pathOf } = await staffedTeam();
  writeFileSync(await pathOf('research', 'inbox'), Buffer.from([0x23, 0x20, 0xff, 0xfe, 0x0a]));
  for (const name of ['one', 'two']) {
    await dispatch(name);
    await report(name);
    expect((await node(name)).state).toBe('ready_for_test');
  }
  expect(await notices()).toMatchObject([{ text: expect.stringContaining('research/inbox.md, line 1') }]);
});

test('a flood of questions makes a few pieces of news, and the rest are counted', async () => {
  const flood = Array.from({ length: 3000 }, (_, index) => `${question} ${index} ${'x'.repeat(index ? 0 : 9000)}`);
  const { notices, dispatch, report } = await afterAsking('research', flood.join('\n\n'));
  const told = await notices();
  expect([told.length, told.at(-1)!.text]).toEqual([6, expect.stringMatching(/more questions .* research/)]);
  await dispatch('two');
  await report('two');
  expect(await notices()).toEqual([]);
});

test('a lead with another role id gets the reports, and asks questions', async () => {
  const team = await staffedTeam({ inGit: true });
  await team.folder.setCells('lead', { department: 'Chief' });
  await team.folder.setCells('lead', { id: 'chief' });
  await team.dispatch('one');
  await team.report('one');
  expect(await team.read('chief', 'inbox')).toContain('one.md');
  await team.act('ask', { department: 'research', brief: 'Which port is free?' });
  expect(await team.read('research', 'inbox')).toContain('From: chief');
});
