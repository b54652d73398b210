import { closeSync, constants, openSync, readSync, writeSync } from 'node:fs';
import { StringDecoder } from 'node:string_decoder';
import { ReadStream } from 'node:tty';
import type { IPty } from 'node-pty';
import type { Command, Size } from './machine.ts';

/** More than a PTY can buffer. It limits the final read, because an escaped process could write for ever. */
const drainBytes = 256 * 1024;

// A dynamic import, so that the process survives a failed load and can report it. See settings/native-modules.ts.
const driver = import('node-pty');
driver.catch(() => {});

/** node-pty's types leave these out. */
type ForkedPty = IPty & { fd: number; ptsName: string; destroy(): void };

/** node-pty's native binding. Its public `open` also reads from the slave, which would steal the process's input. */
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

/**
 * Keeps the slave open, so the master can be read to its last byte. Otherwise output can be lost when the process
 * exits.
 */
export function holdSlave(path: string): number {
  return openSync(path, constants.O_RDWR | constants.O_NOCTTY);
}

/** Starts a command with a new PTY as stdin, stdout and stderr. */
export async function forkPty({ argv: [file = '', ...args], cwd, env }: Command, size: Size): Promise<ForkedPty> {
  const pty = (await driver).spawn(file, args, { cwd, env, cols: size.columns, rows: size.rows }) as ForkedPty;
  masters.add(pty);
  pty.onExit(() => {
    masters.delete(pty);
    // Otherwise node-pty keeps retrying unread input on a descriptor that is now closed.
    pty.destroy();
  });
  return pty;
}

/** A PTY that has no process yet. */
export interface OpenPty {
  /** The path of the slave device. */
  path: string;
  write(text: string): void;
  resize(columns: number, rows: number): void;
  /** Delivers any unread output, then closes the PTY. */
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
      // The master is non-blocking, so a call throws when there is nothing to read or the input buffer is full.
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
