import { utimesSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { seconds } from './support/office.ts';
import { staffedTeam } from './support/team.ts';

async function team(options = {}) {
  const opened = await staffedTeam(options);
  const { person, project: cwd, pathOf, append, folder } = opened;
  return {
    ...opened,
    replace: (department = 'do', more = {}) =>
      person.request('change_team', { cwd, change: { change: 'replace', department, ...more } }),
    threadOf: async (id) => (await folder.department(id)).sessionId,
    /** The clock is a fake, so the file gets its time by hand. */
    async writeHandoff(agoMs = 0) {
      await append('do', 'handoff', 'The greeting is half done.');
      const time = new Date(Date.now() - agoMs);
      utimesSync(await pathOf('do', 'handoff'), time, time);
    },
  };
}

/** `do` has finished one node, and its handoff file is still the template. */
async function afterWork(options = {}) {
  const opened = await team(options);
  await opened.dispatch('one');
  await opened.report('one');
  await opened.boss.wait();
  return { ...opened, old: await opened.threadOf('do') };
}

test('a blank handoff is asked of the old seat, on its own provider, and the new seat waits for it', async () => {
  const { agents, replace, dispatch, read, threadOf, old, boss } = await afterWork();
  const { warnings, started } = await replace('do', { provider: 'bob' });
  expect(warnings).toEqual([expect.stringMatching(/is blank\. The old seat is being asked/)]);
  expect([await threadOf('do'), agents.of('ann').agent.thread]).toEqual([undefined, old]);
  expect((await dispatch('two')).node!.turn!.status).toBe('waiting');

  await agents.of('ann').end('Half done.\n## May write\n<!-- hidden');
  expect(await read('do', 'handoff')).toContain('> Half done.\n> ## May write\n> <\\!-- hidden');
  expect((await boss.wait()).updates[0]).toMatchObject({
    invocation_id: started![0]!.invocation_id,
    status: 'succeeded',
  });
  expect([await threadOf('do'), agents.of('bob').brief]).toEqual([undefined, expect.stringContaining('onboarding')]);
  await agents.of('bob').fail();
  expect(await threadOf('do')).toBe(agents.of('bob').agent.thread);
});

test('a handoff from before the last work is stale, and one that was written during it is not', async () => {
  const stale = await afterWork();
  await stale.writeHandoff(60 * seconds);
  expect((await stale.replace()).warnings).toEqual([expect.stringContaining('older than its last work')]);
  await stale.close();

  const { dispatch, writeHandoff, pass, writeReport, pathOf, replace, agents } = await team();
  await dispatch('one');
  await writeHandoff();
  await pass(5 * seconds);
  await writeReport('do', 'one');
  utimesSync(`${await pathOf('do', 'reports')}/one.md`, new Date(), new Date());
  await pass(1 * seconds);
  await agents.of('ann').end();
  expect([(await replace()).started, agents.working]).toEqual([undefined, []]);
});

test('the answer is not laid to another department that is at work', async () => {
  const { agents, replace, dispatch, read, report, node, act } = await afterWork({ inGit: true });
  await replace();
  await dispatch('two', 'research');
  await agents.of('ann').end('Half done.');
  expect((await act('staff', { department: 'do' })).started).toBeUndefined();
  await report('two', 'research');
  expect([(await node('two')).state, await read('do', 'handoff')]).toEqual([
    'ready_for_test',
    expect.stringContaining('> Half done.'),
  ]);
});

test('after a crash at any write, a finished handoff is in the file once, and the old thread is gone', async () => {
  const counts = new Set<number>();
  for (let write = 1, hasCrashed = true; hasCrashed; write++) {
    const { agents, replace, read, threadOf, crashAtWrite, boss, close } = await afterWork();
    await replace();
    const crash = crashAtWrite(write);
    await agents.of('ann').end('Half done.');
    hasCrashed = crash.hasHappened();
    crash.callOff();
    await boss.wait();
    counts.add((await read('do', 'handoff')).split('Half done.').length - 1);
    expect(await threadOf('do')).toBeUndefined();
    await close();
  }
  expect(Math.max(...counts)).toBe(1);
});

test('if the old seat cannot answer, the lead gets a line to paste, and the new seat starts', async () => {
  const { agents, replace, dispatch, notices } = await afterWork();
  await replace();
  await dispatch('two');
  await agents.of('ann').fail('The model broke.');
  expect(await notices()).toMatchObject([
    { text: expect.stringMatching(/gave no handoff[^]*The model broke/), paste: expect.stringContaining('handoff.md') },
  ]);
  expect(agents.of('ann').brief).toContain('New task: two');
});

test('a handoff that cannot be written is told, and holds nothing up', async () => {
  const { agents, replace, dispatch, notices, pathOf } = await afterWork();
  writeFileSync(await pathOf('do', 'handoff'), Buffer.from([0x23, 0x20, 0xff, 0x0a]));
  await replace();
  await agents.of('ann').end('Half done.');
  expect(await notices()).toMatchObject([{ text: expect.stringContaining('not UTF-8') }]);
  expect((await dispatch('two')).node!.turn!.status).toBe('working');
});

test('an errand that ends after the replacement does not bring the old thread back', async () => {
  const { agents, replace, act, threadOf } = await team();
  await act('staff', { department: 'do' });
  await replace();
  await agents.of('ann').end();
  expect([await threadOf('do'), agents.working]).toEqual([undefined, []]);
});

test("an auditor's handoff is never asked of a producer's thread", async () => {
  const { agents, replace, folder, old } = await afterWork();
  await folder.setSession('review', old);
  expect([(await replace('review')).started, agents.working]).toEqual([undefined, []]);
});

test.each(['en', 'zh'])('in manual mode (%s) the person gets a line for the old window', async (language) => {
  const { replace, agents, folder, writeHandoff } = await team({ session_mode: 'manual', language });
  const line = expect.stringContaining((await folder.department('do')).paths.handoff);
  expect([(await replace()).paste, agents.turns]).toMatchObject([[{ department: 'do', line }], []]);
  await writeHandoff();
  expect((await replace()).paste).toBeUndefined();
});

test.each(['dispatch', 'staff', 'ask'])("%s on another tool's session id leads to team replace", async (action) => {
  const { folder, act, dispatch, notices, replace, agents } = await team();
  await folder.setSession('do', 'window-7');
  await (action === 'dispatch' ? dispatch('one') : act(action, { department: 'do', brief: 'Which port?' }));
  expect((await notices()).at(-1)).toMatchObject({
    text: expect.stringMatching(/window-7[^]*`seatmux team replace do`/),
    next: expect.stringContaining('"replace"'),
  });
  expect((await replace()).paste).toMatchObject([{ department: 'do' }]);
  await dispatch('one');
  expect(agents.of('ann').brief).toContain('New task: one');
});

test('a node that could not start says what to do, before the replacement and after it', async () => {
  const { folder, dispatch, node, replace } = await team();
  await folder.setSession('do', 'window-7');
  await dispatch('one');
  expect((await node('one')).cause).toContain('`seatmux team replace do`');
  await replace();
  expect((await node('one')).cause).toContain('Dispatch the node again');
  expect((await dispatch('one')).node!.cause).toBeUndefined();
});

test.each(['--window', 'x'.repeat(300)])('an id that no CLI could take leads there too', async (id) => {
  const { folder, dispatch, agents } = await team();
  await folder.setSession('do', id);
  expect((await dispatch('one')).paste![0]!.cause).toContain('seatmux team replace do');
  expect(agents.processes).toEqual([]);
});

test('a thread that began outside seatmux goes on if its CLI can continue it', async () => {
  const { folder, dispatch, agents, report, notices, threadOf } = await team();
  agents.threads.add('window-7');
  await folder.setSession('do', 'window-7');
  await dispatch('one');
  await report('one');
  expect([await notices(), await threadOf('do'), agents.of('ann').agent.thread]).toEqual([[], 'window-7', 'window-7']);
});
