import { once } from 'node:events';
import { mkdtemp, rm, symlink } from 'node:fs/promises';
import { createConnection, type Socket } from 'node:net';
import { basename, dirname, join } from 'node:path';

const longestPathBytes = 100;

/**
 * A socket's path is limited to about 100 bytes, but a home can be longer. A long path goes through a temporary
 * symlink.
 */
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

/** Undefined if nobody listens there. The socket may already be closed: a dying listener still accepts connections. */
export function tryConnect(path: string): Promise<Socket | undefined> {
  return withShortPath(path, async (short) => {
    // An error can arrive before the caller has the socket. Ignore it: it closes the socket, so the next write fails.
    const socket = createConnection(short).on('error', () => {});
    return once(socket, 'connect').then(
      () => socket,
      () => undefined,
    );
  });
}
