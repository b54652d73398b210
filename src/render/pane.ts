import type { TranscriptUpdate } from '../protocol/room.ts';
import type { ContextUse, TranscriptEvent } from '../protocol/transcript.ts';
import { cutToWidth } from '../text/width.ts';
import { t } from '../text/words.ts';
import { isLine, wentWell, type Entry, type LineEntry } from './entries.ts';
import { entryRows, foldRow, gutterColumns, type PaneStyle } from './entry-rows.ts';
import { MarkdownLayout } from './markdown/layout.ts';
import type { Palette } from './palette.ts';
import { planRows } from './plan-rows.ts';
import { PtyPlayer } from './pty-player.ts';
import { Transcript, type Bounds } from './transcript.ts';
import { isBefore, move, Viewport, type Place, type Scrollable, type Visible } from './viewport.ts';

export interface PaneSize {
  columns: number;
  rows: number;
  /** Unfolded: every tool call in full. */
  zoomed: boolean;
}

/** The row cache is cleared after this many new entries, because nearly all of it has scrolled away by then. */
const entriesPerCache = 100;
/** A working seat's plan takes up to a third of a pane, or one row if the pane has fewer rows than `listedFrom`. */
const planRoom = { shownFrom: 3, listedFrom: 12, mostRows: 8 };

/**
 * One thread's transcript as rows.
 * Only what is in view is laid out, so a flood of output costs one screenful per frame.
 */
export class Pane {
  /**
   * Set while the thread has an earlier turn that is not loaded. Called whenever that turn is needed, until `prepend`.
   */
  loadEarlier?: () => void;
  private readonly transcript: Transcript;
  private readonly viewport = new Viewport('end');
  /** Until the person scrolls during a turn, the pane chooses its own scroll position. */
  private wasScrolled = false;
  /** How far the person has scrolled past the oldest turn that is loaded. */
  private rowsOwed = 0;
  private lastSize?: PaneSize;
  private readonly pty: PtyPlayer;
  private style: PaneStyle;
  private cache = new WeakMap<Entry, string[]>();
  private markdown?: MarkdownLayout;
  private cachedSince = 0;

  /** `onChange` is called whenever `visible` may return something new. */
  constructor(
    folder: string,
    palette: Palette,
    private readonly onChange: () => void,
    bounds?: Bounds,
  ) {
    this.transcript = new Transcript(bounds);
    this.pty = new PtyPlayer(palette.coloured, onChange);
    this.style = { columns: 0, zoomed: false, folder, palette };
  }

  /** How full the seat's context was at its CLI's last report. */
  get context(): ContextUse | undefined {
    return this.transcript.context;
  }

  get hasEnded(): boolean {
    return this.transcript.turn.ended !== undefined;
  }

  /** Updates the latest turn. `closing` holds events that the room itself adds after the seat's. */
  apply({ reset, events }: Pick<TranscriptUpdate, 'reset' | 'events'>, closing?: TranscriptEvent[]): void {
    const { transcript } = this;
    const { first } = transcript;
    if (reset) transcript.restartTurn();
    transcript.add(events, closing);
    if (reset || transcript.first !== first) this.pty.keepOnly(transcript.terminalRuns());
    if (reset) this.fill();
    this.onChange();
  }

  /** Starts a follow-up turn. A person who has scrolled back keeps their place. */
  beginTurn(): void {
    this.transcript.beginTurn();
    this.wasScrolled &&= !this.viewport.followsEnd;
  }

  prepend(events: TranscriptEvent[]): void {
    this.transcript.prepend(events);
    if (this.lastSize && this.rowsOwed) this.scroll(this.lastSize, this.rowsOwed);
    this.fill();
    this.onChange();
  }

  visible(size: PaneSize): Visible {
    const { content, height, plan } = this.layOut(size);
    const visible = this.viewport.visible(content, height);
    const loadEarlier = this.transcript.isCut ? undefined : this.loadEarlier;
    if (!visible.moreAbove) loadEarlier?.();
    const gap = plan.length > 0 ? Array<string>(height - visible.rows.length).fill('') : [];
    return { ...visible, rows: [...visible.rows, ...gap, ...plan], moreAbove: visible.moreAbove || !!loadEarlier };
  }

  /** Down for a positive number of rows. An infinite one goes to the start of the thread, or to its end. */
  scroll(size: PaneSize, rows: number): void {
    const { content, height, plan } = this.layOut(size);
    // The caller's page size includes the plan's rows, so shorten a page scroll, or it would skip rows.
    const isPage = plan.length > 0 && Math.abs(rows) >= height && Math.abs(rows) <= size.rows;
    this.wasScrolled = true;
    this.rowsOwed = this.viewport.scroll(content, height, isPage ? Math.sign(rows) * Math.max(1, height - 1) : rows);
    this.onChange();
  }

  /**
   * The top row, if scrolled back. Its item is counted from the end, so it also fits a transcript with more history.
   */
  placeFromEnd(size: PaneSize): Place | undefined {
    const { content, height } = this.layOut(size);
    if (!this.viewport.visible(content, height).moreBelow) return undefined;
    const { item, row } = this.viewport.topOf(content, height);
    return { item: item - content.end, row };
  }

  dispose(): void {
    this.pty.dispose();
  }

  content({ columns, zoomed }: Omit<PaneSize, 'rows'>): Scrollable {
    const { first, end } = this.transcript;
    const isStale = Math.abs(end - this.cachedSince) > entriesPerCache;
    if (isStale || columns !== this.style.columns || zoomed !== this.style.zoomed) {
      this.cachedSince = end;
      this.style = { ...this.style, columns, zoomed };
      this.cache = new WeakMap();
      this.markdown = undefined;
    }
    return {
      first,
      end,
      rowsOf: (number) => this.rowsAt(number),
      foldOf: zoomed ? undefined : (number) => this.transcript.folds.around(number),
      textOf: (number) => this.lineAt(number)?.text,
      writtenOf: (number) => {
        const line = this.lineAt(number);
        return line && `${line.text}${this.lineAt(number + 1)?.block.inLine ? '' : '\n'}`;
      },
    };
  }

  /** Asks for an earlier turn without waiting for the next frame, so that the rows are not seen to shift. */
  private fill(): void {
    if (this.lastSize && this.loadEarlier) this.visible(this.lastSize);
  }

  /** The plan is fixed below the rows that scroll. */
  private layOut(size: PaneSize): { content: Scrollable; height: number; plan: string[] } {
    const { columns, rows } = (this.lastSize = size);
    const { shownFrom, listedFrom, mostRows } = planRoom;
    const steps = (rows >= shownFrom && this.transcript.turn.plan?.steps) || [];
    const room = rows < listedFrom ? 1 : Math.min(mostRows, Math.floor(rows / 3));
    const listed = planRows(steps, { columns, rows: room, palette: this.style.palette });
    const plan = listed.length > 1 ? ['', ...listed] : listed;
    const content = this.content(size);
    const height = rows - plan.length;
    if (!this.wasScrolled) this.viewport.goTo(this.startOfAnswer(content, height) ?? 'end');
    return { content, height, plan };
  }

  /**
   * Where to scroll so that a finished answer is read from its first line.
   * If the task ended badly, the end is shown instead, unless the answer alone fills the pane.
   */
  private startOfAnswer(content: Scrollable, height: number): Place | undefined {
    const { answer, ended } = this.transcript.turn;
    if (!answer || ended?.status !== 'succeeded') return undefined;
    const item = Math.max(answer.first, content.first);
    const start = { item, row: content.rowsOf(item)[0] === '' ? 1 : 0 };
    return wentWell(ended) || isBefore(move(content, start, height), { item: answer.end, row: 0 }) ? start : undefined;
  }

  private lineAt(number: number): LineEntry | undefined {
    const entry = this.transcript.at(number);
    return entry && isLine(entry) ? entry : undefined;
  }

  private rowsAt(number: number): string[] {
    const { transcript, style } = this;
    const { palette, columns, zoomed } = style;
    const entry = transcript.at(number);
    const fold = zoomed ? undefined : transcript.folds.around(number);
    if (!entry || (fold && number !== fold.first)) return [];
    const previous = transcript.at(number - 1);
    // A pane that is not zoomed shows only the brief's first line, to leave room for the work.
    if (!zoomed && entry.type === 'brief' && previous?.type === 'brief' && !entry.opens)
      return previous.opens && !this.isHidden(entry, number) ? [palette.quiet('  …')] : [];
    const rows = fold ? [foldRow(fold.tally, style)] : this.isHidden(entry, number) ? [] : this.rowsOf(entry, number);
    if (previous) return rows.length > 0 && standsApart(previous, entry) ? ['', ...rows] : rows;
    return transcript.isCut ? [palette.quiet(cutToWidth(t('… earlier output is not shown'), columns)), ...rows] : rows;
  }

  /**
   * Entries that are not shown: the empty line after a stream's last line feed, a plan that a later one replaced, and a
   * successful end that is followed by another brief.
   */
  private isHidden(entry: Entry, number: number): boolean {
    const next = this.transcript.at(number + 1);
    if (entry.type === 'plan') return entry !== this.transcript.plan;
    if (entry.type === 'ended') return next?.type === 'brief' && wentWell(entry);
    return isLine(entry) && entry.text === '' && next?.type !== entry.type;
  }

  private rowsOf(entry: Entry, number: number): string[] {
    if (entry.type === 'text') {
      const { columns, palette } = this.style;
      const answerAt = (at: number): LineEntry | undefined => {
        const line = this.transcript.at(at);
        return line?.type === 'text' ? line : undefined;
      };
      this.markdown ??= new MarkdownLayout(answerAt, columns - gutterColumns, palette, ' '.repeat(gutterColumns));
      return this.markdown.rowsOf(number);
    }
    if (entry.type === 'terminal') {
      const gutter = this.style.palette.quiet('┆ ');
      return this.pty.rowsOf(entry, this.style.columns - gutterColumns).map((row) => gutter + row);
    }
    const rows = this.cache.get(entry) ?? entryRows(entry, this.style);
    this.cache.set(entry, rows);
    return rows;
  }
}

/** Prose is set off by a blank row. Tool calls and what belongs to them stay together. */
function standsApart(previous: Entry, entry: Entry): boolean {
  if (entry.type === 'ended' || entry.type === 'plan') return true;
  return previous.type !== entry.type && (isLine(previous) || isLine(entry));
}
