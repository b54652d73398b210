// What the control room's benchmarks share: a terminal, streams of text, and a count of CPU time.
import { execFileSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { spawn } from 'node-pty';
import { builtCommand, runCommand } from '../support/command.ts';
import { emulator } from '../support/terminal.ts';

export const size = { columns: 200, rows: 50 };
export const seats = 8;
const frameEnd = '\x1b[?2026l';

/** A program on a terminal. `frames` emits each synchronized frame once it is drawn, with the time at which it arrived. */
export function viewer([program, ...args]: string[], { env, project }) {
  const screen = emulator(size.columns, size.rows);
  const child = spawn(program, args, {
    name: 'xterm-256color',
    cols: size.columns,
    rows: size.rows,
    cwd: project,
    env,
  });
  const frames = new EventEmitter();
  let pending = '';
  child.onData((data) => {
    const at = performance.now();
    for (const part of data.split(/(?<=\x1b\[\?2026l)/)) {
      pending += part;
      const frame = pending.endsWith(frameEnd) ? pending : undefined;
      if (frame) pending = '';
      screen.write(part, () => frame && frames.emit('frame', { at, bytes: Buffer.byteLength(frame) }));
    }
  });
  const exited = new Promise((resolve) => child.onExit(resolve));

  function selectedRow() {
    const { active } = screen.terminal.buffer;
    for (let row = 1; row < size.rows; row++) if (active.getLine(row).getCell(1).getChars() === '▸') return row;
    throw new Error(`No seat is selected:\n${screen.text()}`);
  }

  let presses = 0;
  return {
    ...screen,
    pid: child.pid,
    frames,
    /** Selects the next seat or the one before, and gives the milliseconds until the frame that shows it. */
    async moveSelection() {
      const before = selectedRow();
      const start = performance.now();
      child.write(presses++ % 2 ? '\x1b[A' : '\x1b[B');
      for (;;) {
        const [{ at }] = await once(frames, 'frame', { signal: AbortSignal.timeout(30_000) });
        if (selectedRow() !== before) return at - start;
      }
    },
    async [Symbol.asyncDispose]() {
      child.kill('SIGHUP');
      await exited;
    },
  };
}

export function openRoom(office, nodeFlags: string[] = []) {
  const [node, script] = builtCommand;
  return viewer([node, ...nodeFlags, script], office);
}

export async function supervisorPid({ env, project }) {
  return JSON.parse((await runCommand(['status', '--json'], { env, cwd: project })).stdout).supervisor.pid;
}

/** An answer in Markdown, in which no paragraph comes twice. Typed a word every 40 ms, it lasts `seconds`. */
export function answerOf(seat: number, seconds: number) {
  const part = (step: number) => `## Step ${seat}.${step}

The token of session ${step * 7} is refreshed in **two** places, and \`refresh${step}()\` does not take the lock, so a request that comes between them is sent with the old one.

- Move the timer of client ${seat} into \`session.ts\`
- Wait for request ${step} before the next refresh

\`\`\`diff
-  timer = setTimeout(refresh, ${step});
+  timer = setTimeout(() => lock.run(refresh), ${step});
\`\`\`

`;
  const words = part(0).match(/\S+/g).length;
  return Array.from({ length: Math.ceil((seconds * 25) / words) }, (_, step) => part(step)).join('');
}

export const typing = (seat: number) => `[[type ${answerOf(seat, 120)}]]`;

/** Starts eight seats, and waits until the room shows them all. */
export async function startSeats(office, room, briefOf: (seat: number) => string) {
  for (let seat = 0; seat < seats; seat++) await office.boss.start(briefOf(seat), { title: `Seat ${seat}` });
  // A tile is too low for a whole part of an answer, so the lines that name their seats need not be in view together.
  const seen = new Set();
  await room.until((screen) => {
    for (const [line] of screen.matchAll(/Move the timer of client \d/g)) seen.add(line);
    return seen.size === seats;
  }, 'show eight answers');
}

/** The CPU time of these processes so far, with all their threads, in milliseconds. */
export function cpuMs(pids: number[]) {
  return pids.reduce((sum, pid) => sum + (existsSync('/proc/self/schedstat') ? fromProc(pid) : fromPs(pid)), 0);
}

function fromProc(pid: number) {
  const nanoseconds = (thread) => parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'));
  return readdirSync(`/proc/${pid}/task`).reduce((sum, thread) => sum + nanoseconds(thread) / 1e6, 0);
}

function fromPs(pid: number) {
  const time = execFileSync('ps', ['-o', 'time=', '-p', `${pid}`], { encoding: 'utf8' });
  return time.split(':').reduce((sum, part) => sum * 60 + Number(part), 0) * 1000;
}
