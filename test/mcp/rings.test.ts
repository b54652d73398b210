import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { bellFor } from '../../src/mcp/bells.ts';
import { settingsSchema } from '../../src/settings/schema.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { socketClient } from '../support/socket-client.ts';

spawnMcpServers();

const token = 'a-token-of-the-host';
const interactive = { CLAUDE_CODE_ENTRYPOINT: 'cli', CLAUDE_CODE_MESSAGING_TOKEN: token };

/** An office whose boss says that it is Claude Code, with a socket of the test's own in place of the host's. */
async function rungOffice(settings = {}) {
  const opened = await office(settings);
  const path = join(opened.root, 'host.sock');
  const rings: string[] = [];
  const host = createServer(async (socket) => {
    const [auth, user] = (await text(socket)).trim().split('\n');
    if (JSON.parse(auth).token === token) rings.push(JSON.parse(user).message.content);
  });
  await once(host.listen(path), 'listening');
  onTestFinished(() => void host.close());
  const env = { ...opened.env, ...interactive, CLAUDE_CODE_MESSAGING_SOCKET: path };
  return { ...opened, host, rings, boss: await opened.anotherBoss({ name: 'claude-code', env }) };
}

test("a prompt and a result each ring, with no seat's words, and the token goes nowhere else", async () => {
  const { boss, rings, root, home, configure } = await rungOffice();
  const notified = join(root, 'notified');
  configure({ notify_command: ['sh', '-c', `env >${notified}.new; mv ${notified}.new ${notified}`] });
  const { invocation_id, next } = await boss.start('[[run env]] [[result]]');
  expect(next).toContain('you will be rung');
  await expect.poll(() => rings).toEqual([`seatmux ring 1: there is news of ${invocation_id}. Please call wait.`]);

  const [{ prompt_id }] = (await boss.call('wait')).updates[0].prompts;
  const answered = await boss.call('answer_prompt', { invocation_id, prompt_id, decision: 'allow' });
  expect(answered.next).toContain('you will be rung');
  await expect.poll(() => rings[1]).toBe(`seatmux ring 2: there is news of ${invocation_id}. Please call wait.`);
  const [{ output }] = (await boss.call('wait')).updates;
  await expect.poll(() => readFileSync(notified, 'utf8')).toContain('HOME=');
  expect(output).toContain('HOME=');
  expect(output + readFileSync(notified, 'utf8')).not.toContain('MESSAGING_TOKEN');
  expect((await execa('grep', ['-rl', '-D', 'skip', token, home], { reject: false })).exitCode).toBe(1);
});

test('after /clear only the new chat is rung, and a host that has gone costs only the ring', async () => {
  const { boss, rings, host, script } = await rungOffice();
  const old = await boss.start('[[run true]]', { manager_session_id: 'before', wait: true });
  await boss.call('list', { manager_session_id: 'after' });
  await script(['cancel', old.invocation_id]);
  const { invocation_id } = await boss.start('x');
  await expect.poll(() => rings).toEqual([expect.stringContaining(`news of ${invocation_id}.`)]);
  await boss.call('wait');

  host.close();
  const unrung = await boss.start('[[say Kept.]]');
  // Each call postpones a ring, so poll at an interval that is longer than a ring's delay.
  const advice = async () => (await boss.call('start_agent', boss.task('[[sleep 600000]]', { queue: true }))).next;
  await expect.poll(advice, { interval: 1500 }).toContain('then call wait');
  expect((await boss.result(unrung)).output).toBe('Kept.');
});

test('with no call, the MCP server carries a pipeline through a kill and an upgrade, and rings once at its end', async () => {
  const { boss, rings, env, root, json, script, configure, supervisorPid } = await rungOffice();
  const [scripts, begun] = [join(root, 'scripts'), join(root, 'begun')];
  const turns = [`[[run touch ${begun}]] [[sleep 600000]]`, 'x', '[[fail 429 Resets in 2 hours.]]', 'x'];
  writeFileSync(scripts, turns.map((turn) => `${JSON.stringify(turn)}\n`).join(''));
  configure({ providers: { scripted: { tier: 'full', env: { SCRIPTED_SEAT_SCRIPTS: scripts } } } });

  const { invocation_id } = await boss.start('Work', { keep_going: true });
  await expect.poll(() => existsSync(begun)).toBe(true);
  process.kill(await supervisorPid(), 'SIGKILL');
  await expect.poll(() => rings).toEqual([expect.stringContaining(`news of ${invocation_id}.`)]);
  expect((await boss.call('wait')).updates).toMatchObject([{ invocation_id, status: 'succeeded' }]);

  const limited = await boss.start('More work', { keep_going: true });
  await expect.poll(async () => (await boss.look(limited)).waiting?.on).toBe('quota');
  const older = await supervisorPid();
  await socketClient(env, { version: '999.0.0' }).requestIfRunning('status', {});
  await untilGone([older]);
  await expect.poll(supervisorPid).toBeDefined();
  await script(['cooldown', '--clear']);
  await expect.poll(() => rings[1]).toContain(`news of ${limited.invocation_id}.`);
  expect((await json('show', limited.invocation_id)).status).toBe('succeeded');
});

test('an MCP server that cannot ring still restarts a dead supervisor, and so does run', async () => {
  const { boss, script, json, supervisorPid } = await office();
  async function kill() {
    const pid = await supervisorPid();
    process.kill(pid, 'SIGKILL');
    await untilGone([pid]);
  }
  expect((await boss.start('[[sleep 600000]]')).next).toContain('then call wait');
  await kill();
  await expect.poll(supervisorPid).toBeDefined();
  await boss.close();

  const running = script(['run', 'scripted', '[[sleep 600000]]', '--json']);
  await expect.poll(async () => (await json('status')).running).toBe(1);
  await kill();
  expect(JSON.parse((await running).stdout).status).toBe('interrupted');
});

test('only an interactive host that takes messages has a bell, and Codex only by choice', async () => {
  const { env: usual, home, project } = await sandbox();
  const env = { ...usual, ...interactive, CLAUDE_CODE_MESSAGING_SOCKET: 'unused', CLAUDE_PROJECT_DIR: project };
  const turn = (turn_trigger, thread_source = 'user') => ({
    meta: { threadId: 'abc', 'x-codex-turn-metadata': { turn_trigger, thread_source } },
  });
  const has = (clientName, wake_boss, more = {}) =>
    bellFor({ clientName, env, ...turn('user'), ...more }, settingsSchema.parse({ wake_boss })) !== undefined;

  const choices = [undefined, true, false];
  expect(choices.map((choice) => has('claude-code', choice))).toEqual([true, true, false]);
  expect(choices.map((choice) => has('codex-mcp-client', choice))).toEqual([false, true, false]);
  expect(has('a host started from the shell of Claude Code', true)).toBe(false);
  const turns = [turn('queue'), turn('exec'), turn('user', 'subagent'), { meta: {} }];
  expect(turns.map((each) => has('codex-mcp-client', true, each))).toEqual([true, false, false, false]);

  for (const file of [join(home, '.claude/settings.json'), join(project, '.claude/settings.local.json')]) {
    mkdirSync(join(file, '..'), { recursive: true });
    for (const crossSessionInbound of ['hold', 'accept']) {
      writeFileSync(file, JSON.stringify({ crossSessionInbound }));
      expect(has('claude-code', true)).toBe(crossSessionInbound === 'accept');
    }
  }
});
