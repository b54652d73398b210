import { once } from 'node:events';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { createConnection, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';

const longestPathBytes = 100;

/** A socket's path is limited to about 100 bytes and a home's is not, so a long one is reached through a passing link. */
export async function withShortPath<Result>(path: string, use: (path: string) => Promise<Result>): Promise<Result> {
  if (Buffer.byteLength(path) <= longestPathBytes) return use(path);
  const folder = await mkdtemp('/tmp/seatmux-');
  try {
    await symlink(dirname(path), join(folder, 'home'));
    return await use(join(folder, 'home', basename(path)));
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Undefined when nobody listens there. The socket may be closed already, as a dying listener still takes connections. */
export function tryConnect(path: string): Promise<Socket | undefined> {
  return withShortPath(path, async (short) => {
    // An error can come before the caller has the socket. It closes the socket, which fails the next write.
    const socket = createConnection(short).on('error', () => {});
    return once(socket, 'connect').then(
      () => socket,
      () => undefined,
    );
  });
}
