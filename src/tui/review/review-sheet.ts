import type { TaskCard } from '../../protocol/room.ts';
import { onMachine } from '../../text/on-machine.ts';
import { endOfPath } from '../../text/paths.ts';
import { t } from '../../text/words.ts';
import { combined } from '../components/combined.tsx';
import { listPanel, panel } from '../components/panel.tsx';
import { bind, horizontal, selecting, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, splitOffList, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import type { FileChange, Line } from './changes.ts';
import { visibleLine } from './comments.ts';
import { askToLand } from './landing.ts';
import { commentRows, countsOf, fileRow, lineRows, type Page } from './line-rows.ts';
import { Review } from './review.ts';
import { askToDiscard, askToUpdate } from './worktree-actions.ts';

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
      () => room.isInFront(this),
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
    return this.showsFiles ? combined([this.fileList(list), this.diff(rest)]) : this.diff(area);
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
    const position = file ? `${changes.files.indexOf(file) + 1}/${changes.files.length} ` : '';
    return panel({
      area,
      palette,
      title: `${t('Review')} · ${onMachine(task.provider, task)} · ${task.title}`,
      state: busy ? palette.quiet(t(busy)) : countsOf({ added: sum('added'), removed: sum('removed') }, palette),
      foot: (columns) => palette.quiet(position + endOfPath(visibleLine(file?.path ?? ''), columns - position.length)),
      corner: comments.size > 0 ? palette.accent(t('{count} comment|{count} comments', { count: comments.size })) : '',
      listRows: rows,
      targets: [{ area: inner, click: ({ row }) => this.click(row), wheel: (by) => cursor.wheel(by) }],
    });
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
    return listPanel({
      area,
      palette,
      title: t('{count} file|{count} files', { count: files.items.length }),
      titleTone: 'quiet',
      state: palette.quiet(above ? `↑ ${above}` : ''),
      corner: palette.quiet(below ? `↓ ${below}` : ''),
      listRows: rows,
      selectRow: (row) => items[row] && review.cursor.goTo(items[row].first, 0),
      step: (by) => review.stepFile(by),
    });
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

const hasSeveralFiles = ({ review }: ReviewSheet): boolean => review.changes.files.length > 1;

export const reviewKeys: KeyTable<ReviewSheet> = {
  title: 'Review',
  bindings: [
    {
      name: 'review.comment',
      keys: ['c'],
      does: 'Comment on this line or file, or edit the comment',
      hint: 'comment',
      when: ({ review }) => review.takesComment,
      run: ({ review }) => review.writeComment(),
    },
    {
      name: 'review.send',
      keys: ['m'],
      does: 'Put the comments into one message to the seat',
      hint: 'send',
      when: ({ review }) => review.comments.size > 0,
      run: ({ review }) => review.send(),
    },
    {
      name: 'review.close',
      keys: ['esc', 'd'],
      does: 'Close it, and keep the comments',
      hint: 'back',
      run: ({ review }) => review.close(),
    },
    {
      name: 'review.delete',
      keys: ['x', 'delete'],
      does: 'Delete the comment',
      hint: 'delete',
      when: ({ review }) => review.comment !== undefined,
      run: ({ review }) => review.deleteComment(),
    },
    {
      name: 'review.land',
      keys: ['M'],
      does: 'Land the worktree: check the merged result, then merge',
      hint: 'land',
      when: ({ review }) => review.worktree !== undefined && !review.busy,
      run: ({ review }) => askToLand(review),
    },
    {
      name: 'review.discard',
      keys: ['D'],
      does: 'Discard the worktree',
      hint: 'discard',
      // Also one that cannot be read.
      when: ({ review }) => review.task.worktree !== undefined && !review.busy,
      run: ({ review }) => askToDiscard(review),
    },
    {
      name: 'review.update',
      keys: ['U'],
      does: 'Merge the base branch into the worktree',
      hint: 'update',
      when: ({ review }) => review.worktree?.base_branch !== undefined && !review.busy,
      run: ({ review }) => askToUpdate(review),
    },
    {
      name: 'review.file',
      keys: horizontal,
      does: 'Go to the next or previous file',
      hint: 'files',
      when: hasSeveralFiles,
      run: ({ review }, key) => review.stepFile(way(key)),
    },
    {
      name: 'review.files',
      keys: ['f'],
      does: 'Show or hide the list of files',
      hint: 'list',
      when: hasSeveralFiles,
      run: (sheet) => sheet.toggleFiles(),
    },
    {
      name: 'review.change',
      keys: [']', '['],
      does: 'Go to the next or previous change',
      run: ({ review }, key) => review.stepChange(way(key)),
    },
    {
      name: 'review.next-comment',
      keys: ['C'],
      does: 'Go to the next comment',
      run: ({ review }) => review.nextComment(),
    },
    { name: 'review.reload', keys: ['R'], does: 'Read the changes again', run: ({ review }) => void review.read() },
    ...selecting<ReviewSheet>('review', ({ review }) => review.cursor),
  ],
};
