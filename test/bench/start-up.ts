import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { Client } from '../../src/client/client.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { openInstaller } from '../install/installer.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { interleaved } from './measure.ts';
import { viewer } from './room.ts';

const bareServer = fileURLToPath(new URL('bare-server.mjs', import.meta.url));

/** The packed release, installed, against Node alone and against a bare server. */
export async function* startUp() {
  await using installer = await openInstaller();
  const {
    installed,
    command: [seatmux],
  } = await installer.install();
  const env = { HOME: join(installer.folder, 'home') };
  mkdirSync(join(env.HOME, '.seatmux'), { recursive: true });
  writeFileSync(
    join(env.HOME, '.seatmux/config.json'),
    JSON.stringify({ providers: { scripted: { protocol: 'acp', command: scriptedSeat } } }),
  );
  const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { env, cwd: env.HOME });

  const bundled = join(installer.folder, 'bare-server.mjs');
  await build({
    entryPoints: [bareServer],
    outfile: bundled,
    bundle: true,
    minify: true,
    format: 'esm',
    platform: 'node',
  });
  for (const [name, bare] of [
    ['a bare server', bareServer],
    ['a bare server, bundled', bundled],
  ]) {
    yield await interleaved(`mcp, to its tools/list reply / ${name}`, 1.3, {
      ours: () => listTools([seatmux, 'mcp'], env),
      baseline: () => listTools([bare], env),
    });
  }

  const status = (name: string, expected: RegExp) =>
    interleaved(`status, ${name} / node -e 0`, 2, {
      ours: async () => assert.match((await node(seatmux, 'status')).stdout, expected),
      baseline: () => node('-e', '0'),
    });
  yield await status('with no supervisor', /^No supervisor/);
  try {
    yield await supervisorStart(
      installed,
      env,
      () => node('-e', '0'),
      () => node(seatmux, 'stop'),
    );
    for (let task = 1; task <= 10; task++) await node(seatmux, 'run', 'scripted', `Task ${task}`);
    yield await status('with a supervisor', /^0 running/);
    yield await roomOpening(seatmux, { env: { ...env, LANG: 'C.UTF-8' }, project: env.HOME });
  } finally {
    await node(seatmux, 'stop', '--force');
  }
}

/** The client is already loaded, as it is in a boss's MCP server. */
function supervisorStart(installed: string, env, baseline, stop) {
  async function ours() {
    const client = new Client({
      home: locateHome(env),
      install: describeInstall(installed),
      env,
      caller: { kind: 'script' },
    });
    await client.ready();
    client.close();
  }
  const prepare = async (side) => side === 'ours' && stop();
  return interleaved('starting the supervisor, to its first reply / node -e 0', 6, { ours, baseline }, prepare);
}

/** The frame must list the seats and show the keys. Closing the terminal is not timed. */
async function roomOpening(seatmux: string, place) {
  let terminal;
  const close = async () => terminal?.[Symbol.asyncDispose]();
  const open = (args: string[], wanted: RegExp) => () =>
    (terminal = viewer([process.execPath, ...args], place)).shows(wanted);
  const sides = { ours: open([seatmux], /Task 10[^]*\? help/), baseline: open(['-p', '"A line"'], /A line/) };
  return interleaved('opening the room, to its first full frame / Node printing a line', 8, sides, close).finally(
    close,
  );
}

/** By hand, as the SDK's client would add the time that it takes to compile the output schemas. */
async function listTools(args: string[], env: Record<string, string>) {
  const server = spawn(process.execPath, args, { env, stdio: ['pipe', 'pipe', 'inherit'] });
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  const replies = createInterface({ input: server.stdout })[Symbol.asyncIterator]();
  const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  send({ id: 1, method: 'initialize', params });
  await replies.next();
  send({ method: 'notifications/initialized' });
  send({ id: 2, method: 'tools/list' });
  assert.ok(JSON.parse((await replies.next()).value).result.tools.length > 0);
  server.stdin.end();
}
