import type { TaskCard } from '../../protocol/room.ts';
import { label } from '../../render/rows.ts';
import { onMachine } from '../../text/on-machine.ts';
import { endOfPath } from '../../text/paths.ts';
import { t } from '../../text/words.ts';
import { captionRoom, Panel } from '../components/panel.tsx';
import { Rows } from '../components/rows.tsx';
import { bind, type LiveBinding } from '../input/key-table.ts';
import { inside, splitOffList, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import type { FileChange, Line } from './changes.ts';
import { visibleLine } from './comments.ts';
import { commentRows, countsOf, fileRow, lineRows, type Page } from './line-rows.ts';
import { reviewKeys } from './review-keys.ts';
import { Review } from './review.ts';

/** In a narrower room the code needs all the width, and the list comes only when it is asked for. */
const columnsForFiles = 100;
const keptRows = 2000;

/** The files that a seat changed, beside their diff. */
export class ReviewSheet implements Sheet {
  readonly review: Review;
  private readonly files = new ListCursor<FileChange>(({ first }) => String(first));
  private wantsFiles?: boolean;
  private showsFiles = false;
  private page?: Page;
  private readonly rows = new Map<Line, string[]>();

  constructor(
    private readonly room: Room,
    task: TaskCard,
  ) {
    this.review = new Review(
      room,
      task,
      (line) => this.rowsOf(line),
      () => room.close(this),
    );
  }

  keys(): LiveBinding[] {
    return bind(reviewKeys, this);
  }

  toggleFiles(): void {
    this.wantsFiles = !this.showsFiles;
  }

  hide(): void {
    this.rows.clear();
  }

  draw({ area }: Stage): Drawing {
    this.review.keepUp();
    this.showsFiles = this.review.changes.files.length > 1 && (this.wantsFiles ?? area.width >= columnsForFiles);
    const { list, rest } = splitOffList(area);
    const parts = this.showsFiles ? [this.fileList(list), this.diff(rest)] : [this.diff(area)];
    return {
      element: (
        <>
          {parts[0]?.element}
          {parts[1]?.element}
        </>
      ),
      targets: parts.flatMap(({ targets = [] }) => targets),
    };
  }

  private diff(area: Rect): Drawing {
    const { palette } = this.room;
    const { cursor, changes, task, comments, busy, file } = this.review;
    const inner = inside(area);
    if (this.page?.columns !== inner.width - 1 || this.rows.size > keptRows) this.rows.clear();
    this.page = { columns: inner.width - 1, digits: changes.digits, palette };
    const rows = cursor.window(inner.height).map(({ row, line }, index, all) => {
      if (line !== cursor.at || changes.files.length === 0) return `  ${row}`;
      return `${palette.selected(all[index - 1]?.line === line ? ' ' : '▸')} ${row}`;
    });

    const sum = (key: 'added' | 'removed'): number => changes.files.reduce((total, each) => total + each[key], 0);
    const state = busy ? palette.quiet(t(busy)) : countsOf({ added: sum('added'), removed: sum('removed') }, palette);
    const title = label(`${t('Review')} · ${onMachine(task.provider, task)} · ${task.title}`, captionRoom(area, state));
    const drafted =
      comments.size > 0 ? palette.accent(t('{count} comment|{count} comments', { count: comments.size })) : '';
    const position = file ? `${changes.files.indexOf(file) + 1}/${changes.files.length} ` : '';
    const where = position + endOfPath(visibleLine(file?.path ?? ''), captionRoom(area, drafted) - position.length);
    return {
      element: (
        <>
          <Panel
            area={area}
            palette={palette}
            top={[palette.strong(title), state]}
            bottom={[palette.quiet(where), drafted]}
          />
          <Rows area={withPadding(inner)} rows={rows} />
        </>
      ),
      targets: [{ area: inner, click: ({ row }) => this.click(row), wheel: (by) => cursor.wheel(by) }],
    };
  }

  /** A second click on a line comments on it. */
  private click(row: number): void {
    const { review } = this;
    const before = review.cursor.at;
    review.cursor.selectRow(row);
    if (review.cursor.at === before) review.writeComment();
  }

  private fileList(area: Rect): Drawing {
    const { palette } = this.room;
    const { review, files } = this;
    const inner = inside(area);
    files.items = review.changes.files;
    files.select(String(review.file?.first));
    const { items, above, below } = files.window(inner.height);
    const commented = new Set([...review.comments].map(({ spot }) => spot.path));
    const page = { columns: inner.width, digits: 0, palette };
    const rows = items.map((file) => {
      const isHere = file === review.file;
      const mark = isHere ? '▸' : commented.has(file.path) ? '┃' : ' ';
      return palette.accent(mark) + fileRow(file, isHere ? 'accent' : 'plain', page);
    });
    const title = t('{count} file|{count} files', { count: files.items.length });
    return {
      element: (
        <>
          <Panel
            area={area}
            palette={palette}
            top={[palette.quiet(title), palette.quiet(above ? `↑ ${above}` : '')]}
            bottom={['', palette.quiet(below ? `↓ ${below}` : '')]}
          />
          <Rows area={withPadding(inner)} rows={rows} />
        </>
      ),
      targets: [
        {
          area: inner,
          click: ({ row }) => items[row] && review.cursor.goTo(items[row].first, 0),
          wheel: (by) => review.stepFile(Math.sign(by)),
        },
      ],
    };
  }

  private rowsOf(index: number): string[] {
    const { page, review } = this;
    const line = review.changes.lines[index];
    if (!line || !page) return [];
    const own = this.rows.get(line) ?? lineRows(line, page);
    this.rows.set(line, own);
    const under = review.placed.get(index) ?? [];
    return [...own, ...under.flatMap(({ comment, isAdrift }) => commentRows(comment, isAdrift, page))];
  }
}

/** The cursor stands in the padding. */
const withPadding = (inner: Rect): Rect => ({ ...inner, left: inner.left - 1, width: inner.width + 1 });
