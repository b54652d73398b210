import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/sqlite.ts';
import { hearAlerts } from '../support/alerts.ts';
import { command } from '../support/command.ts';
import { holdRound } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { stopSupervisor } from '../support/supervisor.ts';
import { openTmux } from '../support/tmux.ts';

const full = { providers: { scripted: { tier: 'full' } } };
const partial = '[[say Status: partial]]';

test('every reply, command and notification tells how a task went', async () => {
  const opened = await office();
  const { boss, json, script } = opened;
  const heard = hearAlerts(opened, full);
  const cases = [
    ['passed', 'x', 'true'],
    ['unchecked', 'x', undefined],
    ['incomplete', partial, 'true'],
    ['check_failed', partial, 'false'],
    ['failed', '[[fail 500]]', 'true'],
  ];
  const started = [];
  for (const [outcome, brief, check] of cases) {
    const reply = await boss.call('start_agent', boss.task(brief, { check, title: 'Job', wait: true }));
    expect(reply.outcome).toBeUndefined();
    expect(reply.wait.updates).toMatchObject([{ outcome, status: outcome === 'failed' ? 'failed' : 'succeeded' }]);
    expect(/is not finished/.test(reply.next)).toBe(['incomplete', 'check_failed'].includes(outcome));
    started.push(reply.invocation_id);
  }
  const outcomes = cases.map(([outcome]) => outcome);
  await expect
    .poll(heard)
    .toMatchObject(outcomes.map((outcome) => ({ outcome, title: `scripted · ${outcome.replace('_', ' ')}` })));
  expect((await json('ls')).map(({ outcome }) => outcome).reverse()).toEqual(outcomes);

  const id = started[3];
  for (const args of [['ls'], ['search', 'Job'], ['show', id], ['export', id], ['wait', id, id], ['cancel', id]]) {
    const { stdout, stderr } = await script(args);
    expect(stdout + stderr).toMatch(/check\\?_failed/);
    expect(stdout + stderr).not.toContain('succeeded');
  }
  expect(await script(['run', 'scripted', partial])).toMatchObject({
    exitCode: 0,
    stderr: expect.stringMatching(/^incomplete, /m),
  });
});

test('a denied check has failed, also in a history from before there were outcomes, and the room says so', async () => {
  const opened = await office();
  const { boss, person, json, seatmuxHome, configure } = opened;
  const task = await boss.start('x', { check: 'true' });
  await person(['deny', (await boss.prompt(task)).prompt_id]).shows('Denied');
  await expect.poll(async () => (await boss.look(task)).outcome).toBe('check_failed');
  expect((await boss.start('x')).unreceived).toMatchObject([{ status: 'succeeded', outcome: 'check_failed' }]);
  await boss.call('wait');
  await expect.poll(async () => (await json('status')).running).toBe(0);

  await stopSupervisor(opened);
  const database = await Database.open(join(seatmuxHome, 'seatmux.db'));
  await database.writeScript(`
    UPDATE transcripts SET events = replace(events, ',"outcome":"check_failed"', '');
    UPDATE tasks SET record = json_set(record, '$.warnings', json_array('The person did not allow the check, so it was not run.'))
      WHERE id = '${task.invocation_id}'`);
  await database.close();
  const { outcome, transcript } = await json('show', task.invocation_id);
  expect([outcome, transcript.at(-1).outcome]).toEqual(['check_failed', 'check_failed']);

  // The pane's caption, and the last line of its transcript.
  await opened.room().shows(/✗ check failed[^]*│ ✗ check failed/);
  configure({ language: 'zh' });
  await opened.room().shows(/✗ 检查未通过[^]*│ ✗ 检查未通过/);
});

test('the room in tmux marks each outcome, among the seats and in the history', async () => {
  const { boss, env, project } = await office(full);
  await boss.run('x', { check: 'true' });
  await boss.run('x', { check: 'false' });
  await boss.run(partial);
  await boss.run('x');
  const screen = openTmux(command, { env, cwd: project, columns: 200, rows: 50 });
  for (const row of [/✓ x +check passed/, /✗ x +check failed/, /◐ .* incomplete/, /✓ x +unchecked/])
    await screen.shows(row);
  expect(screen.text()).not.toMatch(/✓ done|succeeded/);
  screen.press('4');
  await screen.hides('NEEDS YOU');
  await screen.shows(/✓[^]*◐[^]*✗[^]*✓/);
  expect(screen.text()).not.toMatch(/✓ done|succeeded/);
});

test('a forwarded answer says that its check failed', async () => {
  const { boss, project, json } = await office(full);
  const { message_id } = await boss.run('[[say All is well.]]', { check: 'false' });
  const { group_id } = await holdRound(boss, {
    prompt: 'Judge it.',
    cwd: project,
    forward: [message_id],
    members: ['ann', 'bob'].map((id) => ({ id, provider: 'scripted', access: 'read' })),
    seats: ['ann'],
  });
  const forwarded = (await json('show', group_id)).messages.find(({ kind }) => kind === 'forward');
  expect(forwarded.author).toMatch(/, outcome check_failed$/);
});

test('a member of a meeting reports its outcome and its files', async () => {
  const { boss, project, script } = await office(full);
  const round = await holdRound(boss, {
    prompt: `[[write a.txt made]] ${partial}`,
    cwd: project,
    members: ['ann', 'bob'].map((id) => ({ id, provider: 'scripted', access: 'write' })),
    seats: ['ann'],
  });
  const seats = [{ status: 'succeeded', outcome: 'incomplete', files_changed: ['a.txt'] }];
  expect(round.seats).toMatchObject(seats);
  expect((await boss.call('read_conversation', { conversation_id: round.group_id })).rounds).toMatchObject([{ seats }]);
  for (const command of ['show', 'export', 'wait']) {
    const { stdout } = await script([command, command === 'wait' ? round.round_id : round.group_id]);
    expect(stdout).toMatch(/ann \(incomplete\)[^]*a\.txt/);
  }
});

test.for(['SIGTERM', 'SIGKILL'])('tasks that %s interrupts notify, and report their files', async (signal) => {
  const opened = await office();
  const { boss, project, root, supervisorPid } = opened;
  const heard = hearAlerts(opened, { ...full, max_running: 3 });
  writeFileSync(join(project, 'mine.txt'), 'There before.');
  const start = async (made, brief, more = {}) => {
    const task = await boss.start(brief, { queue: true, ...more });
    await expect.poll(() => existsSync(made)).toBe(true);
    return task;
  };
  const checking = await start(join(root, 'checking'), '[[write a.txt made]]', {
    check: `touch ${root}/checking; sleep 600`,
  });
  const working = await start(join(project, 'b.txt'), '[[write b.txt made]] [[sleep 600000]]');
  const outsideGit = await start(join(root, 'c.txt'), '[[write c.txt made]] [[sleep 600000]]', { cwd: root });
  const queued = await boss.start('x', { queue: true });

  const pid = await supervisorPid();
  process.kill(pid, signal);
  await untilGone([pid]);
  const results = [];
  for (const task of [checking, working, outsideGit, queued]) results.push(await boss.result(task));
  expect(results.map(({ outcome, files_changed }) => [outcome, files_changed])).toEqual([
    ['interrupted', ['a.txt']],
    ['interrupted', ['b.txt']],
    ['interrupted', undefined],
    ['interrupted', []],
  ]);
  expect(results[2].warnings).toContainEqual(expect.stringContaining('files_changed is unknown'));
  await expect.poll(heard).toMatchObject(results.map(() => ({ event: 'end', outcome: 'interrupted' })));
});

test.for(['SIGTERM', 'SIGKILL'])('a round that %s interrupts notifies, and reports the files', async (signal) => {
  const opened = await office();
  const { boss, project, supervisorPid } = opened;
  const heard = hearAlerts(opened, full);
  const { group_id, round_id } = await boss.call('run_round', {
    prompt: '[[write a.txt made]] [[sleep 600000]]',
    cwd: project,
    members: ['ann', 'bob'].map((id) => ({ id, provider: 'scripted', access: 'write' })),
    seats: ['ann'],
  });
  await expect.poll(() => existsSync(join(project, 'a.txt'))).toBe(true);

  const pid = await supervisorPid();
  process.kill(pid, signal);
  await untilGone([pid]);
  const { rounds } = await boss.call('wait', { ids: [round_id] });
  expect(rounds).toMatchObject([{ seats: [{ outcome: 'interrupted', files_changed: ['a.txt'] }] }]);
  await expect.poll(heard).toMatchObject([{ event: 'end', group_id, text: expect.stringContaining('ann') }]);
});

test('a room that was open through a crash rings for what it interrupted', async () => {
  const { boss, room, supervisorPid } = await office();
  await boss.start('[[say begun]] [[sleep 600000]]', { title: 'Long' });
  const screen = room();
  await screen.shows('1 working');
  process.kill(await supervisorPid(), 'SIGKILL');
  await expect.poll(screen.raw).toContain('seatmux: scripted · interrupted: Long');
});
