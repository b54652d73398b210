import { execFileSync, spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { screenWaits, type TerminalOptions } from './terminal.ts';

/** Runs a program in a tmux server of its own, until the test ends. `press` takes the bytes that a keyboard sends. */
export function openTmux(argv: string[], { env, cwd, columns = 100, rows = 30 }: TerminalOptions = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'tmux-'));
  const server = ['-u', '-S', join(folder, 'socket'), '-f', '/dev/null'];
  const options = { cwd, env: { PATH: process.env.PATH, LANG: 'C.UTF-8', ...env } };
  const tmux = (...args: string[]) => execFileSync('tmux', [...server, ...args], { ...options, encoding: 'utf8' });

  // The pane stays after its program ends, so that a failure can show the last screen.
  const keepPane = ['set-option', '-g', 'remain-on-exit', 'on', ';'];
  tmux(...keepPane, 'new-session', '-d', '-x', `${columns}`, '-y', `${rows}`, 'env', ...argv);

  // A client in control mode prints a line whenever the pane has output.
  const changes = new EventEmitter();
  const watcher = spawn('tmux', [...server, '-C', 'attach-session', '-f', 'ignore-size'], options);
  watcher.stdout.on('data', () => changes.emit('change'));
  const watcherClosed = once(watcher, 'close');

  onTestFinished(async () => {
    changes.removeAllListeners();
    tmux('kill-server');
    watcher.stdin.end();
    await watcherClosed;
    rmSync(folder, { recursive: true, force: true });
  });

  const text = () => tmux('capture-pane', '-p').replace(/\n$/, '');
  return {
    tmux,
    text,
    ...screenWaits(text, changes),
    press: (keys: string) => void tmux('send-keys', '-H', ...[...Buffer.from(keys)].map((byte) => byte.toString(16))),
    resize: (newColumns: number, newRows: number) =>
      void tmux('resize-window', '-x', `${newColumns}`, '-y', `${newRows}`),
  };
}
