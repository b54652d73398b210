import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { pastFirstRun } from '../support/hosts.ts';
import { membersNamed, roundWhen } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { living, notingPids, pidsIn, untilGone } from '../support/processes.ts';
import { handBack, leave, takeOver, tell } from './programs.ts';

async function officeWith(provider) {
  const opened = await office();
  const pids = join(opened.root, 'pids');
  opened.configure({ providers: { [provider]: { command: notingPids(pids, [provider]) } } });
  pastFirstRun(opened);
  return { ...opened, pids };
}

test.each([
  ['claude', 'Do you want to proceed?'],
  ['codex', 'Would you like to make the following edits?'],
])("the person works in %s's own screen, and the boss waits for the thread", async (provider, asks) => {
  const { boss, room: openRoom, script, project, pids } = await officeWith(provider);
  const { session_id } = await boss.run('[[say first-answer]]', { provider });
  const first = openRoom();
  await takeOver(first, '✓ unchecked');
  await first.shows(/[●•] first-answer/);
  const [warm, own] = await pidsIn(pids, 2);
  expect(await living([warm, own])).toEqual([own]);

  expect(await boss.call('wait')).toMatchObject({
    updates: [{ session_id, taken_over: 'held' }],
    next: expect.stringContaining('The person has taken over'),
  });
  expect((await boss.refusal('start_agent', boss.task('Go on', { session_id }))).code).toBe('seat_held');
  expect((await script(['stop'])).stderr).toContain('a seat that the person holds');

  process.kill(first.pid, 'SIGHUP');
  const room = openRoom({ columns: 80, rows: 24 });
  await takeOver(room, 'held by you');
  await tell(room, '[[say from-the-person]]');
  await room.shows(/[●•] from-the-person/);
  await tell(room, provider === 'claude' ? '[[run touch made.txt]]' : '[[write made.txt x]]');
  await room.shows(asks);
  await handBack(room);
  expect([await living(await pidsIn(pids, 2)), existsSync(join(project, 'made.txt'))]).toEqual([[], false]);

  expect((await boss.call('wait')).updates).toMatchObject([{ taken_over: 'handed_back' }]);
  expect((await boss.run('[[history]]', { session_id })).output).toContain('[say from-the-person]');
});

test.each([
  ['claude', 'Bash is disabled'],
  ['codex', 'read-only sandbox'],
  ['grok', 'Denied by permission policy'],
  ['pi', 'no shell tool'],
])('a seat that may only read stays so in the screen of %s', async (provider, refusal) => {
  const { boss, room: openRoom, project } = await officeWith(provider);
  await boss.run('[[say first-answer]]', { provider, access: 'read' });
  const room = openRoom();
  await takeOver(room, '✓ unchecked');
  await room.shows(/│[ ●•]+first-answer/);
  await tell(room, '[[write made.txt x]] [[result]]');
  await room.shows(refusal);
  expect(existsSync(join(project, 'made.txt'))).toBe(false);
});

test('a running task is cancelled only on a confirmation, and quitting the CLI hands the thread back', async () => {
  const { boss, room: openRoom, pids } = await officeWith('codex');
  const task = await boss.start('[[stream 5000 200]]', { provider: 'codex' });
  const room = openRoom();
  await room.shows('line 2');
  room.press('o');
  await room.shows(/Cancel its task, and take over\?[^]*enter take over/);
  expect([(await boss.look(task)).status, await pidsIn(pids)]).toEqual(['running', [expect.any(Number)]]);

  room.press('\r');
  await room.shows('Ask Codex');
  expect(await boss.result(task)).toMatchObject({ status: 'cancelled', cancelled_by: 'user', taken_over: 'held' });
  await tell(room, '/quit');
  await room.shows('Handed back.');
  expect((await boss.look(task)).taken_over).toBe('handed_back');
  // Codex has asked its terminal for an extended keyboard, and for much else.
  expect(room.raw()).not.toMatch(/\x1b\[[<>=]|\x1b\]/);
});

test("a held member gets no turn, its worktree stays, and the supervisor's death ends the screen", async () => {
  const { boss, room: openRoom, project, pids, supervisorPid } = await officeWith('claude');
  const members = [{ id: 'ada', provider: 'claude', access: 'write', worktree: true }, ...membersNamed('bob')];
  const { group_id, round } = await boss.call('run_round', { cwd: project, members, seats: ['ada'], prompt: 'Hello' });
  const [{ invocation_id }] = (await roundWhen(boss, round)).seats;
  const room = openRoom();
  await takeOver(room, '✓ unchecked');

  expect((await boss.refusal('run_round', { group_id, seats: ['ada'], prompt: 'More' })).code).toBe('seat_held');
  expect((await boss.refusal('worktree', { action: 'discard', invocation_id })).code).toBe('seat_held');

  const started = await pidsIn(pids, 2);
  process.kill(await supervisorPid(), 'SIGKILL');
  await untilGone(started);
  await room.shows('✗');
  room.press(leave);
  await room.hides('held by you');
});

test('a CLI with no screen is refused before anything is cancelled, and one that fails says why', async () => {
  const { boss, room: openRoom, configure, root } = await office();
  const room = openRoom();
  const running = await boss.start('[[say working]] [[sleep 600000]]');
  await room.shows(/│ +working/);
  room.press('o');
  await room.shows('scripted has no screen of its own');
  expect((await boss.look(running)).status).toBe('running');
  await boss.call('cancel', { id: running.invocation_id });

  const { session_id } = await boss.run('[[say hello]]', { provider: 'zcode' });
  const args = join(root, 'args');
  configure({ providers: { zcode: { command: ['/bin/sh', '-c', 'echo "$@" >"$0"; echo No licence; exit 3', args] } } });
  await room.shows(/DONE.*\n│.✓ \[\[say hello/);
  room.press('g');
  await takeOver(room, /▸ .* · zcode/);
  await room.shows(/No licence[^]*zcode exited with code 3/);
  expect(readFileSync(args, 'utf8')).toBe(`--resume ${session_id}\n`);
  configure({});
  expect((await boss.run('[[say again]]', { session_id })).status).toBe('succeeded');
});
