// Builds the released commit and the current code, each in the layout of a packed release.
import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureBundle, root } from '../../bin/bundle.js';

/** The first release, which has database format 1. */
const release = 'a9d5655beaa3cd356cf67c6cde7e4e1bf14a2822';

/** Undefined if the release can be built. */
export const whyNoUpgrade =
  spawnSync('git', ['cat-file', '-e', `${release}^{commit}`], { cwd: root }).status === 0
    ? undefined
    : `The upgrade was not run, because this copy lacks the released commit ${release.slice(0, 7)}. Use a full clone, or run \`git fetch --unshallow\`.`;

/** The release reads its settings file through `conf`, its only library that seatmux no longer installs. */
const confStandIn = `import { readFileSync } from 'node:fs';
export default class {
  constructor(options) { this.options = options; }
  get store() {
    const { cwd, configName, deserialize } = this.options;
    return deserialize(readFileSync(cwd + '/' + configName + '.json', 'utf8'));
  }
}`;

export function installRelease(folder: string): void {
  const source = `${folder}-source`;
  mkdirSync(join(source, 'src/node_modules'), { recursive: true });
  const archive = join(source, 'source.tar');
  const paths = ['bin', 'src', 'themes', 'skills', 'package.json', 'tsconfig.json'];
  execFileSync('git', ['archive', '--output', archive, release, ...paths], { cwd: root });
  execFileSync('tar', ['-xf', archive], { cwd: source });
  symlinkSync(join(root, 'node_modules'), join(source, 'node_modules'));
  writeFileSync(join(source, 'src/node_modules/conf.js'), confStandIn);

  layOut(folder, source);
  const build = `import('./bin/build.js').then((build) => build.buildBundle(process.argv[1], { isShipped: true }))`;
  execFileSync(process.execPath, ['--eval', build, join(folder, 'dist')], { cwd: source });
}

export async function installCurrent(folder: string) {
  const bundle = dirname(await ensureBundle());
  layOut(folder, root);
  for (const name of readdirSync(bundle).filter((each) => /\.c?js$/.test(each)))
    copyFileSync(join(bundle, name), join(folder, 'dist', name));
  // A killed process saves no compiled code, so share what earlier runs have saved.
  symlinkSync(join(bundle, 'compiled'), join(folder, 'dist/compiled'));
}

function layOut(folder: string, source: string) {
  for (const name of ['bin', 'dist']) mkdirSync(join(folder, name), { recursive: true });
  for (const name of ['themes', 'skills', 'node_modules']) symlinkSync(join(source, name), join(folder, name));
  const { name, version } = JSON.parse(readFileSync(join(source, 'package.json'), 'utf8'));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ name, version, type: 'commonjs' }));
  writeFileSync(
    join(folder, 'bin/seatmux.js'),
    `require('../dist/start.cjs').start(require('path').dirname(__dirname));\n`,
  );
}
