import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentCommand } from '../support/machine.ts';
import { office, refusal } from '../support/office.ts';

const after = (...tasks) => ({ after: tasks.map(({ invocation_id }) => invocation_id) });

test('a task waits without a slot until all that it comes after have ended, and is given their answers', async () => {
  const { boss, agents } = await office({ max_running: 2 });
  const [first, second] = [await boss.start('First'), await boss.start('Second', { provider: 'bob' })];
  const third = await boss.start('Third', after(first, second));
  expect(third).toMatchObject({ status: 'queued', waiting: { on: 'dependency' } });
  expect(await boss.request('status')).toMatchObject({ running: 2, queued: 1 });
  await agents.turn('First').end('One');
  expect([await refusal(boss.start('Other')), agents.sent('Third')]).toEqual(['accepted', []]);
  await agents.turn('Second').end('Two');
  expect(agents.turn('Third').brief).toMatch(/author="ann[^>]*>\nOne\n[^]*author="bob[^>]*>\nTwo\n/);
  await agents.turn('Third').end('Three');
  expect(await boss.result(third)).toMatchObject({ outcome: 'unchecked', output: 'Three' });
});

test.for(['fails', 'is incomplete', 'is cancelled'])('when a task %s, all that depend on it end', async (how) => {
  const { boss, agents } = await office();
  const [first, slow] = [await boss.start('First'), await boss.start('Slow')];
  const second = await boss.start('Second', after(slow, first));
  const third = await boss.start('Third', after(second));
  if (how === 'is cancelled') await boss.cancel(first);
  else await (how === 'fails' ? agents.turn('First').fail() : agents.turn('First').end('Status: not done'));
  const late = await boss.start('Late', after(first));
  for (const task of [second, third, late])
    expect(await boss.result(task)).toMatchObject({ status: 'cancelled', error: { code: 'dependency_failed' } });
  expect(agents.turns).toHaveLength(2);
});

test('a worktree is made only when its task starts, from what has landed by then', async () => {
  const { script, agents, useGit } = await office();
  useGit();
  const first = await script.start('First', { worktree: true, land: true });
  await script.start('Second', { worktree: true, ...after(first) });
  expect((await script.request('worktree', { action: 'list' })).total).toBe(1);
  agents.turn('First').write('first.txt');
  await agents.turn('First').end();
  expect(agents.turn('Second').cwd).not.toBe(agents.turn('First').cwd);
  expect(existsSync(join(agents.turn('Second').cwd, 'first.txt'))).toBe(true);
});

test('work that was to land and did not has not ended well', async () => {
  const { script, agents, step, useGit } = await office();
  useGit();
  const first = await script.start('First', { worktree: true, check: 'make', land: true });
  const second = await script.start('Second', after(first));
  agents.turn('First').write('first.txt');
  await agents.turn('First').end();
  await step('make').end();
  await step('make').end(1);
  expect(await script.result(first)).toMatchObject({ outcome: 'failed', error: { code: 'check_failed' } });
  expect((await script.result(second)).error!.code).toBe('dependency_failed');
});

test('session_id may name a task in after that has no thread yet, and the chain stays in its worktree', async () => {
  const { boss, agents, useGit, project } = await office();
  useGit();
  const gate = await boss.start('Gate', { provider: 'bob' });
  const first = await boss.start('First', { worktree: true, ...after(gate) });
  const second = await boss.start('Second', { session_id: first.invocation_id, ...after(first) });
  const third = await boss.start('Third', {
    session_id: second.invocation_id.slice(0, 6),
    land: true,
    ...after(second),
  });
  for (const name of ['Gate', 'First', 'Second', 'Third']) {
    if (name !== 'Gate') agents.turn(name).write(`${name}.txt`);
    await agents.turn(name).end();
  }
  expect(await boss.result(third)).toMatchObject({ session_id: agents.turn('First').agent.thread, provider: 'ann' });
  expect(['First', 'Second', 'Third'].filter((name) => existsSync(join(project, `${name}.txt`)))).toHaveLength(3);
});

test('a task can come after a round, and is given only what was published', async () => {
  const { boss, agents, project } = await office();
  const members = ['ann', 'bob'].map((provider) => ({ id: provider, provider }));
  const asked = { title: 'Talk', cwd: project, members, prompt: 'Opinions?', seats: ['ann', 'bob'], review: true };
  const { round_id } = (await boss.request('round', asked)).round!;
  await boss.start('Decide', { provider: 'cat', after: [round_id] });
  await agents.of('ann').end('Use tabs');
  await agents.of('bob').end('A secret');
  await boss.request('decide', { round_id, decisions: { ann: 'publish', bob: 'private' } });
  expect(agents.of('cat').brief).toContain('Use tabs');
  expect(agents.of('cat').brief).not.toContain('A secret');
});

test('bad input is refused before anything starts', async () => {
  const { boss, otherBoss, agents, useGit } = await office({
    providers: { mute: { protocol: 'terminal', command: [agentCommand] } },
  });
  useGit();
  const others = await otherBoss('second').start('Other');
  const contest = { provider: undefined, best_of: ['ann', 'bob'] };
  const cases = [
    [{ after: ['nothing'] }, 'not_found'],
    [after(others), 'not_yours'],
    [{ land: true }, 'invalid_argument'],
    [{ land: true, worktree: true, access: 'read' }, 'invalid_argument'],
    [{ review: 'nobody' }, 'unknown_provider'],
    [{ review: 'security-reviewer' }, 'post_unavailable'],
    [{ review: 'worker-hard' }, 'invalid_argument'],
    [{ fallback: ['bob', 'nobody'] }, 'unknown_provider'],
    [{ attempts: 11 }, 'invalid_argument'],
    [{ best_of: ['ann', 'bob'] }, 'invalid_argument'],
    [{ ...contest, land: true }, 'invalid_argument'],
    [{ ...contest, best_of: ['ann', 'nobody'] }, 'unknown_provider'],
    [{ fallback: ['mute'], max_tokens: 5 }, 'unsupported'],
  ] as const;
  for (const [more, code] of cases) expect([more, await refusal(boss.start('Work', more))]).toEqual([more, code]);
  expect([agents.turns.length, (await boss.request('list')).invocations.length]).toEqual([1, 1]);
});

test('one id serves steer, cancel, a repeated request and a handover', async () => {
  const { boss, otherBoss, agents } = await office();
  const first = await boss.start('First');
  const start = () => boss.start('Second', { request_id: 'same', review: 'bob', ...after(first) });
  const { invocation_id } = await start();
  expect((await start()).invocation_id).toBe(invocation_id);
  const steer = (who, message) => who.request('steer', { invocation_id, message });
  await steer(boss, 'Use tabs');
  expect(await refusal(steer(boss, 'Too soon'))).toBe('steer_pending');

  const heir = otherBoss('second');
  const { workspace_id } = await boss.request('handover', { release: true });
  expect((await heir.request('handover', { workspace_id })).pending_ids).toEqual([first.invocation_id, invocation_id]);
  await agents.turn('First').end();
  expect(agents.turn('Second').brief).toContain('Use tabs');
  await steer(heir, 'And add a test');
  await agents.turn('And add a test').end();
  expect(agents.of('bob').brief).toMatch(/Use tabs[^]*And add a test/);
  expect(await refusal(steer(heir, 'Too late'))).toBe('not_running');

  const { invocation } = (await heir.cancel({ invocation_id })).reply;
  expect(invocation).toMatchObject({
    invocation_id,
    outcome: 'cancelled',
    cancelled_by: 'boss',
    steers: [{ taken: true }, { taken: true }],
  });
  expect([agents.working, (await heir.wait()).updates.length]).toEqual([[], 1]);
});

test('pruning keeps what a waiting task is still to be given', async () => {
  const { script, agents, pass } = await office();
  const [first, slow] = [await script.run('First', { attempts: 1 }, 'An old answer'), await script.start('Slow')];
  await script.start('Second', after(first, slow));
  await pass(1000);
  await script.request('prune', { history: { days: 0, keep: 0 } });
  await agents.turn('Slow').end();
  expect(agents.turn('Second').brief).toContain('An old answer');
});

test('a head and its parts are pruned together', async () => {
  const { script, person, agents, pass } = await office();
  const task = await script.start('Work', { review: 'bob' });
  await agents.of('ann').end();
  await pass(1000);
  await agents.of('bob').end('Verdict: pass');
  await script.wait();
  const left = async (keep: number) => {
    await script.request('prune', { history: { days: 90, keep } });
    return (await person.request('cards')).length;
  };
  expect([await left(1), (await script.look(task)).outcome, await left(0)]).toEqual([3, 'passed', 0]);
});

test('two tasks that are to go on in one thread take turns, and none builds on work that failed', async () => {
  const { boss, agents, useGit, pass } = await office();
  useGit();
  const first = await boss.start('First', { worktree: true });
  const onThread = { session_id: first.invocation_id, land: true, ...after(first) };
  await boss.start('Second', { ...onThread, review: 'bob' });
  const third = await boss.start('Third', onThread);
  await agents.turn('First').end();
  agents.turn('Second').write('wrong.txt');
  await agents.turn('Second').end();
  expect((await boss.look(third)).waiting).toEqual({ on: 'seat' });
  await pass(1000);
  await agents.of('bob').end('Verdict: fail');
  expect([(await boss.result(third)).error?.code, agents.sent('Third')]).toEqual(['dependency_failed', []]);
});

test('tasks in line for one thread go in order', async () => {
  const { boss, agents } = await office();
  const first = await boss.start('First');
  const names = Array.from({ length: 12 }, (_, index) => `Number ${index}.`);
  for (const name of names) await boss.start(name, { session_id: first.invocation_id, ...after(first) });
  const order: unknown[] = [];
  while (agents.working[0]) {
    order.push(...agents.working.map(({ brief }) => brief.split('\n').at(-1)));
    await agents.working[0].end();
  }
  expect(order).toEqual(['First', ...names]);
});
