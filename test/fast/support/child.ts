import { PassThrough } from 'node:stream';
import type { Child, Command, Exit } from '../../../src/process/machine.ts';

/** A fake process that exists only in memory. */
export class FakeChild implements Child {
  readonly pid = 0;
  readonly input = new PassThrough();
  readonly output = new PassThrough();
  readonly exited: Promise<Exit>;
  private isRunning = true;
  private onExit!: (exit: Exit) => void;

  constructor(readonly command: Command) {
    this.exited = new Promise((resolve) => (this.onExit = resolve));
    this.input.on('error', () => {});
  }

  print(text: string): void {
    if (this.isRunning) this.output.write(text);
  }

  exit(exit: Exit): void {
    if (!this.isRunning) return;
    this.isRunning = false;
    this.output.end();
    // `exited` must not settle before the output has been read.
    setImmediate(() => this.onExit(exit));
  }

  /** Ends the process without an exit event, for when its supervisor has died too. */
  vanish(): void {
    this.isRunning = false;
  }

  async end(): Promise<void> {
    this.exit({ code: 0, signal: 15 });
    await this.exited;
  }

  isAlive = () => this.isRunning;
  tree = async () => [];
  pauseUntil = () => {};
  type() {}
  resize() {}
}
