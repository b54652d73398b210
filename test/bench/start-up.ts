import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { openInstaller } from '../install/installer.ts';
import { interleaved } from './measure.ts';

const bareServer = fileURLToPath(new URL('bare-server.mjs', import.meta.url));

/** The packed release, installed, against Node alone and against a bare server. */
export async function* startUp() {
  await using installer = await openInstaller();
  const [seatmux] = (await installer.install()).command;
  const env = { HOME: join(installer.folder, 'home') };
  mkdirSync(join(env.HOME, '.seatmux'), { recursive: true });
  writeFileSync(join(env.HOME, '.seatmux/config.json'), '{ "max_running": 4 }');
  const node = (...args: string[]) => promisify(execFile)(process.execPath, args, { env });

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
  await node(seatmux, 'ls');
  try {
    yield await status('with a supervisor', /^0 running/);
  } finally {
    await node(seatmux, 'stop');
  }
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
