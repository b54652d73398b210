// Installs a checkout's dependencies when they are missing or older than the lockfile.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const stamp = new URL('node_modules/.seatmux-lock', root);
const wanted = `${process.versions.modules}\n${readFileSync(new URL('package-lock.json', root), 'utf8')}`;

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error('Installing dependencies. Where sqlite3 has to be compiled, this takes about two minutes.');
  const { status } = spawnSync('npm', ['ci', '--include=dev'], { cwd: root, stdio: ['ignore', 2, 2] });
  if (status !== 0) process.exit(status ?? 1);
  writeFileSync(stamp, wanted);
}
