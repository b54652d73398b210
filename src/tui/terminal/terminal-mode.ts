import type { EventEmitter } from 'node:events';
import type { Size } from '../layout.ts';

// The alternate screen, no cursor, bracketed paste and no wrapping. With wrapping off, a frame drawn for the size
// before a resize cannot scroll the screen.
const enter = '\x1b[?1049h\x1b[?25l\x1b[?2004h\x1b[?7l';
// Erase the alternate screen before leaving it: after a resize, tmux would spill its contents into the shell's screen.
const leave = '\x1b[?2026l\x1b[0m\x1b[2J\x1b[?7h\x1b[?2004l\x1b[?25h\x1b[?1049l';

const mouse = (isOn: boolean): string => (isOn ? '\x1b[?1000h\x1b[?1006h' : '\x1b[?1006l\x1b[?1000l');

export interface TerminalModeEvents {
  onInput(text: string): void;
  /** The screen's contents and size may have changed, so everything must be redrawn. */
  onDisturbed(): void;
  /** The terminal is gone, or the process was told to end. */
  onEnd(): void;
}

/** Sets up the terminal for the room, and restores it however the process exits. */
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
      // Node emits no `resize` if the size changes and changes back between two checks, but the terminal has cut its
      // rows.
      [process, 'SIGWINCH', disturbed],
      [process, 'SIGTSTP', this.onStopSignal],
      [process, 'SIGCONT', () => this.take()],
      [process, 'SIGINT', () => this.wasLent || end()],
      [process, 'SIGTERM', end],
      [process, 'SIGHUP', end],
      [process, 'uncaughtExceptionMonitor', () => this.release()],
      [process, 'exit', () => this.release()],
    ];
    // These two listeners stay after `close`, because restoring a terminal that has hung up also raises an error.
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
      // A ctrl-c during `use` was meant for the other program. Its SIGINT arrives in the event loop's next turn.
      this.wasLent = true;
      setImmediate(() => setImmediate(() => (this.wasLent = false)));
      // A resize during `use` was signalled to the other program, so signal this process to read the size again.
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
