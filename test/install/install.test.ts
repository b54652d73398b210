import { chmodSync, chownSync, existsSync, mkdtempSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { chown } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { root } from '../../bin/bundle.js';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { office } from '../support/office.ts';
import { pidsIn, untilGone } from '../support/processes.ts';
import { openInstaller, type Installer } from './installer.ts';

let installer: Installer;
beforeAll(async () => void (installer = await openInstaller()));
afterAll(() => installer.close());

const shell = (script: string, ...args: string[]) =>
  installer.run(['sh', '-ec', script, 'sh', ...args], {}, mkdtempSync(join(installer.folder, 'work-')));

/** Root can write a file whatever its mode is, unless root drops that capability. */
const asPlainUser = process.getuid() === 0 ? ['setpriv', '--bounding-set=-all', '--inh-caps=-all'] : [];

/** A repository of the checkout as it stands, committed or not. */
async function gitUrl() {
  const { stdout } = await shell(
    `git init -q
    git --work-tree="$1" add -A -- "$1" ':!*node_modules'
    git -c user.name=Test -c user.email=test@example.com commit -qm Release
    pwd`,
    root,
  );
  return `git+file://${stdout}`;
}

/** The packed release under another version, with other code in every script. */
async function nextRelease() {
  const { stdout } = await shell(
    String.raw`tar -xzf "$1" && cd package
    npm version --no-git-tag-version 999.0.0 >/dev/null
    perl -pi -e 's|^//[0-9a-f]{16}$|//0123456789abcdef\n0;|' dist/*.js
    echo "$PWD/$(npm pack --silent)"`,
    installer.tarball,
  );
  return stdout;
}

test('the package holds only what runs, and depends only on the native modules', async () => {
  const files = (await installer.run(['tar', '-tzf', installer.tarball])).stdout.replaceAll('package/', '').split('\n');
  const kinds = new Set(files.map((file) => file.replace(/^(dist|themes|skills|fixtures\/scripted-seat)\/.*/, '$1')));
  expect([...kinds].sort()).toEqual([
    'LICENSE',
    'README.md',
    'bin/seatmux.js',
    'dist',
    'fixtures/scripted-seat',
    'package.json',
    'skills',
    'themes',
  ]);
  const read = async (file) => (await installer.run(['tar', '-xzOf', installer.tarball, `package/${file}`])).stdout;
  expect(Object.keys(JSON.parse(await read('package.json')).dependencies)).toEqual([
    '@anthropic-ai/sandbox-runtime',
    'node-pty',
    'sqlite3',
  ]);
  expect(await read('dist/LICENSES.txt')).toMatch(/^react .*\n\nMIT License/m);
});

test.each([
  { from: 'the tarball', source: async () => installer.tarball, builds: false },
  { from: 'a git URL', source: gitUrl, builds: true },
])(
  'installed from $from, it does the main job for a user who cannot write to its folder',
  async ({ source, builds }) => {
    const { prefix, installed, command } = await installer.install(await source());
    await shell('chmod -R a-w "$1"', prefix);
    await expect(installer.run([...asPlainUser, 'touch', join(installed, 'mine')])).rejects.toThrow(/denied/);

    const { boss, room, person, project, home } = await office({}, [...asPlainUser, ...command]);
    const screen = room({ columns: 120, rows: 36 });
    const task = await boss.start('[[run touch made.txt && echo it ran]] [[result]]', { provider: 'claude' });
    await boss.prompt(task);
    await screen.shows(/claude asks to run[^]*touch made.txt[^]*y allow/);
    screen.press('y');
    expect(await boss.result(task)).toMatchObject({ status: 'succeeded', output: expect.stringContaining('it ran') });
    expect(existsSync(join(project, 'made.txt'))).toBe(true);

    const demo = person(['demo'], { columns: 160, rows: 45 });
    await demo.shows(/scripted seats[^]*node test\/login\.mjs/);
    demo.press('q');
    expect((await demo.exited).exitCode).toBe(0);
    expect(['.cache', 'Library/Caches'].some((cache) => existsSync(join(home, cache, 'seatmux')))).toBe(builds);
  },
);

describe.each(['npm', 'pnpm'])('installed with %s', (manager) => {
  test('an upgrade while tasks run loses none', async () => {
    const { installed, command, upgrade } = await installer.install(installer.tarball, { manager });
    const tool = { protocol: 'terminal', command: ['/bin/sh', '-c', 'echo drawn'] };
    const { boss, room, json, project } = await office({ providers: { tool } }, command);
    const task = await boss.start('[[run true]] [[say went on]]');
    const prompt = await boss.prompt(task);
    const screen = room();
    await screen.shows('y allow');
    const older = (await json('status')).supervisor;

    // During an upgrade, the install folder is briefly empty. The next tasks need code that has not run yet.
    const folder = (await shell('cd "$1" && pwd -P', installed)).stdout;
    renameSync(folder, `${folder}.away`);
    expect(await boss.run('Go', { provider: 'tool' })).toMatchObject({ status: 'succeeded', output: 'drawn' });
    expect((await boss.run('[[run echo parsed]] [[result]]')).output).toBe('parsed\n');
    await boss.run('[[fail 429 Resets in 2 hours.]]', { provider_options: { model: 'large' } });
    renameSync(`${folder}.away`, folder);
    expect(await json('cooldown')).toMatchObject([{ provider: 'scripted', model: 'large' }]);

    await upgrade(await nextRelease());
    // pnpm clears the old release away later.
    if (manager === 'pnpm') rmSync(folder, { recursive: true, force: true });
    expect(await json('status')).toMatchObject({ supervisor: older, running: 1 });

    await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
    await untilGone([older.pid]);
    expect(await boss.result(task)).toMatchObject({ status: 'succeeded', output: 'went on' });
    expect((await json('status')).supervisor.version).toBe('999.0.0');
    await screen.shows('went on');

    // The watchdog of a supervisor from before an upgrade runs the `sweep` that came after.
    const pids = join(project, 'pids');
    const stubborn = await boss.start(`[[run trap '' HUP; echo $$ >${pids}; exec sleep 600]]`);
    await boss.call('answer_prompt', { ...(await boss.prompt(stubborn)).ids, decision: 'allow' });
    const left = await pidsIn(pids);
    screen.press('q');
    await screen.exited;
    const { pid } = (await json('status')).supervisor;
    await upgrade(installer.tarball);
    boss.pause();
    process.kill(pid, 'SIGKILL');
    await untilGone(left);
  });

  test('a native module that fails says why from every face, and the mend that it names works', async () => {
    const { dependencies, command } = await installer.install(installer.tarball, {
      manager,
      flags: ['--ignore-scripts'],
    });
    const providers = Object.fromEntries(builtInIds.map((id) => [id, { enabled: false }]));
    const { boss, script, json } = await office({ providers }, [...asPlainUser, ...command]);
    async function toldEverywhere(subject: string, cause: RegExp) {
      const { message, next } = await boss.refusal('list');
      expect(message).toMatch(cause);
      expect(await script(['ls'])).toMatchObject({ exitCode: 1, stderr: expect.stringContaining(next) });
      expect((await json('doctor')).faults).toEqual([{ subject, error: message, mend: next }]);
      return next;
    }

    const mend = await toldEverywhere('sqlite3', /sqlite3 has no binary.*install script was skipped/);
    await shell(mend.slice(mend.indexOf('npm run')));

    const prebuilt = join(dependencies, `node-pty/prebuilds/${process.platform}-${process.arch}`);
    const binary = join(prebuilt, 'pty.node');
    renameSync(binary, `${binary}.good`);
    writeFileSync(binary, 'built for another system '.repeat(100));
    const compile = await toldEverywhere('node-pty', /node-pty does not load in Node v.*(ELF header|mach-o)/i);
    expect(compile).toContain('npm_config_build_from_source=true npm run install');
    renameSync(`${binary}.good`, binary);

    // Only macOS has this file. On Linux an empty one stands in.
    const helper = join(prebuilt, 'spawn-helper');
    writeFileSync(helper, '', { flag: 'a' });
    chmodSync(helper, 0o644);
    if (await giveAway(helper)) {
      expect(await toldEverywhere('node-pty', /spawn-helper lacks its execute bit/)).toMatch(
        /chmod \+x .*spawn-helper/,
      );
      chownSync(helper, 0, 0);
    }
    expect((await boss.run('[[say it starts]]')).output).toBe('it starts');
    expect(statSync(helper).mode & 0o111).toBe(0o111);
  });
});

/** Makes a file another user's. Only the real root can. */
function giveAway(path: string) {
  return chown(path, 65534, 65534).then(
    () => true,
    () => false,
  );
}
