import type { Program } from '../../core/seats/seat-process.ts';
import { describeExit } from '../../process/exit.ts';
import { defaultSize, type Size, type TerminalChild } from '../../process/machine.ts';
import type { Input, ScreenCard, ScreenUpdate } from '../../protocol/screen.ts';
import type { ProgramScreen } from '../../render/program-screen.ts';

/** An interactive program on a PTY, shared by its viewers. */
export class LiveScreen {
  ended?: ScreenUpdate['ended'];
  /** Settles once the program's whole tree is gone, and its last output is on the screen. */
  readonly closed: Promise<void>;
  readonly emulator: ProgramScreen;
  private readonly child: Program['child'];
  private isEnding = false;

  /** `typist` is the viewer that typed last. Only it sets the terminal's size. */
  constructor(
    readonly card: ScreenCard,
    { child, emulator }: Program,
    private typist?: object,
  ) {
    this.child = child;
    this.emulator = emulator;
    this.closed = child.exited.then(async (exit) => {
      await emulator.parsed();
      const hasFailed = !this.isEnding && (exit.code !== 0 || exit.signal !== undefined);
      this.ended = { failure: hasFailed ? `${card.provider} ${describeExit(exit)}.` : undefined };
      emulator.emit('change');
    });
  }

  type(viewer: object, input: Input[], size: Size | undefined): void {
    this.typist = viewer;
    if (size) this.fit(viewer, size);
    for (const each of input) this.child.type(this.emulator.encode(each));
  }

  /** Only the last viewer to type may resize the terminal. */
  fit(viewer: object, { columns, rows }: Size): void {
    if (viewer === this.typist && !this.ended && this.emulator.resize(columns, rows)) this.child.resize(columns, rows);
  }

  async end(): Promise<void> {
    this.isEnding = true;
    await this.child.end();
    await this.closed;
  }
}

/** Starts at the default size. The first viewer resizes it a moment later. */
export async function startProgram(
  spawn: (size: Size, onTerminal: (text: string) => void) => Promise<TerminalChild>,
): Promise<Program> {
  // Imported lazily, because most supervisors never need xterm.
  const { ProgramScreen } = await import('../../render/program-screen.ts');
  const emulator = new ProgramScreen(defaultSize.columns, defaultSize.rows, (reply) => child.type(reply));
  const child = await spawn(defaultSize, (text) => emulator.write(text));
  return { child, emulator };
}
