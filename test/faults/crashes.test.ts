import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { briefsOf } from '../support/meeting.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { pidsIn, untilGone } from '../support/processes.ts';
import { socketPerson } from '../support/socket-person.ts';

spawnMcpServers();

const lost = { status: 'interrupted', outcome: 'interrupted', error: { code: 'supervision_lost' } };
const work = { output: 'done', files_changed: ['a.txt'] };
const usage = { input_tokens: 100, output_tokens: 10, cost_usd: 0.001 };

/** An office with a command, `hold`, that runs until `release` is called, and passes at once from then on. */
async function crashingOffice(settings = {}) {
  const opened = await office(settings);
  const { root, env, script, supervisorPid } = opened;
  const [runs, released, file] = ['runs', 'released', 'hold.sh'].map((name) => join(root, name));
  writeFileSync(runs, '');
  writeFileSync(file, `echo $$ >>${runs}; until test -e ${released}; do sleep 0.05; done`);
  const pids = () => readFileSync(runs, 'utf8').split('\n').slice(0, -1).map(Number);

  async function endSupervisor(end) {
    const pid = await supervisorPid();
    await end(pid);
    await untilGone([pid, ...pids()]);
  }
  return {
    ...opened,
    you: socketPerson(env),
    hold: `sh ${file}`,
    untilHeld: () => pidsIn(runs),
    release: () => writeFileSync(released, ''),
    timesRun: () => pids().length,
    kill: () => endSupervisor((pid) => process.kill(pid, 'SIGKILL')),
    stop: () => endSupervisor(() => script(['stop', '--force'])),
  };
}

/** Starts a task whose check is `hold`. Returns the task once its turn is over and its check waits for the person. */
async function untilCheckWaits() {
  const opened = await crashingOffice({ max_running: 1 });
  const { boss, hold } = opened;
  const task = await boss.start('[[write a.txt made]] [[say done]]', { check: hold });
  const prompt = await boss.prompt(task);
  // The prompt opens while the seat works. The only slot is free once the turn is over.
  await boss.run('x', { queue: true });
  return { ...opened, task, prompt };
}

describe('a kill -9 while a check waits for the person', () => {
  test('keeps the answer, the usage and the changed files', async () => {
    const { boss, task, kill } = await untilCheckWaits();
    await kill();
    expect(await boss.result(task)).toMatchObject({ ...lost, ...work, usage });
  });

  test('leaves Continue only the check to run, and the person is asked again', async () => {
    const { boss, you, home, task, hold, kill, release, timesRun } = await untilCheckWaits();
    await kill();
    const { session_id } = await boss.result(task);
    release();

    const next = await you.continue(task);
    expect(next.invocation_id).not.toBe(task.invocation_id);
    const prompt = await boss.prompt(next);
    expect(prompt).toMatchObject({ source: 'check', answerable: false, tool_input: expect.stringContaining(hold) });
    expect(timesRun()).toBe(0);
    await you.allow(prompt);

    const result = await boss.result(next);
    expect(result).toMatchObject({ outcome: 'passed', ...work, session_id, check: { command: hold, exit_code: 0 } });
    expect(briefsOf(home, session_id)).toHaveLength(1);
    expect([(await boss.look(task)).usage, result.usage]).toEqual([usage, undefined]);
  });
});

describe.for([
  ['a kill -9', 'kill'],
  ['a forced stop', 'stop'],
])('%s while a check runs', ([, how]) => {
  async function interruptCheck() {
    const opened = await untilCheckWaits();
    await opened.you.allow(opened.prompt);
    await opened.untilHeld();
    await opened[how]();
    return opened;
  }

  test('keeps the answer, the usage and the changed files', async () => {
    const { boss, task } = await interruptCheck();
    expect(await boss.result(task)).toMatchObject({ ...lost, ...work, usage });
  });

  test('leaves Continue only the check to run, and the person is not asked again', async () => {
    const { boss, you, home, task, hold, release, timesRun } = await interruptCheck();
    const { session_id } = await boss.result(task);
    release();

    const next = await you.continue(task);
    expect(next.invocation_id).not.toBe(task.invocation_id);
    const result = await boss.result(next);
    expect(briefsOf(home, session_id)).toHaveLength(1);
    expect(result).toMatchObject({ outcome: 'passed', ...work, session_id, check: { command: hold, exit_code: 0 } });
    expect(timesRun()).toBe(2);
    expect([(await boss.look(task)).usage, result.usage]).toEqual([usage, undefined]);
  });
});

describe('a kill -9 in mid-turn', () => {
  async function killInMidTurn(settings) {
    const opened = await crashingOffice();
    const { boss, configure, hold, untilHeld, kill, release } = opened;
    configure(settings(opened));
    const task = await boss.start(`[[run ${hold}]] [[write a.txt made]] [[say done]]`, { check: '/bin/cat a.txt' });
    await untilHeld();
    await kill();
    expect(await boss.result(task)).toMatchObject(lost);
    release();
    return { ...opened, task };
  }

  test('leaves Continue the turn to do again, and then its check', async () => {
    const { boss, you, home, task } = await killInMidTurn(() => ({ providers: { scripted: { tier: 'full' } } }));
    const result = await boss.result(await you.continue(task));
    expect(briefsOf(home, result.session_id)).toHaveLength(2);
    expect(result).toMatchObject({ outcome: 'passed', ...work, check: { exit_code: 0, output: 'made' } });
  });

  test("does not let Continue run a boss's check that the person has not allowed", async () => {
    const { boss, you, task } = await killInMidTurn(({ project, hold }) => ({
      projects: { [project]: { allow: [hold] } },
    }));
    const next = await you.continue(task);
    const prompt = await boss.prompt(next);
    expect(prompt).toMatchObject({ source: 'check', answerable: false });
    await you.allow(prompt);
    expect(await boss.result(next)).toMatchObject({ outcome: 'passed', ...work });
  });

  test('keeps the usage that the seat had reported', async () => {
    const { boss, you, kill } = await crashingOffice({ providers: { codex: { tier: 'full' } } });
    // Codex reports its usage after each call of the model.
    const task = await boss.start('[[run true]] [[sleep 600000]]', { provider: 'codex' });
    await expect.poll(async () => (await you.card(task)).usage?.output_tokens).toBeGreaterThan(0);
    const { usage: reported } = await you.card(task);
    // Writes commit in order, so this task's end is stored after that usage.
    await boss.run('x');
    await kill();
    expect(await boss.result(task)).toMatchObject({ ...lost, usage: reported });
  });
});

test("after a kill -9 during a worktree's setup, Continue sets up the same worktree and works there", async () => {
  const { boss, you, json, configure, project, hold, untilHeld, kill, release, timesRun } = await crashingOffice();
  configure({ projects: { [project]: { worktree: { setup: hold } } } });
  const task = await boss.start('[[write a.txt made]] [[say done]]', { worktree: true });
  await untilHeld();
  await kill();
  const { worktree, cwd, ...first } = await boss.result(task);
  expect(first).toMatchObject(lost);
  release();

  const next = await you.continue(task);
  expect(await boss.result(next)).toMatchObject({ status: 'succeeded', ...work, worktree, cwd });
  expect([timesRun(), readFileSync(join(worktree.path, 'a.txt'), 'utf8')]).toEqual([2, 'made']);
  expect(await json('worktrees')).toMatchObject([{ path: worktree.path, invocation_id: next.invocation_id }]);
});

test("a kill -9 while a task waits for its seat's background command keeps the answer", async () => {
  const { boss, hold, kill } = await crashingOffice({ providers: { scripted: { tier: 'full' } } });
  const task = await boss.start(`[[write a.txt made]] [[run nohup ${hold} >/dev/null 2>&1 &]] [[say done]]`);
  await expect.poll(async () => (await boss.look(task)).activity?.tool_name).toBe('background');
  await kill();
  expect(await boss.result(task)).toMatchObject({ ...lost, ...work, usage });
});

test('a kill -9 keeps the answer of a turn that ended while git was still taking its snapshot', async () => {
  const { boss, root, hold, untilHeld, kill } = await crashingOffice();
  const slowGit = `#!/bin/sh\ncase "$*" in *ls-files*) ${hold};; esac\nexec /usr/bin/git "$@"\n`;
  writeFileSync(join(root, 'bin/git'), slowGit, { mode: 0o755 });
  // Claude Code asks before it writes, so it gets its brief before the snapshot is complete.
  const task = await boss.start('[[say done]]', { provider: 'claude' });
  await untilHeld();
  const stored = async () =>
    (await boss.raw('read_conversation', { message_id: `answer-${task.invocation_id}` })).structuredContent;
  await expect.poll(stored).toMatchObject({ output: 'done' });
  await kill();
  expect(await boss.result(task)).toMatchObject({ ...lost, output: 'done' });
});
