import { expect, test } from 'vitest';
import { commit } from '../git/worktree-pair.ts';
import { holdRound, seatIn } from '../support/meeting.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { landingOffice } from './landing-office.ts';

shareSupervisor();

const log = 'git log --format=%s main';

test('with attempts, the seat gets the conflict and then the failed check, as material', async () => {
  ownSupervisor();
  const cues = [
    { when: 'have conflicts: README.md', play: '[[run grep -c "^<<<<<<<" README.md && echo both >README.md]]' },
    { when: 'needs fixed', play: '[[run touch fixed]] [[history]]' },
    { when: 'Edit it', play: '[[run echo ours >README.md]]' },
  ];
  const { boss, sh, land, json } = await landingOffice({ cues });
  const task = await boss.run('Edit it', { worktree: true });
  await sh(commit('README.md', 'theirs'));
  const result = await land(task, { attempts: 3, check: 'test -f fixed || { echo needs fixed; false; }' });
  expect(result).toMatchObject({ outcome: 'passed', warnings: [expect.stringContaining('attempt 3 of 3')] });
  expect(await sh(`cat README.md; ${log}`)).toBe('both\nEdit it\nREADME.md\nStart');
  const fix = (await boss.call('list')).invocations.find(({ session_id }) => session_id);
  expect((await json('show', fix.invocation_id)).output).toMatch(
    /<report-\w+>\nThe check failed[^]*needs fixed\n<\/report-/,
  );
  expect((await boss.call('wait')).reason).toBe('nothing_pending');
});

test.each([
  ['does nothing', '[[say No.]]', /unresolved conflicts/],
  ['adds the markers', '[[run git add -A]]', /unresolved conflicts/],
  ['fails', '[[fail 500]]', /conflicts with main/],
])('when the seat %s, the attempts end and no marker lands', async (_, play, message) => {
  const cues = [
    { when: 'did not land', play },
    { when: 'Edit it', play: '[[run echo ours >README.md]]' },
  ];
  const { boss, sh, land } = await landingOffice({ cues });
  const task = await boss.run('Edit it', { worktree: true });
  await sh(commit('README.md', 'theirs'));
  expect((await land(task, { attempts: 2 })).error).toEqual({
    code: 'merge_conflict',
    message: expect.stringMatching(message),
  });
  expect(await sh('cat README.md')).toBe('theirs');
});

test("a seat's prompt during a fix reaches the wait on the landing, and a cancel ends both", async () => {
  ownSupervisor();
  const cues = [
    { when: 'did not land', play: '[[ask How?]]' },
    { when: 'Edit it', play: '[[run touch a]]' },
  ];
  const { boss, act } = await landingOffice({ cues });
  const started = await act(await boss.run('Edit it', { worktree: true }), 'land', { attempts: 2, check: 'false' });
  expect((await boss.prompt(started)).questions).toMatchObject([{ question: 'How?' }]);
  expect((await boss.call('cancel', { id: started.invocation_id })).invocation).toMatchObject({
    status: 'cancelled',
    cancelled_by: 'boss',
  });
  expect((await boss.call('list')).invocations.map(({ status }) => status)).toEqual([
    'cancelled',
    'failed',
    'succeeded',
  ]);
});

test('ten worktrees that each pass alone, two of which break each other, land as nine', async () => {
  const cues = [
    { when: 'did not land', play: '[[say I cannot fix that.]]' },
    ...Array.from({ length: 10 }, (_, n) => ({
      when: `Task ${n}.`,
      play: `[[run echo port ${n === 7 ? 2 : n} >service-${n}]]`,
    })),
  ];
  const { boss, sh, act, listed, setProject } = await landingOffice({ cues });
  const check = 'sort service-* | uniq -d | { ! grep .; }';
  setProject({ check });
  const tasks = [];
  for (let n = 0; n < 10; n++) tasks.push(await boss.run(`Task ${n}.`, { worktree: true, check }));
  expect(tasks.map(({ outcome }) => outcome)).toEqual(Array(10).fill('passed'));

  const landings = [];
  for (const task of tasks) landings.push(await act(task, 'land', { attempts: 2 }));
  const results = [];
  for (const landing of landings) results.push(await boss.result(landing));
  expect(results.map(({ landed }) => landed !== undefined)).toEqual(tasks.map((_, n) => n !== 7));
  expect(results[7].error).toEqual({ code: 'check_failed', message: expect.stringContaining('port 2') });
  expect(await sh(`${log} | wc -l; ${check}`)).toMatch(/^ *10$/);
  const [left] = (await listed()).filter(({ state }) => state === 'unmerged');
  expect((await boss.result(left)).output).toBe('I cannot fix that.');
});

test("a meeting member's work lands, the meeting goes on there, and the member is sent no fix", async () => {
  const { boss, sh, project, land } = await landingOffice();
  const members = [
    { id: 'a', provider: 'scripted', access: 'write', worktree: true },
    { id: 'b', provider: 'scripted' },
  ];
  const first = await holdRound(boss, { members, cwd: project, seats: ['a'], prompt: '[[write mine A]]' });
  expect(await land(seatIn(first, 'a'), { attempts: 2, check: 'false' })).toMatchObject({
    error: { code: 'check_failed' },
    warnings: [expect.stringContaining('is a meeting member')],
  });
  await sh(commit('theirs'));
  await land(seatIn(first, 'a'));
  const second = await holdRound(boss, {
    group_id: first.group_id,
    seats: ['a'],
    prompt: '[[read theirs]] [[result]]',
  });
  expect([await sh('cat mine'), second.answers.a.trim()]).toEqual(['A', 'x']);
});

test.each(['claude', 'codex'])('%s is sent a failed check on its own thread, and its fix lands', async (provider) => {
  ownSupervisor();
  const { boss, sh, project, land, setProject } = await landingOffice();
  // The scripted model obeys a directive wherever it stands in a brief.
  setProject({ check: 'test -f fixed.txt || { echo "[[write fixed.txt x]]"; false; }' });
  const task = await boss.run('[[write a.txt x]]', { provider, cwd: project, worktree: true });
  await sh(commit('theirs'));
  expect(await land(task, { attempts: 2 })).toMatchObject({ outcome: 'passed', files_changed: ['a.txt', 'fixed.txt'] });
  const sessions = (await boss.call('list')).invocations.flatMap(({ session_id }) => session_id ?? []);
  expect(sessions).toEqual([task.session_id, task.session_id]);
});
