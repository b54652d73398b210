import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { ReadStream } from 'node:tty';
import type { IPty } from 'node-pty';
import type { Command, Size } from './machine.ts';

/** More than a PTY holds. It bounds the last read, as a process that got away could write for ever. */
const drainBytes = 256 * 1024;

// Not a static import, so that a process in which it fails lives to say why. See settings/native-modules.ts.
const driver = import('node-pty');
driver.catch(() => {});

/** node-pty's types leave these out. */
type ForkedPty = IPty & { fd: number; ptsName: string; destroy(): void };

/** node-pty's own `open` reads from the slave too, which would take what is typed away from the process. */
interface Native {
  open: (columns: number, rows: number) => { master: number; slave: number; pty: string };
  resize: (master: number, columns: number, rows: number, width: number, height: number) => void;
}

/** The master of every open PTY. node-pty leaves them open across an exec, and Node cannot change that. */
const masters = new Set<{ fd: number }>();
let nullDevice: number | undefined;

/** A `stdio` for Node's `spawn` that puts /dev/null over each master, or the child could read and type in every pane. */
export function hidingMasters<Stream>(standard: [Stream, Stream, Stream]): (Stream | number | 'ignore')[] {
  const cover = (nullDevice ??= openSync('/dev/null', 'r'));
  const hidden = [...masters].map(({ fd }) => fd);
  const length = Math.max(2, ...hidden) + 1;
  return Array.from({ length }, (_, fd) => standard[fd] ?? (hidden.includes(fd) ? cover : 'ignore'));
}

/** While we hold the slave, the master is read to its last byte. Otherwise the exit of the process can drop some. */
export function holdSlave(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NOCTTY);
}

/** Starts a command with a new PTY for everything. */
export async function forkPty({ argv: [file = '', ...args], cwd, env }: Command, size: Size): Promise<ForkedPty> {
  const pty = (await driver).spawn(file, args, { cwd, env, cols: size.columns, rows: size.rows }) as ForkedPty;
  masters.add(pty);
  pty.onExit(() => {
    masters.delete(pty);
    // Or it would go on retrying typed text that was never read, on a descriptor that is closed by now.
    pty.destroy();
  });
  return pty;
}

/** A PTY that has no process yet. */
export interface OpenPty {
  /** The slave's. */
  path: string;
  write(text: string): void;
  resize(columns: number, rows: number): void;
  /** Passes on what is still unread first. */
  close(): void;
}

export async function openPty(size: Size, onData: (text: string) => void): Promise<OpenPty> {
  const { native } = (await driver) as unknown as { native: Native };
  const { master, slave: inheritable, pty: path } = native.open(size.columns, size.rows);
  const slave = holdSlave(path);
  closeSync(inheritable);
  const listed = { fd: master };
  masters.add(listed);

  const decoder = new StringDecoder();
  const hear = (bytes: Buffer): void => onData(decoder.write(bytes));
  // macOS takes the slave away when the session's leader exits, and the stream then ends and closes the master.
  const stream = new ReadStream(master).on('data', hear).on('error', () => {});
  const whileOpen = (use: () => void): void => {
    try {
      if (!stream.destroyed) use();
    } catch {
      // The master never blocks, so it fails when there is nothing to read, or no room for more keys.
    }
  };
  return {
    path,
    write: (text) => whileOpen(() => writeSync(master, text)),
    resize: (columns, rows) => whileOpen(() => native.resize(master, columns, rows, 0, 0)),
    close() {
      whileOpen(() => {
        const buffer = Buffer.allocUnsafe(4096);
        for (let total = 0, count; total < drainBytes && (count = readSync(master, buffer)) > 0; total += count)
          hear(buffer.subarray(0, count));
      });
      // The master goes first: on macOS, closing a slave waits until its output has been read.
      stream.destroy();
      masters.delete(listed);
      closeSync(slave);
    },
  };
}
