import { EventEmitter, once } from 'node:events';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { root } from '../../bin/bundle.js';
import { Lifetime } from '../../src/daemon/lifetime.ts';
import { briefsOf } from '../support/meeting.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { socketClient } from '../support/socket-client.ts';
import { socketPerson } from '../support/socket-person.ts';

spawnMcpServers();

test('after a kill -9, five clients at once are served by one new supervisor', async () => {
  const { boss, env, seatmuxHome, supervisorPid } = await office();
  await boss.call('list');
  const killed = await supervisorPid();
  process.kill(killed, 'SIGKILL');
  await untilGone([killed]);
  expect(existsSync(join(seatmuxHome, 'supervisor.sock'))).toBe(true);

  const replies = await Promise.all([1, 2, 3, 4, 5].map(() => socketClient(env).request('status', {})));
  expect(new Set(replies.map(({ supervisor }) => supervisor.pid))).toEqual(new Set([await supervisorPid()]));
});

test('a crash interrupts running and queued tasks, a pending wait hears of it, and the thread goes on', async () => {
  const { boss, supervisorPid } = await office({ max_running: 1 });
  const running = await boss.start('[[run true]]');
  await boss.prompt(running);
  const queued = await boss.start('[[write a.txt x]]', { queue: true });
  const waiting = boss.call('wait');
  process.kill(await supervisorPid(), 'SIGKILL');

  const { updates } = await waiting;
  const lost = { status: 'interrupted', error: { code: 'supervision_lost' } };
  expect(updates).toMatchObject([
    { ...lost, invocation_id: running.invocation_id },
    { ...lost, invocation_id: queued.invocation_id },
  ]);
  expect((await boss.run('[[history]]', { session_id: updates[0].session_id })).output).toContain('[run true]');
});

test('an unreceived result survives a restart, and a received one does not come again', async () => {
  const { boss, script } = await office();
  await boss.run('[[say received]]');
  const task = await boss.start('[[say unreceived]]');
  await script(['wait', task.invocation_id]);
  await script(['stop']);
  expect((await boss.call('wait')).updates).toMatchObject([{ output: 'unreceived' }]);
});

test('a result that was sent but never acknowledged is delivered again', async () => {
  const { boss, env } = await office();
  await boss.start('[[say twice]]');
  const mcpServer = socketClient(env, { caller: { kind: 'boss', id: 'first-chat', host: 'test-host' } });
  expect((await mcpServer.request('wait', { wait_seconds: 50 })).reply.updates).toHaveLength(1);
  mcpServer.close();
  await expect.poll(async () => (await boss.call('wait')).updates).toMatchObject([{ output: 'twice' }]);
});

test('a request that is sent again acts once', async () => {
  const { env, project } = await office();
  const client = socketClient(env, { caller: { kind: 'user' } });
  const start = { request_id: 'one', provider: 'scripted', cwd: project, prompt: '[[run true]]' };
  const replies = [
    ...(await Promise.all([1, 2].map(() => client.request('start', start)))),
    await client.request('start', start),
  ];
  expect(new Set(replies.map((reply) => reply.invocation_id)).size).toBe(1);

  const { reply } = await client.request('wait', { wait_seconds: 50 });
  const answer = { request_id: 'two', prompt_id: reply.updates[0].prompts[0].prompt_id, decision: 'allow' };
  expect(await client.request('answer', answer)).toEqual(await client.request('answer', answer));
});

test('an older supervisor serves a newer client, refuses what it does not know, and leaves when its work is done', async () => {
  const { boss, env, supervisorPid } = await office();
  const task = await boss.start('[[run true]] [[say finished]]');
  const prompt = await boss.prompt(task);
  const older = await supervisorPid();

  const newer = socketClient(env, { version: '999.0.0' });
  expect((await newer.request('list', {})).invocations).toHaveLength(1);
  await expect(newer.request('list', { colour: 'blue' })).rejects.toMatchObject({ code: 'upgrade_pending' });
  await expect(newer.request('teleport', {})).rejects.toMatchObject({ code: 'upgrade_pending' });

  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  await untilGone([older]);
  expect((await boss.call('wait')).updates).toMatchObject([{ output: 'finished' }]);
});

test('an older supervisor sends a held message before it leaves', async () => {
  const { boss, env, home, supervisorPid } = await office();
  const you = socketPerson(env);
  const task = await boss.start('[[run true]]');
  const prompt = await boss.prompt(task);
  const { session_id } = await you.card(task);
  expect(await you.message(task, '[[say Heard.]]')).toBe('held');
  const older = await supervisorPid();
  await socketClient(env, { version: '999.0.0' }).request('list', {});

  await you.allow(prompt);
  await untilGone([older]);
  expect(briefsOf(home, session_id)).toHaveLength(2);
  const sent = await you.card(task);
  expect(sent.held).toBeUndefined();
  expect(await boss.result(sent)).toMatchObject({ status: 'succeeded', output: 'Heard.', sent_by: 'user' });
});

test('a home with a very long path works, and is private', async () => {
  const { script, env, root: scratch } = await office();
  const options = { env: { ...env, SEATMUX_HOME: join(scratch, 'a long name '.repeat(15)) } };
  onTestFinished(() => script(['stop'], options));
  expect((await script(['ls', '--json'], options)).stdout).toBe('[]');
  expect(statSync(options.env.SEATMUX_HOME).mode & 0o777).toBe(0o700);
  expect(statSync(join(options.env.SEATMUX_HOME, 'supervisor.sock')).isSocket()).toBe(true);
});

test('a supervisor that cannot start says why', async () => {
  const { boss, seatmuxHome } = await office();
  mkdirSync(join(seatmuxHome, 'seatmux.db'));
  expect(await boss.refusal('list')).toMatchObject({
    code: 'supervisor_unavailable',
    message: expect.stringMatching(/seatmux\.db cannot be opened.*SQLITE_CANTOPEN/),
  });
});

test('garbage on the socket closes that connection and no other', async () => {
  const { boss, seatmuxHome, supervisorPid } = await office();
  await boss.call('list');
  const before = await supervisorPid();
  const socket = createConnection(join(seatmuxHome, 'supervisor.sock')).resume();
  socket.write('GET / HTTP/1.1\r\n\r\n');
  await once(socket, 'close');
  expect((await boss.run('[[say fine]]')).output).toBe('fine');
  expect(await supervisorPid()).toBe(before);
});

test('the supervisor leaves after a minute in which nothing needed it', () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const pool = { size: 1, closeAll() {} };
  const viewer = { isViewing: false, notify: vi.fn() };
  const stopListening = vi.fn();
  const supervisor = {
    tasks: { live: new Map(), liveRecords: [], storeUnsaved: async () => {} },
    machines: { disconnect() {} },
    unread: { close: async () => {} },
    pool,
    lifecycle: {},
    flows: { open: [], unfinished: [], settled() {}, retry() {} },
    screens: { unfinished: [], closeAll() {} },
    events: new EventEmitter(),
  };
  new Lifetime({ supervisor, connections: new Set([viewer]), socketPath: root, stopListening, exit() {} });

  vi.advanceTimersByTime(120_000);
  [pool.size, viewer.isViewing] = [0, true];
  vi.advanceTimersByTime(120_000);
  [viewer.isViewing, supervisor.screens.unfinished] = [false, ['a boss']];
  vi.advanceTimersByTime(120_000);
  supervisor.screens.unfinished = [];
  vi.advanceTimersByTime(55_000);
  expect(stopListening).not.toHaveBeenCalled();
  vi.advanceTimersByTime(10_000);
  expect(stopListening).toHaveBeenCalledOnce();
  expect(viewer.notify).toHaveBeenCalledWith('stopping', {});
});

test('a request that arrives while an outdated supervisor exits is served by the next one', async () => {
  const { env } = await office();
  const clients = [1, 2, 3].map(() => socketClient(env));
  const { supervisor } = await clients[0].request('status', {});
  async function askUntilReplaced(client) {
    do await Promise.all(Array.from({ length: 10 }, () => client.request('cards', {})));
    while ((await client.request('status', {})).supervisor.pid === supervisor.pid);
  }
  const asking = Promise.all(clients.map(askUntilReplaced));
  await Promise.all([asking, socketClient(env, { version: '999.0.0' }).connect(false)]);
  await untilGone([supervisor.pid]);
});
