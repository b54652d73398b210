// `npm run package [-- FOLDER]`: the release as a tarball, with its bundle and without its source.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { buildBundle, externalModules } from './build.js';
import { root } from './bundle.js';

const copied = ['themes', 'skills', 'fixtures/scripted-seat', 'README.md', 'LICENSE'];
// CommonJS, because Node's ES module loader alone would make `seatmux status` take a third longer.
const command = `#!/usr/bin/env node
require('../dist/start.cjs').start(require('node:path').dirname(__dirname));
`;

const manifestOf = (folder) => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));

function releaseManifest() {
  const { name, version, description, license, bin, engines, os, dependencies } = manifestOf(root);
  const externals = Object.fromEntries(externalModules.map((each) => [each, dependencies[each]]));
  return { name, version, description, license, type: 'commonjs', bin, engines, os, dependencies: externals };
}

/** The bundle contains third-party code, whose licences must be distributed with it. */
function notices(inputs) {
  const folders = new Set(inputs.flatMap((path) => /^.*\/node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  const texts = [...folders].sort().map((folder) => {
    const { name, version, license } = manifestOf(folder);
    const files = readdirSync(folder).filter((file) => /^(licen[sc]e|copying|notice)/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map((file) => readFileSync(join(folder, file), 'utf8'))];
  });
  return texts.map((parts) => parts.join('\n\n').trim()).join('\n\n-----\n\n');
}

const destination = resolve(process.argv[2] ?? root);
const stage = mkdtempSync(join(tmpdir(), 'seatmux-package-'));
try {
  const inputs = await buildBundle(join(stage, 'dist'));
  writeFileSync(join(stage, 'dist/LICENSES.txt'), `${notices(inputs)}\n`);
  for (const path of copied.filter((each) => existsSync(join(root, each))))
    cpSync(join(root, path), join(stage, path), { recursive: true });
  mkdirSync(join(stage, 'bin'));
  writeFileSync(join(stage, 'bin/seatmux.js'), command, { mode: 0o755 });
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify(releaseManifest(), undefined, 2)}\n`);
  mkdirSync(destination, { recursive: true });
  const name = execFileSync('npm', ['pack', '--loglevel=warn', '--pack-destination', destination], { cwd: stage });
  console.log(join(destination, name.toString().trim()));
} finally {
  rmSync(stage, { recursive: true, force: true });
}
