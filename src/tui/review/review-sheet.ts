import type { TaskCard } from '../../protocol/room.ts';
import { onMachine } from '../../text/on-machine.ts';
import { endOfPath } from '../../text/paths.ts';
import { t } from '../../text/words.ts';
import { combined } from '../components/combined.tsx';
import { listPanel, panel } from '../components/panel.tsx';
import { bind, horizontal, selecting, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, splitAt, splitOffList, type Point, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import { rowMates, type FileChange } from './changes.ts';
import { visibleLine } from './comments.ts';
import { openInPager } from './diff-content.ts';
import { columnsForSides, countsOf, DiffRows, fileRow } from './diff-rows.ts';
import { askToLand } from './landing.ts';
import { Review } from './review.ts';
import { askToDiscard, askToUpdate } from './worktree-actions.ts';

/** In a narrower room the code needs all the width, so the file list is hidden until the person asks for it. */
const columnsForFiles = 100;
/** Beside two columns of code, the list is no wider than this. */
const narrowList = 30;

/** The files that a seat changed, beside their diff. */
export class ReviewSheet implements Sheet {
  readonly review: Review;
  private readonly files = new ListCursor<FileChange>(({ first }) => String(first));
  private wantsFiles?: boolean;
  private showsFiles = false;
  private wantsSides?: boolean;
  private columns = 0;
  private rows?: DiffRows;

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

  toggleSides(): void {
    this.wantsSides = !this.review.changes.hasSides;
    this.review.arrange(this.wantsSides);
  }

  hide(): void {
    this.rows = undefined;
  }

  draw({ area }: Stage): Drawing {
    this.review.keepUp();
    this.showsFiles = this.review.changes.files.length > 1 && (this.wantsFiles ?? area.width >= columnsForFiles);
    this.review.arrange(this.wantsSides ?? area.width >= columnsForSides);
    const { width } = splitOffList(area).list;
    const [list, rest] = splitAt(area, this.review.changes.hasSides ? Math.min(width, narrowList) : width);
    return this.showsFiles ? combined([this.fileList(list), this.diff(rest)]) : this.diff(area);
  }

  private diff(area: Rect): Drawing {
    const { palette } = this.room;
    const { cursor, changes, task, comments, busy, file } = this.review;
    const inner = inside(area);
    this.columns = inner.width - 1;
    const hasCursorAtLeft = changes.files.length > 0 && this.laidOut?.startOf(cursor.at) === 0;
    const rows = cursor.window(inner.height).map(({ row, line }, index, all) => {
      if (line !== cursor.owner || !hasCursorAtLeft) return `  ${row}`;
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
      targets: [{ area: inner, click: (at) => this.click(at), wheel: (by) => cursor.wheel(by) }],
    });
  }

  /** A second click on a line comments on it. */
  private click({ row, column }: Point): void {
    const { review } = this;
    const [first, last] = rowMates(review.changes, review.cursor.lineAt(row) ?? review.cursor.at);
    const line = column >= (this.laidOut?.startOf(last) ?? 0) ? last : first;
    if (line === review.cursor.at) review.writeComment();
    else review.cursor.goTo(line);
  }

  private fileList(area: Rect): Drawing {
    const { palette } = this.room;
    const { review, files } = this;
    const inner = inside(area);
    files.items = review.changes.files;
    files.select(String(review.file?.first));
    const { items, above, below } = files.window(inner.height);
    const commented = new Set([...review.comments].map(({ spot }) => spot.path));
    const rows = items.map((file) => {
      const isHere = file === review.file;
      const mark = isHere ? '▸' : commented.has(file.path) ? '┃' : ' ';
      return palette.accent(mark) + fileRow(file, isHere ? 'accent' : 'plain', inner.width, palette);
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

  /** Undefined until the first draw has set the width. */
  private get laidOut(): DiffRows | undefined {
    const { rows, columns } = this;
    const { changes } = this.review;
    const { palette } = this.room;
    if (columns && (rows?.changes !== changes || rows.columns !== columns || rows.palette !== palette))
      this.rows = new DiffRows(changes, columns, palette);
    return this.rows;
  }

  private rowsOf(index: number): string[] {
    const { laidOut: rows, review, room } = this;
    const [first, last] = rowMates(review.changes, index);
    if (!rows || first < index) return [];
    const hasCursorAtRight = review.cursor.at === last && rows.startOf(last) > 0;
    const comments = [...new Set([first, last])].flatMap((line) =>
      (review.placed.get(line) ?? []).flatMap(({ comment, isAdrift }) => rows.comment(line, comment, isAdrift)),
    );
    return [...(hasCursorAtRight ? rows.withCursor(last, room.palette.selected('▸')) : rows.of(index)), ...comments];
  }
}

const hasFiles = ({ review }: ReviewSheet): boolean => review.changes.files.length > 0;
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
      does: 'Close the review, and keep the comments',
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
      keys: ['L', 'M'],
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
      // Check the task's worktree and not the review's, so that a worktree that cannot be read can still be discarded.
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
      name: 'review.sides',
      keys: ['b'],
      does: 'Show old and new side by side, or in one column',
      hint: ({ review }) => (review.changes.hasSides ? 'one column' : 'side by side'),
      when: hasFiles,
      run: (sheet) => sheet.toggleSides(),
    },
    {
      name: 'review.pager',
      keys: ['p'],
      does: "Open the diff in git's pager",
      hint: 'pager',
      when: hasFiles,
      run: ({ review }) => openInPager(review.room, review.diff),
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
