import { mkdirSync, mkdtempSync, realpathSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { root } from '../../bin/bundle.js';
import { startRegistry } from './registry.ts';

/** The commands of docs/install.md. */
const installCommands = {
  npm: ['npm', 'install', '-g', '--allow-scripts=sqlite3'],
  pnpm: ['pnpm', 'add', '-g', '--allow-build=sqlite3'],
};

export type Installer = Awaited<ReturnType<typeof openInstaller>>;

/** Packs the release, and installs with the real package managers into scratch prefixes, far from the checkout. */
export async function openInstaller() {
  const folder = realpathSync(mkdtempSync('/var/tmp/seatmux-install-'));
  const registry = await startRegistry();
  const tools = join(folder, 'tools');
  mkdirSync(tools);
  symlinkSync(process.execPath, join(tools, 'node'));
  symlinkSync(await which('npm'), join(tools, 'npm'));
  symlinkSync(join(root, 'node_modules/.bin/pnpm'), join(tools, 'pnpm'));
  const env = {
    ...registry.env,
    HOME: folder,
    PATH: `${tools}:/usr/bin:/bin`,
    GIT_CONFIG_NOSYSTEM: '1',
    npm_config_audit: 'false',
    npm_config_update_notifier: 'false',
    // By default pnpm hard-links files to its store, so a test that damages one install would damage them all.
    npm_config_package_import_method: 'copy',
  };
  const run = ([file, ...args]: string[], more = {}, cwd = folder) =>
    execa(file, args, { cwd, env: { ...env, ...more }, extendEnv: false });
  const { stdout: tarball } = await run(['node', join(root, 'bin/package.js'), folder]);

  async function install(source = tarball, { manager = 'npm', flags = [] } = {}) {
    const prefix = mkdtempSync(join(folder, 'my prefix-'));
    const bin = join(prefix, 'bin');
    const places = { PATH: `${bin}:${env.PATH}`, npm_config_prefix: prefix, PNPM_HOME: bin };
    const upgrade = (to: string) => run([...installCommands[manager], ...flags, to], places);
    await upgrade(source);
    const modules = manager === 'npm' ? join(prefix, 'lib/node_modules') : join(bin, 'global/5/node_modules');
    const installed = join(modules, 'seatmux');
    const dependencies = manager === 'npm' ? join(installed, 'node_modules') : join(realpathSync(installed), '..');
    return { prefix, installed, dependencies, command: [join(bin, 'seatmux')], upgrade };
  }

  async function close() {
    registry.close();
    await run(['sh', '-c', 'chmod -R u+w "$0" && rm -rf "$0"', folder], {}, '/');
  }
  return { folder, tarball, run, install, close, [Symbol.asyncDispose]: close };
}
