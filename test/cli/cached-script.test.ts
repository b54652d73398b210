import {
  chmodSync,
  chownSync,
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { builtRoot, runCommand } from '../support/command.ts';
import { sandbox } from '../support/sandbox.ts';

/** A copy of the bundle that has no cache yet. */
async function newBundle() {
  const { root, home, env, project } = await sandbox();
  const folder = join(root, 'bundle');
  cpSync(dirname(builtRoot), folder, { recursive: true, filter: (path) => !path.endsWith('/compiled') });
  const seatmux = [process.execPath, join(folder, 'install/bin/seatmux.js')];
  const run = (...args) => runCommand(args, { env, cwd: project }, seatmux);
  const cachesIn = (parent) => readdirSync(join(parent, 'compiled')).map((name) => join(parent, 'compiled', name));
  return { folder, seatmuxHome: join(home, '.seatmux'), run, cachesIn };
}

const nothingToStop = { exitCode: 0, stdout: 'No supervisor is running.', stderr: '' };

test('a command leaves a cache once, and replaces one that is damaged', async () => {
  const { folder, run, cachesIn } = await newBundle();
  await run('stop');
  const [cache] = cachesIn(folder);
  const first = statSync(cache).ino;
  expect(await run('stop')).toMatchObject(nothingToStop);
  expect(statSync(cache).ino).toBe(first);

  const damaged = readFileSync(cache).fill(0xff, 1000, 100_000);
  writeFileSync(cache, damaged);
  expect(await run('stop')).toMatchObject(nothingToStop);
  expect(readFileSync(cache).equals(damaged)).toBe(false);
});

test("a new script of the same length does not run the old one's cache, and removes it", async () => {
  const { folder, run, cachesIn } = await newBundle();
  await run('stop');
  const script = join(folder, 'main.js');
  const changed = readFileSync(script, 'utf8').replaceAll('No supervisor is running.', 'No supervisor is working.');
  writeFileSync(script, changed.replace(/^\/\/\w+/, '//0123456789abcdef'));
  expect((await run('stop')).stdout).toBe('No supervisor is working.');
  expect(cachesIn(folder)).toEqual([expect.stringContaining('0123456789abcdef')]);
});

test("beside a bundle that is not the person's nothing is kept, and the home takes the cache once there is one", async () => {
  const { folder, seatmuxHome, run, cachesIn } = await newBundle();
  if (process.getuid() === 0) chownSync(folder, 65534, 65534);
  else chmodSync(folder, 0o555);
  onTestFinished(() => chmodSync(folder, 0o755));
  expect(await run('stop')).toMatchObject(nothingToStop);
  expect(existsSync(seatmuxHome)).toBe(false);

  mkdirSync(seatmuxHome);
  await run('stop');
  expect([existsSync(join(folder, 'compiled')), cachesIn(seatmuxHome).length]).toEqual([false, 1]);
});
