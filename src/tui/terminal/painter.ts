import type { Writable } from 'node:stream';
import { eachCharacter, narrow } from '../../text/width.ts';
import type { Point, Rect } from '../layout.ts';

/** Rows that are laid over the chrome, in a part of it that is blank. */
export interface Patch {
  area: Rect;
  rows: string[];
}

/** Even a hidden cursor needs a position, because an input method shows its candidates there. */
export type Cursor = Point & { isVisible?: boolean };

export interface Frame {
  /** One line for each row of the terminal. */
  chrome: string[];
  patches: Patch[];
  cursor?: Cursor;
  /** Called once the terminal has taken the frame, or at once if it changed nothing. */
  onShown?: () => void;
}

interface PaintedRow {
  chrome: string;
  spans: { left: number; width: number; text: string }[];
}

const streamFrameMs = 50;
const unsureWidth = new RegExp(`[^\\x1b${narrow}]`);

/** The only writer of frames. It writes changed rows only, and never has more than one frame on its way. */
export class Painter {
  private shown: PaintedRow[] = [];
  private shownCursor = '';
  private wanted?: 'now' | 'soon';
  private writing = false;
  private closed = false;
  private immediate?: NodeJS.Immediate;
  private rest?: NodeJS.Timeout;

  /** `compose` is called when a frame can be written, so frames that a slow terminal missed are never made. */
  constructor(
    private readonly stdout: Writable,
    private readonly compose: () => Frame,
  ) {}

  /**
   * Use `now` for the person's actions. Use `soon` for seats' activity, which is batched into one frame every 50 ms.
   */
  request(when: 'now' | 'soon'): void {
    if (this.wanted !== 'now') this.wanted = when;
    this.schedule();
  }

  /**
   * Redraws every row. Call it when the screen's contents are unknown: after a resize, a suspend or another program's
   * output.
   */
  repaint(): void {
    this.shown = [];
    this.request('now');
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.rest);
    clearImmediate(this.immediate);
  }

  private schedule(): void {
    if (!this.wanted || this.closed || this.writing || (this.rest && this.wanted === 'soon')) return;
    this.immediate ??= setImmediate(() => this.paint());
  }

  private paint(): void {
    this.wanted = undefined;
    const frame = this.compose();
    const rows = rowsOf(frame);
    const drawn = rows.map((row, index) => changesTo(row, this.shown[index], index)).join('');
    const cursor = placed(frame.cursor);
    const changes = drawn || cursor !== this.shownCursor ? `${this.shownCursor && '\x1b[?25l'}${drawn}${cursor}` : '';
    this.shownCursor = cursor;
    this.shown = rows;
    this.immediate = undefined;
    if (changes) {
      this.writing = true;
      clearTimeout(this.rest);
      this.rest = setTimeout(() => {
        this.rest = undefined;
        this.schedule();
      }, streamFrameMs);
    }
    const done = (): void => {
      this.writing = false;
      frame.onShown?.();
      this.schedule();
    };
    if (changes) this.stdout.write(`\x1b[?2026h${changes}\x1b[?2026l`, done);
    else done();
  }
}

function placed(cursor: Cursor | undefined): string {
  return cursor ? `\x1b[${cursor.row + 1};${cursor.column + 1}H${cursor.isVisible ? '\x1b[?25h' : ''}` : '';
}

function rowsOf({ chrome, patches }: Frame): PaintedRow[] {
  const rows: PaintedRow[] = chrome.map((line) => ({ chrome: line, spans: [] }));
  for (const { area, rows: texts } of patches) {
    for (let row = 0; row < area.height; row++) {
      rows[area.top + row]?.spans.push({ left: area.left, width: area.width, text: texts[row] ?? '' });
    }
  }
  return rows;
}

function changesTo(row: PaintedRow, before: PaintedRow | undefined, index: number): string {
  const goTo = (column: number): string => `\x1b[${index + 1};${column + 1}H`;
  const kept = before?.chrome === row.chrome && placesOf(before) === placesOf(row) ? before : undefined;
  let changes = kept ? '' : `${goTo(0)}\x1b[2K${pinned(row.chrome, 0)}\x1b[0m`;
  for (const [position, { left, width, text }] of row.spans.entries()) {
    if (text === (kept?.spans[position]?.text ?? '')) continue;
    changes += `${goTo(left)}\x1b[${width}X${pinned(text, left, width)}\x1b[0m`;
  }
  return changes;
}

function placesOf({ spans }: PaintedRow): string {
  return spans.map(({ left, width }) => `${left}+${width}`).join();
}

/**
 * Terminals disagree on the width of some characters. Setting the column after each such character keeps the text and
 * borders that follow in place.
 */
function pinned(text: string, left: number, width = Infinity): string {
  if (!unsureWidth.test(text)) return text;
  let column = left;
  return text.replace(/(\x1b\[[\d;]*m)|[^\x1b]+/g, (run, style?: string) => {
    if (style) return style;
    const characters: [start: number, columns: number][] = [];
    eachCharacter(run, (start, columns) => void characters.push([start, columns]));
    let written = '';
    for (const [index, [start, columns]] of characters.entries()) {
      const character = run.slice(start, characters[index + 1]?.[0]);
      column += columns;
      if (column <= left + width)
        written += unsureWidth.test(character) ? `${character}\x1b[${column + 1}G` : character;
    }
    return written;
  });
}
