import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { finished } from 'node:stream/promises';
import type { IPty } from 'node-pty';
import { endTree } from './end-tree.ts';
import { defaultSize, type Child, type Command, type Exit, type Size, type TerminalChild } from './machine.ts';

const { O_NOCTTY, O_NONBLOCK, O_RDONLY, O_RDWR, O_WRONLY } = constants;
const drainMs = 1000;

// Not a static import, so that a process in which it fails lives to say why. See settings/native-modules.ts.
const driver = import('node-pty');
driver.catch(() => {});

// Claude Code exits when stdin is a terminal, so the protocol gets two FIFOs. The shell says when they exist.
const ready = '\x06';
const launcher = [
  'd=$1; shift; command -p mkfifo "$d/in" "$d/out"',
  // It opens its input first, as opening one that we have closed again would block for ever.
  // Until our first line says that we have it open too, it is its own writer.
  'exec 3<>"$d/in" 4<"$d/in"',
  `printf '\\006'`,
  'read -r _ <&4',
  'exec "$@" >"$d/out" <&4 3<&- 4<&-',
].join(' && ');

/** A process of this machine. */
export type Local<Kind> = Kind & { readonly pid: number };

interface PtyOptions {
  marker: string;
  onTerminal: (text: string) => void;
}

/** Starts a command with a PTY of its own for everything. */
export async function spawnInTerminal(
  command: Command,
  { size, marker, onTerminal }: PtyOptions & { size: Size },
): Promise<Local<TerminalChild>> {
  const pty = await openPty(command, size);
  pty.onData(onTerminal);
  return childOn(pty, marker);
}

/**
 * Starts a command with a PTY of its own as controlling terminal and stderr, and pipes as stdin and stdout.
 * `folder` is an empty private one for the FIFOs.
 */
export async function spawnWithPipes(
  command: Command,
  { folder, marker, onTerminal }: PtyOptions & { folder: string },
): Promise<Local<Child>> {
  const pty = await openPty(
    { ...command, argv: ['/bin/sh', '-c', launcher, 'seatmux', folder, ...command.argv] },
    defaultSize,
  );
  await untilReady(pty);
  pty.onData(onTerminal);
  const child = childOn(pty, marker, () => input.destroy());

  const output = new Socket({ fd: openSync(join(folder, 'out'), O_RDONLY | O_NONBLOCK), writable: false });
  // A FIFO with no writer reads as ended, and the child's shell may not have opened it yet.
  const standInWriter = openSync(join(folder, 'out'), O_WRONLY | O_NONBLOCK);
  const inputEnd = openSync(join(folder, 'in'), O_RDWR | O_NONBLOCK);
  writeSync(inputEnd, '\n');
  const input = new Socket({ fd: inputEnd, readable: false });
  for (const pipe of [input, output]) pipe.on('error', () => {});

  const exited = child.exited.then(async (how) => {
    closeSync(standInWriter);
    await finished(output, { signal: AbortSignal.timeout(drainMs) }).catch(() => output.destroy());
    return how;
  });
  return { ...child, input, output, exited };
}

/** node-pty's types leave these out. */
type Pty = IPty & { ptsName: string; destroy(): void };

async function openPty({ argv: [file = '', ...args], cwd, env }: Command, { columns, rows }: Size): Promise<Pty> {
  return (await driver).spawn(file, args, { cwd, env, cols: columns, rows }) as Pty;
}

function childOn(pty: Pty, marker: string, askPolitely?: () => void): Local<TerminalChild> {
  // With the far side of the PTY held open, node-pty reads on after the exit instead of dropping the last bytes.
  const farSide = openSync(pty.ptsName, O_RDWR | O_NOCTTY);
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> => (ending ??= endTree({ marker, leaders: [pty.pid] }, askPolitely));
  const isAlive = (): boolean => !ending && exists(pty.pid);
  const exited = new Promise<Exit>((resolve) => {
    pty.onExit(({ exitCode, signal }) => {
      // Or it would go on retrying typed text that was never read, on a descriptor that is closed by now.
      pty.destroy();
      resolve({ code: exitCode, signal: signal || undefined });
    });
  }).then(async (how) => {
    await end();
    closeSync(farSide);
    return how;
  });
  return {
    pid: pty.pid,
    exited,
    end,
    isAlive,
    type: (text) => void (isAlive() && pty.write(text)),
    resize: (columns, rows) => void (isAlive() && pty.resize(columns, rows)),
  };
}

function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function untilReady(pty: IPty): Promise<void> {
  return new Promise((resolve, reject) => {
    let said = '';
    const listeners = [
      pty.onExit(() => reject(new Error(said.trim() || 'Its shell ended at once.'))),
      pty.onData((text) => {
        said += text;
        if (!said.endsWith(ready)) return;
        for (const listener of listeners) listener.dispose();
        resolve();
      }),
    ];
  });
}
