import { describeExit } from '../../../process/exit.ts';
import { defaultSize, type Exit, type Size, type TerminalChild } from '../../../process/machine.ts';
import { messageOf } from '../../../protocol/refusal.ts';
import type { ProgramScreen } from '../../../render/program-screen.ts';
import type { SeatEvent, Thread, TurnEnd } from '../../provider.ts';

type Start = (brief: string, size: Size, onTerminal: (text: string) => void) => Promise<TerminalChild>;

const neverRan: Exit = { code: 0 };

/** One run of a program that has no protocol. It cannot wait for a brief, so it starts only at `send`. */
export class TerminalThread implements Thread, TerminalChild {
  private settle!: (exit: Exit) => void;
  readonly exited = new Promise<Exit>((resolve) => (this.settle = resolve));
  private running?: TerminalChild;
  private starting?: Promise<void>;
  private isEnding = false;

  constructor(
    private readonly executable: string,
    private readonly start: Start,
    private readonly emit: (event: SeatEvent) => void,
    private readonly onStarted: (screen: ProgramScreen) => void,
  ) {}

  send(brief: string): void {
    this.starting ??= this.launch(brief).catch((error: unknown) => {
      const message = `${this.executable} could not be started: ${messageOf(error)}`;
      this.finish({ status: 'failed', code: 'launch_error', message }, neverRan);
    });
  }

  /** A terminal program raises no prompts, so there is nothing to answer. */
  answer(): void {}

  interrupt(): void {
    void this.end();
  }

  probe(): void {
    const message = 'A terminal program has no handshake to try.';
    this.finish({ status: 'failed', code: 'launch_error', message }, neverRan);
  }

  type(text: string): void {
    this.running?.type(text);
  }

  resize(columns: number, rows: number): void {
    this.running?.resize(columns, rows);
  }

  isAlive(): boolean {
    return this.running?.isAlive() ?? false;
  }

  async end(): Promise<void> {
    this.isEnding = true;
    if (!this.starting) return this.settle(neverRan);
    await this.starting;
    await this.running?.end();
  }

  private async launch(brief: string): Promise<void> {
    // Imported lazily, because most supervisors never need xterm.
    const { ProgramScreen } = await import('../../../render/program-screen.ts');
    if (this.isEnding) return this.finish({ status: 'cancelled' }, neverRan);
    const screen = new ProgramScreen(defaultSize.columns, defaultSize.rows, (reply) => this.type(reply));
    const child = await this.start(brief, defaultSize, (text) => screen.write(text));
    this.running = child;
    this.onStarted(screen);
    void child.exited.then(async (exit) => {
      this.running = undefined;
      this.report(exit, await screen.text());
    });
  }

  private report(exit: Exit, output: string): void {
    if (exit.code === 0 && !exit.signal && !this.isEnding) return this.finish({ status: 'succeeded', output }, exit);
    if (output) this.emit({ type: 'output', text: output });
    const message = `${this.executable} ${describeExit(exit)}.`;
    this.finish(this.isEnding ? { status: 'cancelled' } : { status: 'failed', code: 'provider_error', message }, exit);
  }

  private finish(outcome: TurnEnd, exit: Exit): void {
    this.emit({ type: 'finished', outcome });
    this.settle(exit);
  }
}
