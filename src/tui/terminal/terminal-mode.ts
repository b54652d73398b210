import type { EventEmitter } from 'node:events';
import type { Size } from '../layout.ts';

// The alternate screen, no cursor, bracketed paste, and no wrapping: a frame for a size just left cannot scroll.
const enter = '\x1b[?1049h\x1b[?25l\x1b[?2004h\x1b[?7l';
// It is erased first: after a resize, tmux would spill what is on it into the shell's screen.
const leave = '\x1b[?2026l\x1b[0m\x1b[2J\x1b[?7h\x1b[?2004l\x1b[?25h\x1b[?1049l';

const mouse = (isOn: boolean): string => (isOn ? '\x1b[?1000h\x1b[?1006h' : '\x1b[?1006l\x1b[?1000l');

export interface TerminalModeEvents {
  onInput(text: string): void;
  /** The terminal may now hold anything, at any size. */
  onDisturbed(): void;
  /** The terminal is gone, or the process was told to end. */
  onEnd(): void;
}

/** Holds the terminal for the room, and gives it back as it was on every way out. */
export class TerminalMode {
  private isActive = false;
  private hasMouse = false;
  private wasLent = false;
  private readonly listeners: [EventEmitter, string, (text: string) => void][];
  private readonly onStopSignal = (): void => this.suspend(process.pid);

  constructor(
    private readonly stdin: NodeJS.ReadStream,
    private readonly stdout: NodeJS.WriteStream,
    private readonly events: TerminalModeEvents,
  ) {
    const end = (): void => events.onEnd();
    const disturbed = (): void => events.onDisturbed();
    this.listeners = [
      [stdin, 'data', (text) => events.onInput(text)],
      [stdin, 'end', end],
      [stdout, 'resize', disturbed],
      // There and back between two looks at the size is no `resize`, but the terminal has cut its rows.
      [process, 'SIGWINCH', disturbed],
      [process, 'SIGTSTP', this.onStopSignal],
      [process, 'SIGCONT', () => this.take()],
      [process, 'SIGINT', () => this.wasLent || end()],
      [process, 'SIGTERM', end],
      [process, 'SIGHUP', end],
      [process, 'uncaughtExceptionMonitor', () => this.release()],
      [process, 'exit', () => this.release()],
    ];
    // These two stay after `close`: restoring a terminal that has hung up fails too.
    stdin.on('error', end);
    stdout.on('error', end);
  }

  get size(): Size {
    return { columns: this.stdout.columns || 80, rows: this.stdout.rows || 24 };
  }

  open(): void {
    this.stdin.setEncoding('utf8');
    for (const [emitter, event, listener] of this.listeners) emitter.on(event, listener);
    this.stdin.resume();
    this.take();
  }

  close(): void {
    for (const [emitter, event, listener] of this.listeners) emitter.off(event, listener);
    this.stdin.pause();
    this.release();
  }

  setMouse(isOn: boolean): void {
    if (this.isActive && isOn !== this.hasMouse) this.stdout.write(mouse(isOn));
    this.hasMouse = isOn;
  }

  /** Gives the terminal back for as long as `use` runs. */
  lend<Result>(use: () => Result): Result {
    this.release();
    try {
      return use();
    } finally {
      this.take();
      // A ctrl-c meanwhile was for whoever had the terminal. It arrives here in the loop's next turn.
      this.wasLent = true;
      setImmediate(() => setImmediate(() => (this.wasLent = false)));
      // A resize meanwhile went to whoever had the terminal.
      process.kill(process.pid, 'SIGWINCH');
    }
  }

  /** By default stops the whole job, as Ctrl-Z does outside raw mode: under `npm start` the shell waits for npm. */
  suspend(target = 0): void {
    this.lend(() => {
      process.off('SIGTSTP', this.onStopSignal);
      // This returns on continue, or at once where no shell could continue the job.
      process.kill(target, 'SIGTSTP');
      process.on('SIGTSTP', this.onStopSignal);
    });
  }

  private take(): void {
    // Node skips setting a mode that it believes is on, and a shell may have reset it.
    if (this.isActive) this.stdin.setRawMode(false);
    this.stdin.setRawMode(true);
    if (!this.isActive) this.stdout.write(enter + (this.hasMouse ? mouse(true) : ''));
    this.isActive = true;
    this.events.onDisturbed();
  }

  private release(): void {
    if (!this.isActive) return;
    this.isActive = false;
    this.stdout.write((this.hasMouse ? mouse(false) : '') + leave);
    this.stdin.setRawMode(false);
  }
}
