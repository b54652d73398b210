import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Database } from '../../src/store/sqlite.ts';
import { holdRound, membersNamed } from '../support/meeting.ts';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { socketClient } from '../support/socket-client.ts';
import { stopSupervisor, superviseWith } from '../support/supervisor.ts';
import { newNode, teamOffice } from '../support/team.ts';

const idsIn = async ({ call }) => (await call('list')).invocations.map(({ invocation_id }) => invocation_id);

test('what is pruned leaves no row and no byte behind, and the newest stays whole', async () => {
  const { boss, json, script, project, seatmuxHome } = await office();
  const old = await boss.start('Forget-me [[run /bin/echo Forget-me]] [[pretend Forget-me | x]] [[big 2000000]]');
  await boss.call('answer_prompt', { ...(await boss.prompt(old)).ids, decision: 'allow' });
  await boss.result(old);
  const meeting = { title: 'Plan', cwd: project, members: membersNamed('ann', 'bob'), seats: ['ann', 'bob'] };
  await holdRound(boss, { ...meeting, prompt: 'Forget-me' });
  const newest = await boss.run('[[say Remember-me]]');
  expect(await json('search', 'Forget-me')).toHaveLength(2);

  expect((await script(['prune', '--keep', '1', '--dry-run'])).stdout).toBe(
    'Would remove 1 task and 1 meeting from the history.',
  );
  expect((await script(['prune'])).stdout).toContain('no history is older than 90 days');
  expect((await json('prune', '--keep', '1')).history.freed_bytes).toBeGreaterThan(4_000_000);

  expect(await idsIn(boss)).toEqual([newest.invocation_id]);
  expect(await json('search', 'Forget-me')).toEqual([]);
  expect(await json('search', 'Remember-me')).toHaveLength(1);
  expect((await boss.refusal('wait', { ids: [old.invocation_id] })).code).toBe('not_found');
  const path = join(seatmuxHome, 'seatmux.db');
  for (const file of [path, `${path}-wal`]) expect(readFileSync(file).includes('Forget-me'), file).toBe(false);

  await json('prune', '--days', '0');
  const database = await Database.open(path);
  const tables = await database.all(
    `SELECT name FROM pragma_table_list WHERE type = 'table' AND name NOT LIKE 'sqlite%'`,
  );
  // The events keep one empty row, for the cursor of whoever had read them all.
  const left = { events: [expect.objectContaining({ type: null, work_id: null, facts: null })] };
  for (const { name } of tables) expect(await database.all(`SELECT * FROM ${name}`), name).toEqual(left[name] ?? []);
  await database.close();
  expect((await boss.run('[[say On it goes.]]')).output).toBe('On it goes.');
});

test('what runs, waits to be received, or is to be forwarded stays, with the rest of its thread', async () => {
  const { boss, json } = await office({ max_running: 1 });
  const [gone, earlier, quoted] = [await boss.run('x'), await boss.run('x'), await boss.run('[[say Quote me.]]')];
  const unreceived = await boss.start('[[say Unreceived.]]');
  await json('wait', unreceived.invocation_id);
  const running = await boss.start('[[run true]]', { session_id: earlier.session_id });
  const prompt = await boss.prompt(running);
  const queued = await boss.start('[[history]]', { queue: true, forward: [quoted.message_id] });

  expect((await json('prune', '--keep', '0')).history).toMatchObject({ tasks: 1, in_use: 3 });
  expect(await idsIn(boss)).not.toContain(gone.invocation_id);
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect((await boss.result(queued)).output).toContain('Quote me.');
  expect((await boss.result(unreceived)).output).toBe('Unreceived.');
});

test('a meeting keeps the answer that was forwarded into it, when the task goes', async () => {
  const { boss, json, project } = await office();
  const { message_id } = await boss.run('[[say Quote me.]]');
  const { group_id } = await holdRound(boss, {
    title: 'Plan',
    cwd: project,
    members: membersNamed('ann', 'bob'),
    seats: ['ann'],
    prompt: 'x',
    forward: [message_id],
  });
  expect((await json('prune', '--keep', '1')).history).toMatchObject({ tasks: 1, meetings: 0 });
  expect(JSON.stringify(await boss.call('read_conversation', { conversation_id: group_id }))).toContain('Quote me.');
});

test("the turns of a team's open node stay", async () => {
  const { turn, json } = await teamOffice();
  await turn('do', 'greet', {}, newNode);
  expect((await json('prune', '--keep', '0')).history).toMatchObject({ tasks: 0, in_use: 1 });
});

test('months after a crash old history goes, and a worktree with unmerged work keeps its files and its thread', async () => {
  const opened = await office();
  const { boss, json, env, supervisorPid } = opened;
  await boss.run('x');
  const { cwd, session_id, invocation_id } = await boss.run('[[write notes draft]]', { worktree: true });
  const pid = await supervisorPid();
  process.kill(pid, 'SIGKILL');
  await untilGone([pid]);
  for (const name of readdirSync(env.TMPDIR)) rmSync(join(env.TMPDIR, name), { recursive: true });
  await superviseWith(['--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+100*864e5'], env);

  expect((await json('prune', '--days', '101')).history).toMatchObject({ tasks: 0, in_use: 0 });
  expect(await json('prune')).toMatchObject({ kept: [{ path: cwd }], history: { tasks: 1, in_use: 1 } });
  expect(await idsIn(boss)).toEqual([invocation_id]);
  expect(existsSync(join(cwd, 'notes'))).toBe(true);
  expect(await boss.run('[[history]]', { session_id })).toMatchObject({
    cwd,
    output: expect.stringContaining('write notes'),
  });
});

/** A chat leaves the results of a task and of a round unreceived, and closes. The clock then moves on by 100 days. */
async function monthsAfterChatClosed() {
  const opened = await office();
  const { boss, anotherBoss, json, env, project } = opened;
  const task = await boss.start('[[say Unreceived.]]');
  await json('wait', task.invocation_id);
  const { round } = await boss.call('run_round', {
    cwd: project,
    members: membersNamed('ann', 'bob'),
    seats: ['ann', 'bob'],
    prompt: 'Views?',
  });
  const onlooker = socketClient(env);
  await expect
    .poll(() => onlooker.request('meeting_cards', {}))
    .toMatchObject([{ last_round: { status: 'finished' } }]);
  await boss.close();
  await stopSupervisor(opened);
  await superviseWith(['--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+100*864e5'], env);
  const reopenChat = () => anotherBoss({ env: { ...env, SEATMUX_HOST_SESSION_ID: 'first-chat' } });
  return { ...opened, task, round, reopenChat };
}

test('results that a chat never received go with their inbox rows, once they are older than the days', async () => {
  const { json, seatmuxHome, reopenChat } = await monthsAfterChatClosed();
  expect((await json('prune', '--days', '101', '--keep', '0')).history).toMatchObject({ tasks: 0, meetings: 0 });
  const both = { tasks: 1, meetings: 1, in_use: 0 };
  expect((await json('prune', '--dry-run')).history).toMatchObject(both);
  expect((await json('prune')).history).toMatchObject(both);

  const database = await Database.open(join(seatmuxHome, 'seatmux.db'));
  expect(await database.all('SELECT * FROM inbox').finally(() => database.close())).toEqual([]);
  const boss = await reopenChat();
  expect(await boss.call('wait')).toMatchObject({ reason: 'nothing_pending', updates: [] });
  expect((await boss.run('[[say On it goes.]]')).output).toBe('On it goes.');
});

test('old results that a chat never received stay, if the chat has worked within the days', async () => {
  const { json, task, round, reopenChat } = await monthsAfterChatClosed();
  const boss = await reopenChat();
  await boss.run('x');

  expect((await json('prune')).history).toMatchObject({ tasks: 0, meetings: 0, in_use: 2 });
  expect(await boss.call('wait')).toMatchObject({
    updates: [{ invocation_id: task.invocation_id, output: 'Unreceived.' }],
    rounds: [{ round_id: round.round_id, reason: 'finished' }],
  });
});
