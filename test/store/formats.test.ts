import { copyFileSync, cpSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { currentFormat } from '../../src/store/migrations.ts';
import { Database } from '../../src/store/sqlite.ts';
import { roundWhen } from '../support/meeting.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { socketPerson } from '../support/socket-person.ts';

spawnMcpServers();

async function writeDatabase(seatmuxHome, sql) {
  const path = join(seatmuxHome, 'seatmux.db');
  const database = await Database.open(path);
  await database.writeScript(sql);
  await database.close();
  return path;
}

const formats = Array.from({ length: currentFormat }, (_, index) => index + 1);

test.each(formats)('a home of format %i opens whole', async (format) => {
  const fixture = (name) => new URL(`../../fixtures/formats/${format}/${name}`, import.meta.url);
  const { boss, json, project, seatmuxHome, settingsFile } = await office();
  // A team is stored under its project's real path.
  const read = (name) => readFileSync(fixture(name), 'utf8').replaceAll('/scratch/team', realpathSync(project));
  const expected = JSON.parse(read('expected.json'));
  await writeDatabase(seatmuxHome, read('seatmux.sql'));
  cpSync(fixture('team'), project, { recursive: true });
  copyFileSync(fixture('config.json'), settingsFile);

  expect(await json('ls', '--limit', '100')).toHaveLength(expected.tasks.length + 2);
  expect(await json('export', expected.minutes.conversation_id, '--private')).toMatchObject(expected.minutes);
  expect(await json('search', '修复', 'a.txt')).toMatchObject([{ title: '修复 login' }]);
  expect(await json('search', '"this, then"')).toMatchObject([{ group_id: expected.minutes.conversation_id }]);
  expect(await json('search', '"cut off"')).toMatchObject([{ invocation_id: expected.cutOff }]);
  const lasting = (cooldowns) => cooldowns.filter(({ until }) => until === undefined);
  expect(lasting(await json('cooldown'))).toMatchObject(lasting(expected.cooldowns));
  expect(await json('worktrees')).toMatchObject([{ ...expected.worktree, state: 'missing' }]);
  expect((await boss.call('handover')).waiting).toMatchObject(expected.offers);
  for (const task of expected.tasks) expect(await json('show', task.invocation_id)).toMatchObject(task);
  expect((await boss.call('list')).conversations).toMatchObject(expected.conversations);
  expect((await boss.call('wait', { manager_session_id: 'chat' })).updates).toMatchObject([
    { invocation_id: expected.unreceived, output: 'Not yet received.' },
    { invocation_id: expected.cutOff, status: 'interrupted' },
  ]);
  const { board } = await boss.call('team', { action: 'board', cwd: project, manager_session_id: 'lead' });
  expect(board).toMatchObject(expected.board);
  expect([board.nodes.map(({ state }) => state).sort(), board.gates.length]).toEqual(
    format < 6 ? [['awaiting_experience', 'held'], 1] : [['awaiting_experience', 'blocked', 'held', 'postponed'], 2],
  );
  expect((await boss.refusal('start_agent', boss.task('x', { provider: 'codex' }))).code).toBe('provider_disabled');
});

test.each(formats)('the work that a crash left unfinished in format %i is taken up', async (format) => {
  const fixture = (name) => new URL(`../../fixtures/formats/unfinished/${format}/${name}`, import.meta.url);
  const { anotherBoss, env, project, seatmuxHome } = await office();
  const sql = readFileSync(fixture('seatmux.sql'), 'utf8');
  await writeDatabase(seatmuxHome, sql.replaceAll('/project', realpathSync(project)));
  cpSync(fixture('team'), project, { recursive: true });
  const ids = JSON.parse(readFileSync(fixture('ids.json'), 'utf8'));
  const boss = await anotherBoss({ env: { ...env, SEATMUX_HOST_SESSION_ID: 'chat' } });
  const cardOf = (name) => socketPerson(env).card({ invocation_id: ids[name] });

  expect(await cardOf('archived')).toMatchObject({ archived: true });
  expect(await cardOf('first')).toMatchObject({
    invocation_id: ids.running,
    title: 'Builder',
    status: 'interrupted',
    held: { message: '[[say Heard.]]', unsent: true },
  });
  const { updates, rounds, team } = await boss.call('wait');
  expect(updates).toMatchObject([
    { invocation_id: ids.running, error: { message: expect.stringContaining('remains') } },
    { invocation_id: ids.queued, error: { message: expect.stringContaining('not started') } },
  ]);
  expect(team).toMatchObject([{ kind: 'blocked', node: 'one' }]);
  const statusesIn = (name) => rounds.find(({ round_id }) => round_id === ids[name]).seats.map(({ status }) => status);
  expect(statusesIn('serial')).toEqual(['succeeded', 'failed', 'not_started']);
  expect(statusesIn('underReview')).toEqual(['pending_review']);
  await boss.call('decide_answers', { round_id: ids.underReview, decisions: { ann: 'publish' } });
  expect((await roundWhen(boss, { round_id: ids.underReview })).status).toBe('finished');

  if (format < 4) return;
  const night = await anotherBoss({ env: { ...env, SEATMUX_HOST_SESSION_ID: 'night' } });
  expect(await night.result({ invocation_id: ids.dependant })).toMatchObject({ output: 'Afterwards.' });
  expect(await night.result({ invocation_id: ids.goesOn })).toMatchObject({ review: { verdict: 'pass' } });
});

test('a database from a newer release is refused untouched', async () => {
  const { boss, seatmuxHome } = await office();
  const path = await writeDatabase(seatmuxHome, `CREATE TABLE future (id); PRAGMA user_version = ${currentFormat + 1}`);
  const before = readFileSync(path);
  expect(await boss.refusal('list')).toMatchObject({
    message: expect.stringContaining('newer seatmux'),
    next: expect.stringContaining('Upgrade'),
  });
  expect(readFileSync(path).equals(before)).toBe(true);
});

test('when the store takes no more, a new task is refused and a finished one still gives its answer', async () => {
  const { boss, json, seatmuxHome } = await office();
  const task = await boss.start('[[run true]] [[say not lost]]');
  const prompt = await boss.prompt(task);
  await writeDatabase(
    seatmuxHome,
    "CREATE TRIGGER full BEFORE INSERT ON messages BEGIN SELECT RAISE(FAIL, 'disk is full'); END",
  );

  expect((await boss.refusal('start_agent', boss.task('x'))).code).toBe('state_write_failed');
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect(await boss.result(task)).toMatchObject({
    status: 'failed',
    error: { code: 'state_write_failed' },
    output: 'not lost',
  });
  expect(await json('status')).toMatchObject({ running: 0, queued: 0 });
});
