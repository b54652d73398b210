import { spawn, type ChildProcessByStdio } from 'node:child_process';
import { once } from 'node:events';
import { closeSync } from 'node:fs';
import { constants } from 'node:os';
import { PassThrough, Writable, type Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { messageOf } from '../protocol/refusal.ts';
import { endTree, treeOf, type Proof } from './end-tree.ts';
import { defaultSize, type Child, type Command, type Exit, type Size, type TerminalChild } from './machine.ts';
import { forkPty, hidingMasters, holdSlave, openPty, type OpenPty } from './pty.ts';

const drainMs = 1000;

/** The first terminal that the leader of a new session opens becomes its controlling terminal, on macOS too. */
const launcher = 'exec 2<>"$1"; shift; exec "$@"';

/** A process of this machine. */
export type Local<Kind> = Kind & { readonly pid: number };

/** Returns the current `Proof` for the process tree of a leader. */
export type ProofFor = (leader: number) => Proof;

interface PtyOptions {
  proofFor: ProofFor;
  onTerminal: (text: string) => void;
}

/** Starts a command with its own PTY as stdin, stdout and stderr. */
export async function spawnInTerminal(
  command: Command,
  { size, proofFor, onTerminal }: PtyOptions & { size: Size },
): Promise<Local<TerminalChild>> {
  const pty = await forkPty(command, size);
  const slave = holdSlave(pty.ptsName);
  pty.onData(onTerminal);
  const exit = new Promise<Exit>((resolve) =>
    pty.onExit(({ exitCode, signal }) => resolve({ code: exitCode, signal: signal || undefined })),
  );
  const terminal = { write: pty.write.bind(pty), resize: pty.resize.bind(pty), close: () => closeSync(slave) };
  return childOn(terminal, { pid: pty.pid, exit, proofFor });
}

/**
 * Starts a command with a PTY of its own as controlling terminal and stderr, and socket pairs as stdin and stdout.
 * Claude Code exits when stdin is a terminal, and a named FIFO on macOS stalls a blocking write of more than 8 KiB.
 */
export async function spawnWithSockets(command: Command, { proofFor, onTerminal }: PtyOptions): Promise<Local<Child>> {
  const pty = await openPty(defaultSize, onTerminal);
  const leader = await launch(command, pty.path).catch((error: unknown) => {
    pty.close();
    throw new Error(`It could not be started in ${command.cwd}: ${messageOf(error)}`);
  });
  const exit = new Promise<Exit>((resolve) =>
    leader.on('exit', (code, signal) =>
      resolve({ code: code ?? 0, signal: signal ? constants.signals[signal] : undefined }),
    ),
  );
  const input = droppingErrors(leader.stdin);
  const child = childOn(pty, { pid: leader.pid!, exit, proofFor, askPolitely: () => input.destroy() });

  // The output ends only after the exit, so that a reader reports how the process ended and not a closed stream.
  const output = leader.stdout.on('error', () => {}).pipe(new PassThrough(), { end: false });
  const exited = child.exited.then(async (how) => {
    const signal = AbortSignal.timeout(drainMs);
    await finished(leader.stdout, { signal, writable: false }).catch(() => leader.stdout.destroy());
    await finished(output.end(), { signal }).catch(() => {});
    return how;
  });
  const tree = (): Promise<number[]> => treeOf(proofFor(child.pid));
  return { ...child, input, output, exited, tree, pauseUntil: (resumed) => pauseReading(leader.stdout, resumed) };
}

interface SocketHandle {
  /** Whether the stream wants more data. Node starts reading only when this changes to true. */
  reading: boolean;
  readStart(): void;
  readStop(): void;
}

/** Uses the socket's private handle, because `pause()` goes on reading until the stream's buffer is full. */
function pauseReading(socket: Readable, resumed: Promise<void>): void {
  const handle = (): SocketHandle | null | undefined => (socket as { _handle?: SocketHandle | null })._handle;
  if (!handle()?.reading) return;
  handle()?.readStop();
  void resumed.then(() => handle()?.reading && handle()?.readStart());
}

type Leader = ChildProcessByStdio<Writable, Readable, null>;

async function launch({ argv, cwd, env }: Command, terminal: string): Promise<Leader> {
  const leader = spawn('/bin/sh', ['-c', launcher, 'seatmux', terminal, ...argv], {
    cwd,
    // PWD and TERM are as node-pty sets them. With no SHLVL, `bash -c` takes a socket on stdin for sshd and runs ~/.bashrc.
    env: { ...env, PWD: cwd, TERM: env.TERM || 'xterm', SHLVL: `${Number(env.SHLVL) || 1}` },
    detached: true,
    stdio: hidingMasters(['pipe', 'pipe', 'ignore'] as const),
  });
  await once(leader, 'spawn');
  return leader as Leader;
}

/**
 * Wraps a socket so that write errors are ignored. Unread data stays queued in the wrapper, where the writer can see
 * its size.
 */
function droppingErrors(socket: Writable): Writable {
  socket.on('error', () => {});
  return new Writable({
    write: (chunk: Buffer, _, done) => void socket.write(chunk, () => done()),
    final: (done) => void socket.end(() => done()),
    destroy(_, done) {
      socket.destroy();
      done(null);
    },
  });
}

interface Started {
  pid: number;
  exit: Promise<Exit>;
  proofFor: ProofFor;
  askPolitely?: () => void;
}

function childOn(pty: Omit<OpenPty, 'path'>, { pid, exit, proofFor, askPolitely }: Started): Local<TerminalChild> {
  let ending: Promise<void> | undefined;
  const end = (): Promise<void> => (ending ??= endTree(proofFor(pid), askPolitely));
  const isAlive = (): boolean => !ending && exists(pid);
  const exited = exit.then(async (how) => {
    await end();
    pty.close();
    return how;
  });
  return {
    pid,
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
