import { expect, test } from 'vitest';
import { minutes, office, refusal } from './support/office.ts';

test('a crash interrupts every unfinished task, lists its changes, and starts nothing again', async () => {
  const { boss, agents, crash, useGit } = await office({ max_running: 1 });
  useGit();
  await boss.start('Running');
  await boss.start('Queued', { queue: true });
  agents.turn('Running').write('half.txt');
  await agents.turn('Running').askToRun('make');
  await crash();
  expect((await boss.wait()).updates).toMatchObject([
    { outcome: 'interrupted', error: { code: 'supervision_lost' }, files_changed: ['half.txt'] },
    { outcome: 'interrupted', files_changed: [] },
  ]);
  expect([agents.turns.length, await boss.request('prompts')]).toEqual([1, []]);
});

// Every stage begins and ends with a commit, so crashing after each commit in turn covers every stage boundary.
test('after a crash at any write, Continue runs no finished stage again, and no answer or usage is lost', async () => {
  const stagesCutShort = new Set();
  for (let write = 1, hasCrashed = true; hasCrashed; write++) {
    const { script, person, agents, steps, crashAtWrite, useGit, configure, project, settle, close } = await office();
    useGit();
    await configure({ projects: { [project]: { worktree: { setup: 'npm ci' } } } });
    const finished: string[] = [];
    /** Lets each stage that has begun finish, and returns the last of those stages. */
    async function work() {
      const running = (line) => steps.find((step) => step.line === line && step.child.isAlive());
      const turn = () => agents.working[0];
      if (running('npm ci'))
        await running('npm ci')!
          .end()
          .then(() => finished.push('prepare'));
      if (turn()) {
        turn()!.write('made.txt');
        await turn()!.spend(10, 5);
        await turn()
          ?.end('The answer')
          .then(() => finished.push('turn'));
      }
      if (running('npm test'))
        await running('npm test')!
          .end()
          .then(() => finished.push('check'));
    }

    const crash = crashAtWrite(write);
    const start = () => script.start('Work', { request_id: 'same', worktree: true, check: 'npm test' });
    const { invocation_id } = await start().catch(start);
    await work();
    hasCrashed = crash.hasHappened();
    crash.callOff();
    const { updates } = await script.wait();
    expect(updates).toHaveLength(1);
    if (updates[0]!.status === 'interrupted') {
      stagesCutShort.add(finished.at(-1));
      await person.request('continue_seat', { invocation_id });
      await settle();
      await work();
      updates.push(...(await script.wait()).updates);
    }

    expect([write, finished]).toEqual([write, ['prepare', 'turn', 'check']]);
    expect(updates.at(-1)).toMatchObject({ outcome: 'passed', output: 'The answer', files_changed: ['made.txt'] });
    expect(updates.flatMap(({ usage }) => usage?.output_tokens ?? [])).toEqual([5]);
    await close();
  }
  expect([...stagesCutShort]).toEqual([undefined, 'prepare', 'turn']);
});

test('a result that cannot be stored is still given, and is stored once there is room', async () => {
  const { boss, agents, failWrites, pass, crash } = await office({ keep_warm_seconds: 0 });
  const task = await boss.start('Work');
  failWrites();
  await agents.turn('Work').end('The answer');
  await pass(5 * minutes);
  expect(await boss.look(task)).toMatchObject({ error: { code: 'state_write_failed' }, output: 'The answer' });
  failWrites(false);
  await pass(1 * minutes);
  await crash();
  expect((await boss.wait()).updates).toMatchObject([{ output: 'The answer' }]);
});

test('stop is refused while a task runs, and with force interrupts it', async () => {
  const { boss, person, agents } = await office();
  const { invocation_id } = await boss.start('Work');
  expect(await refusal(person.request('stop'))).toBe('tasks_running');
  expect(await person.request('stop', { force: true })).toEqual({ interrupted: [invocation_id] });
  expect(agents.alive).toEqual([]);
  expect((await boss.wait()).updates).toMatchObject([{ outcome: 'interrupted' }]);
});

test('after an upgrade, the old supervisor exits when its last task ends, queued ones included', async () => {
  const { boss, agents, upgrade } = await office({ max_running: 1 });
  for (const brief of ['Job A', 'Job B']) await boss.start(brief, { queue: true });
  const { hasMadeWay } = await upgrade();
  await agents.turn('Job A').end();
  expect(hasMadeWay()).toBe(false);
  await agents.turn('Job B').end();
  expect(hasMadeWay()).toBe(true);
  expect((await boss.wait()).updates).toMatchObject([{ status: 'succeeded' }, { status: 'succeeded' }]);
});
