import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { root } from '../../bin/bundle.js';

const readJson = (path: string) => JSON.parse(readFileSync(join(root, path), 'utf8'));

/** Left out of each package's tarball: whatever an install added to its folder, and the binaries for Windows. */
const leftOut = ['./node_modules', './prebuilds/win32-*'];

async function tar(folder: string, ...args: string[]) {
  return Buffer.from(
    (await execa('tar', ['-cf', '-', '-C', join(root, folder), ...args], { encoding: 'buffer' })).stdout,
  );
}

/**
 * A loopback registry of the checkout's own dependencies, so that a real install needs no network. It also replaces the
 * site from which sqlite3's install script downloads its binary, and serves the checkout's copy of that binary.
 */
export async function startRegistry() {
  const folders = Object.keys(readJson('package-lock.json').packages).filter((path) => existsSync(join(root, path)));
  const files = new Map<string, Buffer>();

  async function versionIn(folder: string) {
    const manifest = readJson(`${folder}/package.json`);
    const excluded = [...leftOut, ...(manifest.name === 'sqlite3' ? ['./build'] : [])];
    const bytes = await tar(folder, ...excluded.map((path) => `--exclude=${path}`), '.');
    const path = `/files/${files.size}.tgz`;
    files.set(path, bytes);
    const integrity = `sha512-${createHash('sha512').update(bytes).digest('base64')}`;
    return [manifest.version, { ...manifest, dist: { tarball: url + path, integrity } }];
  }

  async function answer(path: string) {
    if (path.startsWith('/binaries/')) return tar('node_modules/sqlite3', '-z', 'build/Release/node_sqlite3.node');
    const name = decodeURIComponent(path.slice(1));
    const found = await Promise.all(folders.filter((each) => each.endsWith(`node_modules/${name}`)).map(versionIn));
    if (found.length === 0) return undefined;
    return JSON.stringify({ name, 'dist-tags': { latest: found[0][0] }, versions: Object.fromEntries(found) });
  }

  const answers = new Map<string, ReturnType<typeof answer>>();
  const server = createServer(async ({ url: path }, response) => {
    if (!files.has(path) && !answers.has(path)) answers.set(path, answer(path));
    const body = files.get(path) ?? (await answers.get(path));
    response.writeHead(body ? 200 : 404, { connection: 'close' }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${server.address().port}`;
  return {
    env: { npm_config_registry: url, npm_config_sqlite3_binary_host: `${url}/binaries` },
    close: () => server.close(),
  };
}
