import { execFile } from 'node:child_process';
import { mkdir, mkdtemp, readdir, realpath, rm, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { startModel } from '../../fixtures/scripted-model/server.mjs';
import { fixture } from './fixture.ts';

/** Each file in this folder points one CLI at the scripted model, and returns the variables that the CLI needs. */
const clisFolder = new URL('clis/', import.meta.url);
const clis = await Promise.all(
  (await readdir(clisFolder)).map((name) => import(fileURLToPath(new URL(name, clisFolder)))),
);

/** The command of the scripted ACP agent. */
export const scriptedSeat = [process.execPath, fixture('scripted-seat/seat.mjs')];

export type Sandbox = Awaited<ReturnType<typeof openSandbox>>;

/** A sandbox that is removed when the running test ends. */
export async function sandbox(): Promise<Sandbox> {
  const { onTestFinished } = await import('vitest');
  const opened = await openSandbox();
  onTestFinished(opened.close);
  return opened;
}

/** A scratch home and git project, and an environment in which the pinned CLIs know only the scripted model. */
export async function openSandbox() {
  // Not in /tmp, which Codex's sandbox may always write, nor in the checkout, whose repository the CLIs would find.
  const root = await realpath(await mkdtemp('/var/tmp/seatmux-'));
  // Reach the folders through a symlink, so that their real paths differ. On a Mac, /tmp and /var are such links.
  await mkdir(join(root, 'private'));
  await symlink('private', join(root, 'linked'));
  const [home, project, temp] = ['home', 'project', 'tmp'].map((name) => join(root, 'linked', name));
  const bin = join(root, 'bin');
  const model = await startModel();
  const env: Record<string, string> = {
    PATH: [bin, fixture('clis/node_modules/.bin'), '/usr/bin', '/bin', '/usr/sbin', '/sbin'].join(':'),
    HOME: home,
    TMPDIR: temp,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_CEILING_DIRECTORIES: dirname(root),
  };

  await Promise.all([home, project, temp, bin].map((folder) => mkdir(folder, { recursive: true })));
  await Promise.all([
    // Node's own folder stays off the PATH: a developer's global agent CLIs are installed there.
    symlink(process.execPath, join(bin, 'node')),
    ...clis.map(async ({ setUp }) => Object.assign(env, await setUp({ home, bin, url: model.url }))),
    writeFile(join(home, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n'),
    writeFile(join(project, 'README.md'), '# Project\n'),
  ]);
  const firstCommit =
    'git init -q -b main --template= && git add . && git -c maintenance.auto=false commit -q -m Start';
  await promisify(execFile)('/bin/sh', ['-c', firstCommit], { cwd: project, env });

  const close = async () => {
    await model.close();
    await rm(root, { recursive: true, force: true, maxRetries: 5 });
  };
  return { root, home, project, env, model, close };
}
