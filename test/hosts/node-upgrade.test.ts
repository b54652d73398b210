import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { command, runCommand } from '../support/command.ts';
import { office } from '../support/office.ts';

const checkout = resolve(command[1], '../..');

/** A version manager's folder, where `layout` is the path of one release's prefix. */
async function versionManager(layout: string, isSeatmuxInside: boolean) {
  const opened = await office();
  const prefixOf = (release) => join(opened.home, "it's here", layout.replace('RELEASE', release));
  const pretence = join(opened.root, 'exec-path.cjs');
  writeFileSync(pretence, 'process.execPath = process.env.PRETENDED_NODE');

  /** Installs a fake Node release. It runs the current Node, with `process.execPath` set to the release's path. */
  function install(release, body = `PRETENDED_NODE=$0 exec '${command[0]}' -r '${pretence}' "$@"`) {
    const [node, root] = ['bin/node', 'lib/node_modules/seatmux'].map((name) => join(prefixOf(release), name));
    for (const path of [node, root]) mkdirSync(dirname(path), { recursive: true });
    writeFileSync(node, `#!/bin/sh\n${body}`, { mode: 0o755 });
    symlinkSync(checkout, root);
    return [node, isSeatmuxInside ? join(root, 'bin/seatmux.js') : command[1]];
  }
  const uninstall = (release) => rmSync(prefixOf(release), { recursive: true });
  const run = (seatmux, ...args) => runCommand(args, { env: opened.env, cwd: opened.project }, seatmux);

  /** What a host would run, less the arguments that make it an MCP server. */
  function registered() {
    const { command: file, args } = JSON.parse(readFileSync(join(opened.home, '.claude.json'), 'utf8')).mcpServers
      .seatmux;
    return [file, ...args.slice(0, args.indexOf('mcp'))];
  }
  return { ...opened, install, uninstall, run, registered };
}

test.for([
  ['mise', '.local/share/mise/installs/node/RELEASE', true],
  ['nvm', '.nvm/versions/node/vRELEASE', true],
  ['fnm', 'Library/Application Support/fnm/node-versions/vRELEASE/installation', true],
  ['asdf', '.asdf/installs/nodejs/RELEASE', true],
  ['nodenv', '.nodenv/versions/RELEASE', true],
  ['n', 'n/versions/node/RELEASE', false],
  ['Volta', '.volta/tools/image/node/RELEASE', false],
  ['Homebrew', 'brew/Cellar/node@22/RELEASE_1', false],
] as const)('under %s, a host still starts seatmux once Node has been upgraded', async ([, layout, isInside]) => {
  const { install, uninstall, run, registered, root } = await versionManager(layout, isInside);
  expect(await run(install('22.9.0'), 'setup', 'claude', '--yes')).toMatchObject({ exitCode: 0 });
  install('22.9.1', 'exit 1');
  const upgraded = install('22.10.0');
  install('24.0.0', 'echo another major; exit 0');
  uninstall('22.9.0');
  // A host that was opened from the Dock has no version manager on its PATH.
  writeFileSync(join(root, 'bin/no-node'), '#!/bin/sh\nexit 1', { mode: 0o755 });
  renameSync(join(root, 'bin/no-node'), join(root, 'bin/node'));

  expect(await run(registered(), 'status')).toMatchObject({ exitCode: 0, stdout: expect.stringMatching(/supervisor/) });
  expect((await run(upgraded, 'setup', 'claude')).stdout).toContain('nothing to change');
});

test('a chat that was open during the upgrade can still start a supervisor', async () => {
  const { install, uninstall, anotherBoss } = await versionManager('node/RELEASE', true);
  const boss = await anotherBoss({ seatmux: install('22.9.0') });
  install('22.9.1');
  uninstall('22.9.0');
  expect((await boss.run('[[say Still here.]]')).output).toBe('Still here.');
});

test('setup moves the hosts to the copy that runs it, and a host is told when no copy is left', async () => {
  const { install, uninstall, run, registered } = await versionManager('node/RELEASE', true);
  await run(install('22.9.0'), 'setup', 'claude', '--yes');
  expect((await run(install('22.9.1'), 'setup', 'claude', '--yes')).stdout).toContain('Set up claude.');
  ['22.9.0', '22.9.1'].forEach(uninstall);
  expect(await run(registered(), 'status')).toMatchObject({
    exitCode: 127,
    stderr: expect.stringMatching(/22\.9\.1.*Install seatmux again/),
  });
});

test('the entry that is printed for any other host outlasts an upgrade too', async () => {
  const { install, uninstall, run } = await versionManager('node/RELEASE', true);
  const { stdout } = await run(install('22.9.0'), 'setup', 'other');
  const { command: file, args } = JSON.parse(/\{.*\}/.exec(stdout)[0]).mcpServers.seatmux;
  install('22.9.1');
  uninstall('22.9.0');
  expect(await run([file, args[0]], 'status')).toMatchObject({ exitCode: 0 });
});
