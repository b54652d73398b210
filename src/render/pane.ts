import type { TranscriptUpdate } from '../protocol/room.ts';
import type { ContextUse } from '../protocol/transcript.ts';
import { cutToWidth } from '../text/width.ts';
import { t } from '../text/words.ts';
import { entryRows, gutterColumns, type PaneStyle } from './entry-rows.ts';
import { MarkdownLayout } from './markdown/layout.ts';
import type { Palette } from './palette.ts';
import { PtyPlayer } from './pty-player.ts';
import { Transcript, type Bounds, type Entry, type LineEntry } from './transcript.ts';
import { Viewport, type Place, type Scrollable, type Visible } from './viewport.ts';

export interface PaneSize {
  columns: number;
  rows: number;
  zoomed: boolean;
}

/** After this many new entries the kept rows are dropped, as nearly all have scrolled away. */
const entriesPerCache = 100;

/** One task's transcript as rows. Nothing is laid out until it is in view, so a flood costs a screenful a frame. */
export class Pane {
  private transcript: Transcript;
  private viewport = new Viewport('end');
  private readonly pty: PtyPlayer;
  private style: PaneStyle;
  private cache = new WeakMap<Entry, string[]>();
  private markdown?: MarkdownLayout;
  private cachedSince = 0;

  /** `onChange` is called whenever `visible` may give something new. */
  constructor(
    folder: string,
    palette: Palette,
    private readonly onChange: () => void,
    private readonly bounds?: Bounds,
  ) {
    this.transcript = new Transcript(bounds);
    this.pty = new PtyPlayer(palette.coloured, onChange);
    this.style = { columns: 0, zoomed: false, folder, palette };
  }

  /** How full the seat's context was when its CLI last said. */
  get context(): ContextUse | undefined {
    return this.transcript.context;
  }

  apply({ reset, events }: Pick<TranscriptUpdate, 'reset' | 'events'>): void {
    if (reset) {
      this.transcript = new Transcript(this.bounds);
      this.viewport = new Viewport('end');
    }
    const { first } = this.transcript;
    this.transcript.add(events);
    if (reset || this.transcript.first !== first) this.pty.keepOnly(this.transcript.terminalRuns());
    this.onChange();
  }

  visible(size: PaneSize): Visible {
    if (!size.zoomed) this.viewport = new Viewport('end');
    return this.viewport.visible(this.content(size), size.rows);
  }

  scroll(size: PaneSize, rows: number): void {
    this.viewport.scroll(this.content(size), size.rows, rows);
    this.onChange();
  }

  /** The top row, while it is scrolled back. Its item counts from the end, which a longer transcript shares. */
  placeFromEnd(size: PaneSize): Place | undefined {
    if (!this.visible(size).moreBelow) return undefined;
    const { item, row } = this.viewport.topOf(this.content(size), size.rows);
    return { item: item - this.transcript.end, row };
  }

  dispose(): void {
    this.pty.dispose();
  }

  content({ columns, zoomed }: Omit<PaneSize, 'rows'>): Scrollable {
    const { first, end } = this.transcript;
    const isSpent = Math.abs(end - this.cachedSince) > entriesPerCache;
    if (isSpent || columns !== this.style.columns || zoomed !== this.style.zoomed) {
      this.cachedSince = end;
      this.style = { ...this.style, columns, zoomed };
      this.cache = new WeakMap();
      this.markdown = undefined;
    }
    return {
      first,
      end,
      rowsOf: (number) => this.rowsAt(number),
      textOf: (number) => this.lineAt(number)?.text,
      writtenOf: (number) => {
        const line = this.lineAt(number);
        return line && `${line.text}${this.lineAt(number + 1)?.block.inLine ? '' : '\n'}`;
      },
    };
  }

  private lineAt(number: number): LineEntry | undefined {
    const entry = this.transcript.at(number);
    return entry && isLine(entry) ? entry : undefined;
  }

  private rowsAt(number: number): string[] {
    const { palette, columns, zoomed } = this.style;
    const entry = this.transcript.at(number);
    if (!entry || isSpareBlank(entry, this.transcript.at(number + 1))) return [];
    const previous = this.transcript.at(number - 1);
    // A tile is for the work, so it has only the brief's first line.
    if (!zoomed && entry.type === 'brief' && previous?.type === 'brief')
      return previous.opens ? [palette.quiet('  …')] : [];
    const rows = this.rowsOf(entry, number);
    if (previous) return rows.length > 0 && standsApart(previous, entry) ? ['', ...rows] : rows;
    return number > 0 ? [palette.quiet(cutToWidth(t('… earlier output is not shown'), columns)), ...rows] : rows;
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

function isLine(entry: Entry): entry is LineEntry {
  return entry.type === 'brief' || entry.type === 'text' || entry.type === 'thinking';
}

/** The line after a stream's last line feed has nothing to show yet. */
function isSpareBlank(entry: Entry, next: Entry | undefined): boolean {
  return isLine(entry) && entry.text === '' && next?.type !== entry.type;
}

/** Prose is set off by a blank row. Tool calls and what belongs to them stay together. */
function standsApart(previous: Entry, entry: Entry): boolean {
  return entry.type === 'ended' || (previous.type !== entry.type && (isLine(previous) || isLine(entry)));
}
