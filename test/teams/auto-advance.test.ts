import { expect, test } from 'vitest';
import { shareSupervisor } from '../support/shared-supervisor.ts';
import { failing, newNode, passing, runnable, teamOffice } from '../support/team.ts';

shareSupervisor();

const auto = { ...newNode, auto_advance: true };

/** An office in which `reports` scripts the next turns, each as a department, a node and what it reports. */
async function autoOffice(roles) {
  const team = await teamOffice(roles);
  async function reports(...turns) {
    for (const each of turns) team.next(typeof each === 'string' ? each : team.writing(await team.filesOf(...each)));
  }
  return { ...team, reports, news: async () => (await team.boss.call('wait', { wait_seconds: 50 })).team };
}

test('a plain node takes three calls of the boss: dispatch, and a wait each for its card and its release', async () => {
  const { call, reports, news, decide, git } = await autoOffice('lead,do,review');
  await reports(['do', 'one', { files: { 'a.txt': 'x' } }], ['review', 'one', passing]);
  await call('dispatch', { ...auto, node: 'one', department: 'do' });
  expect(await news()).toMatchObject([{ kind: 'gate', state: 'next_node' }]);
  await decide('approve');
  expect(await news()).toMatchObject([{ kind: 'released' }]);
  expect(git('status', '--porcelain')).toBe('');
});

test("every audit that the marks call for follows, and only after the person's OK", async () => {
  const { call, reports, news, decide, settled } = await autoOffice('lead,dev,test,security,finance');
  await reports(['dev', 'one', runnable], ['test', 'one', passing], '[[say Verdict: pass]]');
  await reports(['security', 'one', passing], ['finance', 'one', passing]);
  await call('dispatch', { ...auto, node: 'one', department: 'dev', marks: ['runnable', 'cost'] });
  expect(await news()).toMatchObject([{ kind: 'gate', state: 'awaiting_experience' }]);
  await decide('approve');
  expect((await settled('one')).gate.card.result).toContain('test, blind review, security, finance');
});

test("a failed audit and the person's no both wait for the lead, and the rework goes on by itself again", async () => {
  const { call, reports, decide, settled } = await autoOffice('lead,do,review');
  await reports(['do', 'one', { front: { decision: 'dependency' } }]);
  await call('dispatch', { ...auto, node: 'one', department: 'do' });
  await settled('one');
  await decide('reject', '--reason', 'Do without.');
  expect(await settled('one')).toMatchObject({ state: 'rework_requested', news: [{ kind: 'rejected' }] });

  await reports(['do', 'one'], ['review', 'one', failing]);
  await call('dispatch', { node: 'one', department: 'do' });
  expect((await settled('one')).state).toBe('test_failed');
  await reports(['do', 'one'], ['review', 'one', passing]);
  await call('advance', { node: 'one' });
  expect((await settled('one')).gate.topic).toBe('release');
});

test('two nodes take turns at one auditor', async () => {
  const { call, reports, boss, writing, filesOf, settled } = await autoOffice('lead,do,research,review');
  await reports(`[[run true]] ${writing(await filesOf('do', 'one'))}`, ['research', 'two']);
  await reports(['review', 'one', passing], ['review', 'two', passing]);
  const { node, team_id } = await call('dispatch', { ...auto, node: 'one', department: 'do' });
  await call('dispatch', { ...auto, node: 'two', department: 'research' });
  const [{ prompts }] = (await boss.call('wait', { ids: [team_id] })).updates;
  const { invocation_id } = node.turn;
  await boss.call('answer_prompt', { invocation_id, prompt_id: prompts[0].prompt_id, decision: 'deny' });
  expect([(await settled('one')).state, (await settled('two')).state]).toEqual(['next_node', 'next_node']);
});

test('a step that is refused is told to the lead', async () => {
  const { call, reports, news, folder, turn } = await autoOffice('lead,do,review');
  await turn('do', 'other', {}, newNode);
  await folder.setSession('review', (await folder.department('do')).sessionId);
  await reports(['do', 'one']);
  await call('dispatch', { ...auto, node: 'one', department: 'do' });
  expect((await news()).at(-1).text).toMatch(/cannot advance automatically.*producer's conversation/);
});

test('a role file that cannot be read blocks the step, which is not left to an unchecked window', async () => {
  const { call, reports, settled, folder, write, read } = await autoOffice('lead,do,review');
  const { role } = (await folder.department('review')).paths;
  write(role, read(role).replace('May not write', 'May not wirte'));
  await reports(['do', 'one']);
  await call('dispatch', { ...auto, node: 'one', department: 'do' });
  expect(await settled('one')).toMatchObject({ state: 'blocked', cause: expect.stringContaining(`${role}, line`) });
});

test('the release card names a department whose row has left the table', async () => {
  const { call, reports, settled, folder, write, read, git } = await autoOffice('lead,do,review,security');
  write(folder.paths.table, read(folder.paths.table).replace(/^.*`security`.*\n/m, ''));
  git('commit', '-qam', 'Drop a row');
  await reports(['do', 'one'], ['review', 'one', passing]);
  await call('dispatch', { ...auto, node: 'one', department: 'do' });
  expect((await settled('one')).gate.card.risk).toMatch(/security has no row/);
});
