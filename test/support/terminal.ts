import { EventEmitter } from 'node:events';
import unicode from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { spawn } from 'node-pty';
import { onTestFinished } from 'vitest';

export interface TerminalOptions {
  env?: Record<string, string | undefined>;
  cwd?: string;
  columns?: number;
  rows?: number;
}

/** Only stops a wait that would never finish. It is shorter than the test timeout, so the error can show the screen. */
const giveUpMs = 120_000;

/** `shows`, `hides` and `until` for a screen that is read again whenever `changes` emits `change`. */
export function screenWaits(text: () => string, changes: EventEmitter) {
  const has = (screen: string, wanted: string | RegExp) =>
    typeof wanted === 'string' ? screen.includes(wanted) : screen.search(wanted) >= 0;

  function until(holds: (screen: string) => boolean, what = 'reach the expected state') {
    const failure = new Error();
    return new Promise<string>((resolve, reject) => {
      const stop = () => {
        clearTimeout(timer);
        changes.off('change', check);
      };
      const check = () => {
        const screen = text();
        if (!holds(screen)) return;
        stop();
        resolve(screen);
      };
      const timer = setTimeout(() => {
        stop();
        failure.message = `The screen did not ${what}:\n${text()}`;
        reject(failure);
      }, giveUpMs);
      changes.on('change', check);
      check();
    });
  }

  return {
    until,
    shows: (wanted: string | RegExp) => until((screen) => has(screen, wanted), `show ${wanted}`),
    hides: (unwanted: string | RegExp) => until((screen) => !has(screen, unwanted), `hide ${unwanted}`),
  };
}

/** A terminal emulator to write a program's output to. */
export function emulator(columns: number, rows: number) {
  const terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true, logLevel: 'off' });
  terminal.loadAddon(new unicode.Unicode11Addon());
  terminal.unicode.activeVersion = '11';
  const changes = new EventEmitter();
  let raw = '';

  function text() {
    const buffer = terminal.buffer.active;
    const line = (row: number) => buffer.getLine(buffer.baseY + row)?.translateToString(true, 0, terminal.cols) ?? '';
    return Array.from({ length: terminal.rows }, (_, row) => line(row).trimEnd()).join('\n');
  }

  function write(data: string, done?: () => void) {
    raw += data;
    terminal.write(data, () => {
      // Like a real terminal, never show a synchronized frame that is only partly written.
      if (!terminal.modes.synchronizedOutputMode) changes.emit('change');
      done?.();
    });
  }

  return { terminal, text, write, raw: () => raw, ...screenWaits(text, changes) };
}

/** Runs a program on a real PTY, until the test ends. `press` takes the bytes that a keyboard sends. */
export function openTerminal(argv: string[], { env, cwd, columns = 100, rows = 30 }: TerminalOptions = {}) {
  const { write, ...screen } = emulator(columns, rows);
  const child = spawn(argv[0], argv.slice(1), {
    name: env?.TERM ?? 'xterm-256color',
    cols: columns,
    rows,
    cwd,
    env: env ?? { PATH: process.env.PATH },
  });
  child.onData(write);

  let running = true;
  const exited = new Promise<{ exitCode: number; signal?: number }>((resolve) =>
    child.onExit((exit) => {
      running = false;
      write('', () => resolve(exit));
    }),
  );
  onTestFinished(async () => {
    if (running) child.kill('SIGHUP');
    const force = setTimeout(() => child.kill('SIGKILL'), 10_000);
    await exited;
    clearTimeout(force);
  });

  return {
    ...screen,
    pid: child.pid,
    exited,
    press: (keys: string) => child.write(keys),
    paste(text: string) {
      const typed = text.replaceAll('\n', '\r');
      child.write(screen.terminal.modes.bracketedPasteMode ? `\x1b[200~${typed}\x1b[201~` : typed);
    },
    resize(newColumns: number, newRows: number) {
      screen.terminal.resize(newColumns, newRows);
      child.resize(newColumns, newRows);
    },
  };
}
