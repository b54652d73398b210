import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Background } from '../../src/core/seats/background.ts';
import { backgroundAmong, psScripts } from '../../src/process/background.ts';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { office } from '../support/office.ts';
import { untilGone } from '../support/processes.ts';
import { sandbox } from '../support/sandbox.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';

shareSupervisor();

const full = { providers: { scripted: { tier: 'full' } } };
const idle = '[[run nohup sleep 600 >/dev/null 2>&1 & echo $! >pid]]';

test('a command that stays idle holds up one task briefly, and every result names it', async () => {
  const { boss, json } = await office(full);
  const warnings = [expect.stringMatching(/^Still running.*`sleep 600`/)];
  const waits = async ({ invocation_id }) =>
    /Waiting for the background/.test(JSON.stringify(await json('export', invocation_id)));
  const first = await boss.run(`${idle} [[say Watching.]]`);
  expect(first).toMatchObject({ status: 'succeeded', output: 'Watching.', warnings });
  const second = await boss.run('[[say Next.]]', { session_id: first.session_id });
  expect(second).toMatchObject({ output: 'Next.', warnings });
  expect([await waits(first), await waits(second)]).toEqual([true, false]);
});

test('a command that listens is waited for while it is busy, as tests start servers too', async () => {
  const { boss, project } = await office(full);
  const tests = `const fs = require('fs');
    require('net').createServer().listen(0, '127.0.0.1', () => {
      fs.writeFileSync('listening', '');
      while (!fs.existsSync('gate'));
      fs.writeFileSync('report', '');
      process.exit();
    });`;
  writeFileSync(join(project, 'tests.cjs'), tests);
  const task = await boss.start('[[run node tests.cjs >/dev/null 2>&1 & until test -e listening; do :; done]]');
  const doing = ({ activity, status }) => (status === 'running' ? activity?.tool_name : status);
  await expect.poll(async () => doing(await boss.look(task))).toMatch(/^(background|succeeded)$/);
  writeFileSync(join(project, 'gate'), '');
  expect((await boss.result(task)).files_changed).toContain('report');
});

// The sandbox's proxy looks like this while it exits: it still has its port, but no longer has a command line.
test('a command that listens for a moment is not given up on as a server', async () => {
  const command = { pid: 1, cpuMs: new Map([[1, 0]]), lines: ['sleep 3'], isMountPoint: () => false, isServer: false };
  // The pauses between the first six polls add up to more than the time that seatmux waits for a server.
  const looks = [...Array(6).fill([command]), [{ ...command, isServer: true }], []];
  const background = new Background(async () => looks.shift());
  await background.waitFor({ isCalledAway: false, mask: String, doing() {}, note() {}, warn: expect.unreachable });
  expect([background.isRunning, looks]).toEqual([false, []]);
});

test('a command that ends between two reads is no server, and is named by its process', async () => {
  const scripts = { rows: 'echo 7 1 1 0', details: String.raw`printf '7\0\0'` };
  const commands = await backgroundAmong([7], new LocalMachine({ homeId: 'test' }), scripts);
  expect(commands).toMatchObject([{ lines: ['process 7'], isServer: false }]);
});

test('a message ends the wait with another turn, and a cancel ends the command', async () => {
  const { boss, project } = await office(full);
  const task = await boss.start(idle);
  const doing = async () => (await boss.look(task)).activity?.tool_name;
  await expect.poll(doing).toBe('background');
  await boss.call('steer', { invocation_id: task.invocation_id, message: '[[ask Go? | A | B]]' });
  await boss.call('answer_prompt', { ...(await boss.prompt(task)).ids, answers: { 'Go?': 'A' } });
  await expect.poll(doing).toBe('background');
  expect((await boss.call('cancel', { id: task.invocation_id })).invocation.status).toBe('cancelled');
  await untilGone([Number(readFileSync(join(project, 'pid'), 'utf8'))]);
});

test('a seat that is not kept warm takes its commands with it, and the result says so', async () => {
  const { boss } = await office({ ...full, keep_warm_seconds: 0 });
  const server = `node -e 'require("net").createServer().listen(0, "127.0.0.1")' >/dev/null 2>&1 &`;
  expect((await boss.run(`[[run ${server}]]`)).warnings).toEqual([
    expect.stringMatching(/^These background commands ended unfinished.*`node -e/),
  ]);
});

test.for([undefined, psScripts])('commands are told from MCP servers, by /proc and by ps (%$)', async (scripts) => {
  const { project, env } = await sandbox();
  const cli = `const { spawn } = require('child_process');
    spawn('sleep', ['601'], { detached: true });
    spawn('sleep', ['602']);
    spawn('sh', ['-c', 'sleep 603; :'], { detached: true, stdio: 'ignore' });
    const listen = 'require("net").createServer().listen(0, "127.0.0.1", console.log)';
    spawn('node', ['-e', listen], { detached: true, stdio: ['ignore', 1, 2] });`;
  const machine = new LocalMachine({ homeId: 'test' });
  const child = await machine.spawn({ argv: ['node', '-e', cli], cwd: project, env }, randomUUID(), () => {});
  onTestFinished(() => child.end());
  await once(child.output, 'data');
  await expect
    .poll(async () => backgroundAmong(await child.tree(), machine, scripts))
    .toMatchObject([
      { lines: ['sh -c sleep 603; :'], isServer: false },
      { lines: [expect.stringMatching(/^node -e/)], isServer: true },
    ]);
});
