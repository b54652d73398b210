import { EventEmitter, once } from 'node:events';
import type { IBuffer, Terminal } from '@xterm/headless';
import type { Input, ScreenFrame } from '../protocol/screen.ts';
import { rowOfCells } from './cells.ts';
import { createTerminal } from './headless-terminal.ts';
import { encodeInput } from './program-input.ts';

const scrollback = 5000;
/** More than the scrollback holds, so what is skipped in a flood would have scrolled away. */
const backlogLength = 2 ** 21;
const sliceLength = 2 ** 14;
/** Caps the replies to a program's queries, which would pile up if the program never read them. */
const replyBudget = 2 ** 20;
const abandonSequence = '\x18';
/** A program may begin a synchronized frame and never finish it. */
const unfinishedFrameMs = 250;
const showsCursor = 25;
const sgrMouse = 1006;

/** The screen of a program that has a PTY for everything. */
export class ProgramScreen extends EventEmitter<{ change: [] }> {
  private readonly terminal: Terminal;
  private backlog = '';
  private parsing?: Promise<void>;
  private replied = 0;
  /** The private modes that are set. xterm does not expose all of them. */
  private modes = new Set([showsCursor]);

  /** `reply` gets the answers to the program's queries, such as where the cursor is. */
  constructor(columns: number, rows: number, reply: (text: string) => void) {
    super();
    this.setMaxListeners(0);
    this.terminal = createTerminal({ cols: columns, rows, scrollback });
    this.terminal.onData((text) => {
      this.replied += text.length;
      if (this.replied <= replyBudget) reply(text);
    });
    this.trackModes();
  }

  write(text: string): void {
    this.backlog += text;
    if (this.backlog.length > 2 * backlogLength) this.backlog = abandonSequence + this.backlog.slice(-backlogLength);
    this.parsing ??= this.parseBacklog().finally(() => (this.parsing = undefined));
  }

  /** Returns whether the size changed. */
  resize(columns: number, rows: number): boolean {
    if (columns === this.terminal.cols && rows === this.terminal.rows) return false;
    this.terminal.resize(columns, rows);
    this.emit('change');
    return true;
  }

  encode(input: Input): string {
    const { modes, buffer } = this.terminal;
    const isAlternate = buffer.active.type === 'alternate';
    return encodeInput(input, { ...modes, sgrMouse: this.modes.has(sgrMouse), isAlternate });
  }

  /** Waits while the program is in the middle of a synchronized frame. */
  async frameFinished(): Promise<void> {
    if (!this.terminal.modes.synchronizedOutputMode) return;
    const signal = AbortSignal.timeout(unfinishedFrameMs);
    while (this.terminal.modes.synchronizedOutputMode && !signal.aborted)
      await once(this, 'change', { signal }).catch(() => {});
  }

  /** For a viewer that is `columns` wide, and has scrolled up by `wantedBack` rows. */
  frame(columns: number, coloured: boolean, wantedBack: number): ScreenFrame {
    const { buffer, cols, rows, modes } = this.terminal;
    const { active } = buffer;
    const back = Math.min(wantedBack, active.baseY);
    return {
      rows: Array.from({ length: rows }, (_, row) => {
        const line = active.getLine(active.baseY - back + row);
        return line ? rowOfCells(line, Math.min(columns, cols), coloured) : '';
      }),
      cursor: {
        column: Math.min(active.cursorX, cols - 1),
        row: active.cursorY + back,
        isVisible: this.modes.has(showsCursor),
      },
      back,
      takesWheel: modes.mouseTrackingMode !== 'none' || active.type === 'alternate',
    };
  }

  /** Settles once all that was written is on the screen. */
  async parsed(): Promise<void> {
    await this.parsing;
  }

  /** The scrollback and the screen, with wrapped lines joined. */
  async text(): Promise<string> {
    await this.parsing;
    const { normal, active } = this.terminal.buffer;
    const isFull = normal.baseY >= scrollback;
    const parts = [
      isFull ? `[Only the last ${scrollback} rows of scrollback are kept.]` : '',
      textOf(normal),
      active.type === 'alternate' ? textOf(active) : '',
    ];
    return parts.filter(Boolean).join('\n');
  }

  private trackModes(): void {
    const { parser } = this.terminal;
    for (const final of ['h', 'l']) {
      parser.registerCsiHandler({ prefix: '?', final }, (numbers) => {
        for (const mode of [showsCursor, sgrMouse].filter((each) => numbers.includes(each)))
          this.modes[final === 'h' ? 'add' : 'delete'](mode);
        return false;
      });
    }
    parser.registerEscHandler({ final: 'c' }, () => {
      this.modes = new Set([showsCursor]);
      return false;
    });
  }

  /** xterm yields to the event loop only between writes, so each write is kept short. */
  private async parseBacklog(): Promise<void> {
    while (this.backlog) {
      const slice = this.backlog.slice(0, sliceLength);
      this.backlog = this.backlog.slice(sliceLength);
      await new Promise<void>((resolve) => this.terminal.write(slice, resolve));
      this.emit('change');
    }
  }
}

function textOf(buffer: IBuffer): string {
  const lines: string[] = [];
  for (let index = 0; index < buffer.length; index++) {
    const row = buffer.getLine(index);
    const start = row?.isWrapped ? (lines.pop() ?? '') : '';
    lines.push(start + (row?.translateToString(true) ?? ''));
  }
  return lines
    .map((line) => line.trimEnd())
    .join('\n')
    .replace(/^\n+/, '')
    .trimEnd();
}
