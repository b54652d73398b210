import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { briefsOf } from '../support/meeting.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { newNode, passing, teamOffice } from '../support/team.ts';

shareSupervisor();

const unchanged = '[[say It stands.]]';
const nested = { ...passing, Findings: ['P3 A long line\n  - P1 It loses rows'] };

test('the wake-up spells out the fields, and seatmux writes the log', async () => {
  const { turn, folder, home, read } = await teamOffice();
  await turn('do', 'one', {}, newNode);
  await turn('review', 'one', passing);
  const { sessionId, paths } = await folder.department('review');
  expect(briefsOf(home, sessionId)[0]).toMatch(
    /status: done.*status: blocked.*verdict: pass.*verdict: fail.*decision: none/,
  );
  expect(read(paths.log)).toContain(`one: review on one (${paths.reports}/`);
});

test('a pass beside an open P1 goes back with the question, and then to the person, who can overrule it', async () => {
  const { turn, call, refused, decide, folder, read } = await teamOffice();
  await turn('do', 'one', {}, newNode);
  const { state, gate, news } = await turn('review', 'one', nested, {}, unchanged);
  expect(read((await folder.department('review')).paths.inbox)).toContain('"P1 It loses rows" Is this still so?');
  expect([state, news.map(({ kind }) => kind)]).toEqual(['blocked', ['gate']]);
  expect(gate).toMatchObject({ topic: 'doubt', card: { risk: expect.stringContaining('P1 It loses rows') } });
  expect((await refused('advance', { node: 'one' })).code).toBe('user_approval_required');
  expect((await refused('dispatch', { node: 'one', department: 'review' })).code).toBe('user_approval_required');

  await decide('approve', 'one');
  expect((await call('advance', { node: 'one' })).gate.card.risk).toMatch(/P1 It loses rows[^]*You accepted/);
});

test("a report that the person rejects goes to rework, and the next assignment gets the person's words", async () => {
  const { turn, call, decide, folder, read } = await teamOffice();
  const { gate } = await turn('do', 'one', { front: { status: 'partial' } }, newNode, unchanged);
  expect(gate.card.risk).toContain('status: partial');
  await decide('reject', '--reason', 'Finish it.');
  expect((await call('board', { node: 'one' })).node.state).toBe('rework_requested');
  expect((await turn('do', 'one')).state).toBe('ready_for_test');
  expect(read((await folder.department('do')).paths.inbox)).toContain('Finish it.');
});

test('the person vouches only for the report that the card was made from', async () => {
  const { turn, call, decide, read, write } = await teamOffice();
  const { gate } = await turn('do', 'one', { front: { status: 'partial' } }, newNode, unchanged);
  write(gate.card.report, read(gate.card.report).replace('Ran it', 'The build fails'));
  await decide('approve', 'one');
  expect((await call('board', { node: 'one' })).gate.card.risk).toContain('The build fails');
});

test('a line that the seat deletes when it is asked is still on the release card', async () => {
  const { turn, call, filesOf, writing } = await teamOffice();
  await turn('do', 'one', {}, newNode);
  const clean = writing(await filesOf('review', 'one', passing));
  expect((await turn('review', 'one', nested, {}, clean)).state).toBe('test_passed');
  expect((await call('advance', { node: 'one' })).gate.card.risk).toContain('review was asked about: P1 It loses rows');
});

test('a report that says done is in doubt when its answer ends with "not done"', async () => {
  const { call, next, writing, filesOf, settled } = await teamOffice();
  const closing = '[[say Status: not done]]';
  next(writing(await filesOf('do', 'one')) + closing, closing);
  await call('dispatch', { ...newNode, node: 'one', department: 'do' });
  expect((await settled('one')).gate.card.risk).toContain('not done');
});

test.for([
  ['I could not review this.\nStatus: not done', 'not done'],
  ['**Finding 2 (P0):** It loses rows.\nVerdict: pass', 'Finding 2 (P0)'],
])('a blind review that says %j is asked again on its own thread, and never passes', async ([answer, shown]) => {
  ownSupervisor();
  const { turn, boss, home } = await teamOffice();
  await turn('do', 'one', {}, { ...newNode, marks: ['high_risk'] });
  const { gate } = await turn('review', 'one', passing, {}, `[[say ${answer}]]`, `[[say ${answer}]]`);
  expect(gate).toMatchObject({ topic: 'doubt', card: { risk: expect.stringContaining(shown) } });
  const [second, first] = (await boss.call('list')).invocations;
  expect(second).toMatchObject({ session_id: first.session_id, read_only: expect.any(String) });
  expect(briefsOf(home, first.session_id)[1]).toContain(shown);
});

test('any decision but none opens a gate with its words, even on a blocked node', async () => {
  const { turn } = await teamOffice();
  const asked = (node, front) => turn('do', node, { front }, newNode);
  expect((await asked('one', { decision: 'new dependency (papaparse)' })).gate).toMatchObject({
    topic: 'dependency',
    card: { judge: expect.stringContaining('papaparse') },
  });
  expect(await asked('two', { status: 'blocked', decision: 'Which of the two names?' })).toMatchObject({
    state: 'blocked',
    gate: { topic: 'question' },
  });
});

test('the log line of one department is no write of another that is at work', async () => {
  const { turn, call, next, decide, boss, writing, filesOf, settled } = await teamOffice('lead,do,research,review');
  await turn('do', 'one', { front: { status: 'partial' } }, newNode, unchanged);
  next(`[[run true]] ${writing(await filesOf('research', 'two'))}`);
  const { node, team_id } = await call('dispatch', { ...newNode, node: 'two', department: 'research' });
  const [{ prompts }] = (await boss.call('wait', { ids: [team_id] })).updates;
  await decide('approve', 'one');
  const { invocation_id } = node.turn;
  await boss.call('answer_prompt', { invocation_id, prompt_id: prompts[0].prompt_id, decision: 'deny' });
  expect((await settled('two')).state).toBe('ready_for_test');
});

test("in manual mode git says which files are a node's, and Outputs choose only when windows overlap", async () => {
  const { call, write, filesOf, git, project, decide } = await teamOffice('lead,do,research,review', {
    session_mode: 'manual',
  });
  const dispatch = (node, department) => call('dispatch', { ...newNode, node, department });
  async function report(node, department, values) {
    for (const [path, text] of Object.entries(await filesOf(department, node, values))) write(path, text);
    await call('advance', { node });
  }
  async function release(node) {
    await dispatch(node, 'review');
    await report(node, 'review', passing);
    await call('advance', { node });
    await decide('approve', node);
    return git('show', '--format=', '--name-only')
      .split('\n')
      .filter((path) => !path.startsWith('docs/'));
  }
  await dispatch('one', 'do');
  rmSync(join(project, 'README.md'));
  await report('one', 'do', { files: { 'a.txt': 'x', 'b.txt': 'x' }, Outputs: 'I wrote a.txt and more.' });
  expect(await release('one')).toEqual(['README.md', 'a.txt', 'b.txt']);

  await dispatch('two', 'do');
  await dispatch('three', 'research');
  write('research/c.md', 'x');
  await report('two', 'do', { files: { 'd.txt': 'x' } });
  await report('three', 'research', { Outputs: 'research/' });
  expect(await release('two')).toEqual(['d.txt']);
});

test('a decision is still put to the person when the corrected report has dropped it', async () => {
  const { turn, writing, filesOf } = await teamOffice();
  const corrected = writing(await filesOf('do', 'one'));
  const first = { front: { decision: 'May I add papaparse?' }, Verification: null };
  expect((await turn('do', 'one', first, newNode, corrected)).gate.card.judge).toMatch(/add papaparse\?$/);
});

test("after the person's no to a report's decision, or to an audit in doubt, only new work goes on", async () => {
  const { turn, decide, refused } = await teamOffice();
  const expectOnlyRework = async () => {
    await decide('reject', '--reason', 'No.');
    for (const [action, more] of [['advance'], ['dispatch', { department: 'review' }]])
      expect((await refused(action, { node: 'one', ...more })).next).toContain('Dispatch the rework');
  };
  await turn('do', 'one', { front: { decision: 'dependency' } }, newNode);
  await expectOnlyRework();
  await turn('do', 'one');
  await turn('review', 'one', nested, {}, unchanged);
  await expectOnlyRework();
});

test("the release card has the person's no to the lead's own question, and an interface that was not tested", async () => {
  const { turn, decide, call } = await teamOffice();
  await turn('do', 'one', {}, newNode);
  await call('advance', { node: 'one', gate: 'scope', brief: 'Drop the avatar?' });
  await decide('reject', '--reason', 'Keep the avatar.');
  await turn('review', 'one', { ...passing, 'Layers verified': ['引擎层：已测', '界面层：未测'] });
  expect((await call('advance', { node: 'one' })).gate.card.risk).toMatch(/Keep the avatar[^]*界面层：未测/);
});
