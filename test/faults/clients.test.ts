import { once } from 'node:events';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { office, spawnMcpServers } from '../support/office.ts';
import { freeze, untilGone } from '../support/processes.ts';
import { socketClient } from '../support/socket-client.ts';
import { superviseWith } from '../support/supervisor.ts';

spawnMcpServers();

test('a control room that stops reading holds up no seat, and catches up', async () => {
  const { boss, room: openRoom } = await office();
  // The room shows a finished answer from its start, so a tool call separates the last answer from the long one.
  const task = await boss.start(
    '[[say Ready.]] [[run true]] [[big 8000000]] [[pretend Read a]] [[say The last word.]]',
  );
  const prompt = await boss.prompt(task);
  const room = openRoom();
  await room.shows('Ready.');
  const thaw = freeze(room.pid);
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  expect((await boss.result(task)).status).toBe('succeeded');
  await thaw();
  await room.shows('The last word.');
});

test('a result that went to a client which never reads it goes to the next wait', async () => {
  const { boss, env } = await office();
  const [stuck, next] = [socketClient(env), socketClient(env)];
  const { invocation_id } = await next.request('start', { ...boss.task('[[say kept]]'), request_id: 'one' });
  const wait = async (client) => (await client.request('wait', { wait_seconds: 50 })).reply.updates;
  expect(await wait(stuck)).toHaveLength(1);
  await expect.poll(() => wait(next), { interval: 500 }).toMatchObject([{ invocation_id, output: 'kept' }]);
});

test('a client that asks and never reads fills no memory, and keeps no supervisor from stopping', async () => {
  const { boss, env, script, seatmuxHome, supervisorPid } = await office();
  const pid = await superviseWith(['--max-old-space-size=80'], env);
  const { invocation_id } = await boss.run('[[big 200000]]');
  const socket = createConnection(join(seatmuxHome, 'supervisor.sock')).on('error', () => {});
  const send = (id, method, params) => {
    const body = JSON.stringify({ jsonrpc: '2.0', id, method, params });
    socket.write(`Content-Length: ${body.length}\r\n\r\n${body}`);
  };
  send(0, 'hello', { version: '0.0.0', caller: { kind: 'script' }, pid: process.pid, env });
  await once(socket, 'data');
  socket.pause();
  for (let id = 1; id < 1000; id++) {
    send(id, 'show', { id: invocation_id });
    await boss.call('list');
  }
  expect(await supervisorPid()).toBe(pid);
  await script(['stop']);
  await untilGone([pid]);
});
