import { execFileSync } from 'node:child_process';
import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { FakeMachine } from './support/machine.ts';
import { minutes, office, seconds } from './support/office.ts';
import { watching } from './support/watcher.ts';

const sweep = 3 * seconds;

/** A seat has ended with two new lines in `a.txt`, and a room is open. */
async function worked(more = {}) {
  const opened = await office({ tier: 'full' });
  const { boss, person, agents, project, env } = opened;
  opened.useGit();
  const started = await boss.start('Write it', { worktree: true, ...more });
  const turn = agents.turn('Write it');
  turn.write('a.txt', 'one\ntwo\n');
  await turn.end();
  const task = await boss.look(started);
  const room = await watching(person);
  const shell = (cwd: string) => (line: string) => execFileSync('/bin/sh', ['-ec', line], { cwd, env, stdio: 'pipe' });
  const act = (action, more = {}) => boss.request('worktree', { action, invocation_id: task.invocation_id, ...more });
  const [inProject, inWorktree] = [shell(project), shell(turn.cwd)];
  return { ...opened, task, room, act, inProject, inWorktree, work: () => room.card(task).work };
}

const twoLines = { base_branch: 'main', lines_added: 2, lines_removed: 0 };
const commit = 'git add -A && git commit -qm Change';

function gitRuns(): () => number {
  const run = vi.spyOn(FakeMachine.prototype, 'run');
  onTestFinished(() => run.mockRestore());
  return () => run.mock.calls.length;
}

test.for([{}, { keep_going: true }])(
  'the snapshot does not wait for git, and a second room has the answer at once: %o',
  async (more) => {
    const { task, room, work, person, pass } = await worked(more);
    expect(room.cards().find(({ invocation_id }) => invocation_id === task.invocation_id)!.work).toBeUndefined();
    expect(work()).toEqual({ state: 'unmerged', ...twoLines });
    const runs = gitRuns();
    const [snapshot] = (await watching(person)).updates();
    expect(snapshot!.tasks.find(({ invocation_id }) => invocation_id === task.invocation_id)!.work).toEqual(work());
    await pass(10 * sweep);
    expect(runs()).toBe(0);
  },
);

test('git is not asked while only scripts watch', async () => {
  const { boss, script, useGit, pass } = await office({ tier: 'full' });
  useGit();
  await boss.run('Write it', { worktree: true });
  const runs = gitRuns();
  await watching(script);
  await pass(sweep);
  expect(runs()).toBe(0);
});

test("the person's own commit is noticed, and so is its undoing", async () => {
  const { work, inProject, pass } = await worked();
  inProject(`echo other >a.txt && ${commit}`);
  await pass(sweep);
  expect(work()).toEqual({ state: 'conflict', ...twoLines });
  inProject('git reset -q --hard HEAD^ && git pack-refs --all');
  await pass(sweep);
  expect(work()).toEqual({ state: 'unmerged', ...twoLines });
});

test.for(['land', 'merge'])('work has landed after the action %s, also for the next supervisor', async (action) => {
  const { task, work, act, inProject, person, crash } = await worked();
  inProject(`echo other >b.txt && ${commit}`);
  await act(action);
  expect(work()).toEqual({ state: 'landed', ...twoLines });
  await crash();
  expect((await watching(person)).card(task).work).toEqual({ state: 'landed', ...twoLines });
});

test("a pipeline's head has landed, and never looks as if it had to", async () => {
  const { boss, person, agents, useGit } = await office({ tier: 'full' });
  useGit();
  const room = await watching(person);
  const head = await boss.start('Write it', { worktree: true, land: true });
  agents.turn('Write it').write('a.txt', 'one\ntwo\n');
  await agents.turn('Write it').end();
  expect(room.card(head).work).toEqual({ state: 'landed', ...twoLines });
  expect(room.cards().map(({ work }) => work?.state)).not.toContain('unmerged');
});

test.for([
  ['a merge', commit, 'git merge -q --no-ff -m Merge $branch'],
  ['a squash', commit, `git merge -q --squash $branch && ${commit}`],
  ['a copy of its files', 'true', `cp $path/a.txt . && ${commit}`],
])('work has landed after %s by hand, though no supervisor saw it', async ([, there, here]) => {
  const { task, inProject, inWorktree, person, crash } = await worked();
  inWorktree(there!);
  inProject(`echo other >b.txt && ${commit}; branch=${task.worktree!.branch} path=${task.worktree!.path}; ${here}`);
  await crash();
  expect((await watching(person)).card(task).work).toEqual({ state: 'landed', ...twoLines });
});

test('a revert that was merged by hand has landed', async () => {
  const { boss, person, agents, project, env, useGit } = await office({ tier: 'full' });
  useGit();
  const shell = (cwd: string, line: string) => execFileSync('/bin/sh', ['-ec', line], { cwd, env, stdio: 'pipe' });
  shell(project, `echo one >a.txt && ${commit}`);
  const started = await boss.start('Undo it', { worktree: true });
  shell(agents.turn('Undo it').cwd, 'git revert --no-edit HEAD');
  await agents.turn('Undo it').end();
  const task = await boss.look(started);
  shell(project, `git merge -q ${task.worktree!.branch}`);
  expect((await watching(person)).card(task).work).toMatchObject({ state: 'landed', lines_removed: 1 });
});

test('work that was undone has not landed, even after an update', async () => {
  const { work, act, inProject, inWorktree, pass } = await worked();
  inWorktree(`${commit} && git reset -q --hard HEAD^`);
  await pass(sweep);
  expect(work()).toEqual({ state: 'clean', base_branch: 'main' });
  inProject(`echo other >a.txt && ${commit}`);
  await act('update');
  expect(work()).toEqual({ state: 'clean', base_branch: 'main' });
});

test('landed work is not looked at again as the base branch grows, but it is when that drops it', async () => {
  const { work, act, inProject, pass } = await worked();
  await act('merge');
  await pass(sweep);
  const runs = gitRuns();
  inProject(`echo other >b.txt && ${commit}`);
  await pass(2 * sweep);
  expect(runs()).toBe(2);
  inProject('git reset -q --hard HEAD~2');
  await pass(sweep);
  expect(work()).toEqual({ state: 'unmerged', ...twoLines });
});

test('a follow-up takes the work over', async () => {
  const { task, room, work, boss, agents } = await worked();
  const next = await boss.start('One more', { session_id: task.session_id });
  expect([work(), room.card(next).work]).toEqual([undefined, undefined]);
  agents.turn('One more').write('b.txt');
  await agents.turn('One more').end();
  expect(room.card(next).work).toEqual({ state: 'unmerged', ...twoLines, lines_added: 3 });
});

test('work that git cannot read is unknown, and a folder that was deleted or discarded is gone', async () => {
  const { task, work, act, pass } = await worked();
  writeFileSync(join(task.worktree!.path, '.git'), 'broken');
  await act('update').catch(() => {});
  expect(work()).toMatchObject({ state: 'unknown' });
  rmSync(task.worktree!.path, { recursive: true });
  await pass(sweep);
  expect(work()).toEqual({ state: 'gone', base_branch: 'main' });
  await act('discard', { force: true });
  expect(work()).toEqual({ state: 'gone' });
});

test('an edit by hand shows after a look at the diff, or in a room that opens later', async () => {
  const { task, work, inWorktree, person, pass } = await worked();
  inWorktree('echo three >>a.txt');
  await person.request('review', { invocation_id: task.invocation_id });
  expect(work()).toMatchObject({ lines_added: 3 });
  inWorktree('echo four >>a.txt');
  for (let minute = 0; minute < 22; minute++) await Promise.all([person.request('status'), pass(minutes / 2)]);
  expect((await watching(person)).card(task).work).toMatchObject({ lines_added: 4 });
});

test('each candidate has its work as soon as it has ended, and keep leaves one', async () => {
  const { boss, person, agents, useGit } = await office({ tier: 'full' });
  useGit();
  const room = await watching(person);
  const head = await boss.start('Write it', { provider: undefined, best_of: ['ann', 'bob'] });
  const { candidates = [] } = await boss.look(head);
  const states = () => candidates.map((candidate) => room.card(candidate).work?.state);
  agents.of('ann').write('a.txt');
  await agents.of('ann').end();
  expect(states()).toEqual(['unmerged', undefined]);
  await agents.of('bob').end();
  expect(states()).toEqual(['unmerged', 'clean']);
  await boss.request('worktree', { action: 'keep', invocation_id: candidates[0]!.invocation_id });
  expect(states()).toEqual(['unmerged', 'gone']);
});

test("a landing names its work's seat and its conflicts, also after a discard", async () => {
  const { task, room, act, inProject, person } = await worked();
  inProject(`echo other >a.txt && ${commit}`);
  const { invocation_id: id } = await act('land');
  const landing = { id, seat_id: room.card(task).seat_id, conflicts: ['a.txt'] };
  expect(room.cards().findLast((card) => card.landing)!.landing).toEqual(landing);
  await act('discard', { force: true });
  expect((await person.request('cards')).at(-1)!.landing).toEqual(landing);
});

test('a conflict that an update left lasts until its markers are gone, whatever is staged', async () => {
  const { task, work, act, inProject, inWorktree, person } = await worked();
  const stateAfter = async (line: string) => {
    inWorktree(line);
    await person.request('review', { invocation_id: task.invocation_id });
    return work()?.state;
  };
  inProject(`echo other >a.txt && ${commit}`);
  await act('update');
  expect(work()?.state).toBe('conflict');
  expect(await stateAfter('cp a.txt ../marked && rm a.txt')).toBe('conflict');
  expect(await stateAfter('echo both >a.txt')).toBe('unmerged');
  expect(await stateAfter('cp ../marked a.txt && git add a.txt')).toBe('conflict');
});
