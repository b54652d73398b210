import { spawn, type ChildProcess } from 'node:child_process';
import type { Command, RunResult } from './machine.ts';

interface Running {
  child: ChildProcess;
  /** Settles once it has exited and its output has closed. A command that could not start has a negative code. */
  result: Promise<RunResult>;
}

/** Starts a short command with no input, and collects its output. A `detached` command leads a session of its own. */
export function startCommand({ argv, cwd, env }: Command, { detached = false } = {}): Running {
  const [file = '', ...args] = argv;
  const child: ChildProcess = spawn(file, args, { cwd, env, detached });
  let [stdout, stderr] = ['', ''];
  child.stdout?.setEncoding('utf8').on('data', (text: string) => (stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => (stderr += text));
  child.stdin?.end();
  const result = new Promise<RunResult>((resolve) => {
    const settle = (failure: string): void =>
      resolve({ code: child.exitCode ?? undefined, stdout, stderr: stderr || failure });
    child.on('error', ({ message }) => settle(message));
    child.on('close', (code) => settle(code === null ? `Command failed: ${argv.join(' ')}\n` : ''));
  });
  return { child, result };
}

/**
 * Awaits a running command's result. If `signal` aborts first, this waits for `end` and rejects with the abort reason.
 */
export async function unlessAborted(
  result: Promise<RunResult>,
  signal: AbortSignal,
  end: () => Promise<void>,
): Promise<RunResult> {
  let onAbort = (): void => {};
  const aborted = new Promise<undefined>((resolve) => (onAbort = () => resolve(undefined)));
  signal.addEventListener('abort', onAbort);
  const finished = await Promise.race([result, aborted]).finally(() => signal.removeEventListener('abort', onAbort));
  if (finished) return finished;
  // Even if the command cannot be reached to end it, the caller must still get the abort reason.
  await end().catch(() => {});
  throw signal.reason;
}
