import type { Terminal } from '@xterm/headless';
import { rowOfCells } from './cells.ts';
import { createTerminal } from './headless-terminal.ts';
import type { TerminalEntry } from './entries.ts';

const terminalRows = 24;
const scrollbackRows = 200;
/** Abandons a half-written sequence, then resets everything. */
const fullReset = '\x18\x1bc';

interface Drawn {
  entry: TerminalEntry;
  columns: number;
  rows: string[];
}

/**
 * A pane's terminal. It plays one run of PTY output at a time on a blank screen, so cursor movement and erasing work
 * within the run and cannot reach the rest of the transcript.
 */
export class PtyPlayer {
  private terminal?: Terminal;
  /** The run that the terminal holds, and how many of its characters. */
  private holds?: { run: symbol; length: number };
  private busy = false;
  private drawn = new Map<symbol, Drawn>();

  constructor(
    private readonly coloured: boolean,
    private readonly onDrawn: () => void,
  ) {}

  /**
   * xterm parses asynchronously. Until it has finished, this returns the run's previous rows; then `onDrawn` is called.
   */
  rowsOf(entry: TerminalEntry, columns: number): string[] {
    const drawn = this.drawn.get(entry.run);
    if (!this.busy && (drawn?.entry !== entry || drawn.columns !== columns)) this.draw(entry, columns);
    return drawn?.columns === columns ? drawn.rows : [];
  }

  /** Forgets the rows of every run but these. */
  keepOnly(runs: Set<symbol>): void {
    for (const run of this.drawn.keys()) if (!runs.has(run)) this.drawn.delete(run);
  }

  dispose(): void {
    this.terminal?.dispose();
  }

  private draw(entry: TerminalEntry, columns: number): void {
    const terminal = (this.terminal ??= createTerminal({ scrollback: scrollbackRows }));
    const seen = this.holds?.run === entry.run && terminal.cols === columns ? this.holds.length - entry.dropped : -1;
    terminal.resize(columns, terminalRows);
    this.holds = { run: entry.run, length: entry.dropped + entry.text.length };
    this.busy = true;
    terminal.write(seen < 0 ? fullReset + entry.text : entry.text.slice(seen), () => {
      this.busy = false;
      this.drawn.set(entry.run, { entry, columns, rows: this.read(terminal) });
      this.onDrawn();
    });
  }

  private read({ buffer: { active }, cols }: Terminal): string[] {
    const rows = Array.from({ length: active.length }, (_, index) => {
      const line = active.getLine(index);
      return line ? rowOfCells(line, cols, this.coloured) : '';
    });
    return rows.slice(Math.max(0, rows.findIndex(Boolean)), rows.findLastIndex(Boolean) + 1);
  }
}
