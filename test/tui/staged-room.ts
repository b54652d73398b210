import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { PassThrough, Writable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { describeInstall } from '../../src/settings/install.ts';
import { settingsSchema } from '../../src/settings/schema.ts';
import { openControlRoom } from '../../src/tui/control-room.tsx';
import { emulator } from '../support/terminal.ts';
import { noon } from './cards.ts';

/** Runs the whole control room in this process, on a fake clock. The test acts as the supervisor. */
export async function stagedRoom({
  columns = 100,
  rows = 30,
  env = {},
  tasks = [],
  opened = [],
  today,
  transcripts = {},
  settings = {},
  replies = {},
} = {}) {
  if (!vi.isFakeTimers()) vi.useFakeTimers({ now: noon });
  const screen = emulator(columns, rows);
  const stdin = Object.assign(new PassThrough(), { setRawMode() {} });
  const stdout = Object.assign(new Writable({ write: (data, _, done) => screen.write(String(data), done) }), {
    columns,
    rows,
  });

  const cards = new Map(tasks.map((task) => [task.invocation_id, task]));
  const followers = new Map();
  const answers = [];
  const requests = [];
  let refusal;
  let onUpdate;
  let onState;
  let onAlert;
  let onBoard;
  function publish(update) {
    for (const task of update.tasks ?? []) cards.set(task.invocation_id, task);
    onUpdate({ reset: false, tasks: [], meetings: [], opened: [], closed: [], max_running: 8, ...update });
  }
  const link = {
    watch(...listeners) {
      [onUpdate, onState] = listeners;
      publish({ reset: true, tasks, opened, today });
    },
    follow(id, listener) {
      followers.set(id, listener);
      queueMicrotask(() => listener({ reset: true, events: transcripts[id] ?? [] }));
      return () => followers.delete(id);
    },
    async answer(id, answer) {
      await Promise.resolve();
      if (refusal) throw refusal;
      answers.push({ id, ...answer });
      publish({ closed: [{ prompt_id: id, decision: answer.decision, by: 'user' }] });
    },
    async request(method, params) {
      requests.push([method, params]);
      return replies[method](params);
    },
    resultOf: (id) => replies.resultOf(id),
    markRead: (id) => queueMicrotask(() => publish({ tasks: [{ ...cards.get(id), unread: false }] })),
    onAlert: (listener) => (onAlert = listener),
    watchTeams: (_, listener) => (onBoard = listener),
    close() {},
  };

  const home = mkdtempSync(join(tmpdir(), 'seatmux-'));
  const detached = openControlRoom({
    link,
    stdin,
    stdout,
    env,
    cwd: '/code/shop',
    install: describeInstall(fileURLToPath(new URL('../..', import.meta.url))),
    settings: { path: join(home, 'config.json'), current: () => settingsSchema.parse(settings), onChange() {} },
  });
  onTestFinished(async () => {
    stdin.emit('end');
    await detached;
    vi.useRealTimers();
    rmSync(home, { recursive: true });
  });

  const pass = (ms) => vi.advanceTimersByTimeAsync(ms);
  /** Long enough for the next frame, and far shorter than any of the prompt dialog's delays. */
  const frame = () => pass(60);
  function point(button, text) {
    const lines = screen.text().split('\n');
    const row = lines.findLastIndex((line) => line.includes(text));
    if (row < 0) throw new Error(`The screen does not show ${text}:\n${screen.text()}`);
    stdin.emit('data', `\x1b[<${button};${lines[row].indexOf(text) + 1};${row + 1}M`);
    return pass(200);
  }
  await pass(120);
  return {
    ...screen,
    answers,
    /** Each is `[method, params]`. `replies` has a function for each method that the test expects. */
    requests,
    detached,
    pass,
    /** The lines of the list of seats, with single spaces. */
    listed: () =>
      screen
        .text()
        .split('\n')
        .flatMap((row) => /^│([^│]*)│[│├╭╰]/.exec(row)?.[1].trim().replace(/ +/g, ' ') || []),
    /** Sends each argument as a separate read from stdin, and lets the room settle after each. */
    async pressEach(...reads) {
      for (const keys of reads) {
        stdin.emit('data', keys);
        await pass(1000);
      }
    },
    followed: () => [...followers.keys()],
    refuseAnswers: (error) => (refusal = error),
    /** Advances the clock until the prompt dialog accepts keys, whatever happened before. */
    settle: () => pass(1000),
    press(keys) {
      stdin.emit('data', keys);
      return frame();
    },
    /** Clicks the first cell of this text, in the last row that shows it. */
    click: (text) => point(0, text),
    wheel: (text, way = 'down') => point(way === 'down' ? 65 : 64, text),
    publish(update) {
      publish(update);
      return pass(120);
    },
    alert(alert) {
      onAlert(alert);
      return frame();
    },
    board(board) {
      onBoard(board);
      return pass(120);
    },
    setLink(state) {
      onState(state);
      return frame();
    },
    stream(id, ...events) {
      followers.get(id)({ reset: false, events });
      return pass(120);
    },
    resize(newColumns, newRows) {
      screen.terminal.resize(newColumns, newRows);
      Object.assign(stdout, { columns: newColumns, rows: newRows }).emit('resize');
      return pass(120);
    },
    /** Makes the terminal stop accepting output until the returned function is called. */
    stall() {
      stdout.cork();
      return () => stdout.uncork();
    },
  };
}
