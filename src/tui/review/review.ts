import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { endedWell, hasEnded } from '../../protocol/status.ts';
import type { ReviewReply } from '../../protocol/worktree.ts';
import { taskLook } from '../../render/wording.ts';
import { t } from '../../text/words.ts';
import { openMessage } from '../actions/message.ts';
import type { Room } from '../room.ts';
import { askToConfirm } from '../sheets/confirm.ts';
import { TextField } from '../sheets/fields.ts';
import { Form } from '../sheets/form.ts';
import { changesOf, isChange, rowMates, sideBySide, type Changes, type FileChange, type Line } from './changes.ts';
import { commentsOn, findSpot, followUpOf, placeOf, spotOf, type Comment } from './comments.ts';
import { LineCursor } from './line-cursor.ts';

const linesOfContext = 3;

/** A seat's changes, the person's place in them, and their comments. */
export class Review {
  /** The diff as git wrote it. */
  diff = '';
  private inOrder = changesOf('', []);
  /** The changes in display order: in one column, or side by side. */
  changes: Changes = this.inOrder;
  worktree?: ReviewReply['worktree'];
  /** The request in progress, if any. */
  busy?: 'reading…' | 'landing…' | 'updating…' | 'discarding…';
  readonly cursor: LineCursor;
  readonly comments: Set<Comment>;
  /** The comments by line index. A comment whose line is gone is placed at its file's heading, or else at the top. */
  placed = new Map<number, { comment: Comment; isAdrift: boolean }[]>();
  private readAt?: string;
  private readings = 0;

  constructor(
    readonly room: Room,
    private readonly first: TaskCard,
    rowsOf: (line: number) => string[],
    readonly close: () => void,
    readonly isInFront: () => boolean,
  ) {
    this.comments = commentsOn(room, first.seat_id);
    this.cursor = new LineCursor(
      () => this.changes.lines.length,
      rowsOf,
      (line) => rowMates(this.changes, line)[0],
    );
  }

  get task(): TaskCard {
    return this.room.state.latestOn(this.first.seat_id) ?? this.first;
  }

  get line(): Line | undefined {
    return this.changes.lines[this.cursor.at];
  }

  get file(): FileChange | undefined {
    return this.line?.file ?? this.changes.files[0];
  }

  get comment(): Comment | undefined {
    return this.placed.get(this.cursor.at)?.[0]?.comment;
  }

  get takesComment(): boolean {
    return this.comment !== undefined || (this.line && spotOf(this.line)) !== undefined;
  }

  /** Reads the changes at first, and again whenever a task of the seat begins or ends. */
  keepUp(): void {
    const tasks = [this.task, this.room.state.lineup.shownFor(this.task)];
    const moment = tasks.map(({ invocation_id, status }) => `${invocation_id} ${hasEnded(status)}`).join(' ');
    if (moment === this.readAt) return;
    this.readAt = moment;
    void this.read();
  }

  async read(): Promise<void> {
    const { room, task } = this;
    const reading = ++this.readings;
    this.busy ??= 'reading…';
    const reply = await room.link
      .request('review', { invocation_id: task.invocation_id })
      .catch((error: unknown) => Refusal.from(error));
    if (reading !== this.readings) return;
    if (this.busy === 'reading…') this.busy = undefined;
    const spot = this.line && spotOf(this.line);
    const hadFiles = this.changes.files.length > 0;
    if (reply instanceof Refusal) {
      this.diff = '';
      this.inOrder = changesOf('', [{ kind: 'warning', text: troubleOf(reply).replaceAll('\n', ' ') }]);
      this.worktree = undefined;
    } else {
      this.diff = reply.diff;
      this.inOrder = changesOf(reply.diff, openingOf(reply, task));
      this.worktree = reply.worktree;
    }
    this.changes = this.changes.hasSides ? sideBySide(this.inOrder) : this.inOrder;
    if (hadFiles) this.cursor.moveWith((spot && findSpot(this.changes, spot)) ?? this.cursor.at);
    else this.cursor.goTo(this.changes.files[0]?.first ?? 0, Infinity);
    this.placeComments();
    room.changed();
  }

  /** Side by side, or in one column. The cursor and the comments stay with their lines. */
  arrange(hasSides: boolean): void {
    if (hasSides === Boolean(this.changes.hasSides)) return;
    const { line } = this;
    this.changes = hasSides ? sideBySide(this.inOrder) : this.inOrder;
    if (line) this.cursor.moveWith(this.changes.lines.indexOf(line));
    this.placeComments();
  }

  /** Shows `busy` until the work ends. A failure resolves to a `Refusal`, and does not reject. */
  during<Result>(busy: Review['busy'], work: Promise<Result>): Promise<Result | Refusal> {
    this.busy = busy;
    return work.catch((error: unknown) => Refusal.from(error)).finally(() => (this.busy = undefined));
  }

  stepFile(by: number): void {
    const { files } = this.changes;
    const next = this.file && files[files.indexOf(this.file) + by];
    if (next) this.cursor.goTo(next.first, 0);
  }

  /** Goes to the start of the next or previous run of changed lines. */
  stepChange(by: number): void {
    const { lines } = this.changes;
    for (let index = this.cursor.at + by; lines[index]; index += by)
      if (isChange(lines[index]) && !isChange(lines[index - 1])) return this.cursor.goTo(index, linesOfContext);
  }

  nextComment(): void {
    const lines = [...this.placed.keys()].sort((one, other) => one - other);
    this.cursor.goTo(lines.find((line) => line > this.cursor.at) ?? lines[0] ?? this.cursor.at, linesOfContext);
  }

  /** Adds a comment at the cursor, or edits the comment that is there. */
  writeComment(): void {
    const { room, comments, line } = this;
    const spot = line && spotOf(line);
    const comment = this.comment ?? (spot && { spot, words: '' });
    if (!comment) return;
    const place = placeOf(comment.spot);
    const name = JSON.stringify(['comment', this.first.seat_id, comment.spot, comment.words]);
    const form = room.openDraft(name, () => new CommentForm(room, place, comment.words));
    // Set this on every opening, because a draft can outlast the review in which it was begun.
    form.onSaved = (words) => {
      if (words) comments.add(Object.assign(comment, { words }));
      else comments.delete(comment);
      this.placeComments();
    };
  }

  deleteComment(): void {
    const { room, comment } = this;
    if (!comment) return;
    const run = (): void => {
      this.comments.delete(comment);
      this.placeComments();
    };
    askToConfirm(room, { title: t('Delete this comment?'), lines: [comment.words], verb: 'delete', run });
  }

  /** Moves the comments into the draft of a message to the seat. The person still has to send that draft. */
  send(): void {
    openMessage(this.room, this.task, followUpOf(this.comments));
    this.comments.clear();
    this.placeComments();
  }

  private placeComments(): void {
    const { changes } = this;
    this.placed = new Map();
    for (const comment of this.comments) {
      const found = findSpot(changes, comment.spot);
      if (found !== undefined) comment.spot.number = changes.lines[found]?.number;
      const line = found ?? changes.files.find(({ path }) => path === comment.spot.path)?.first ?? 0;
      this.placed.set(line, [...(this.placed.get(line) ?? []), { comment, isAdrift: found === undefined }]);
    }
  }
}

class CommentForm extends Form {
  onSaved?: (words: string | undefined) => void;

  constructor(room: Room, place: string, value: string) {
    const text = new TextField('Comment', { value, isLong: true });
    super(room, {
      title: t('Comment on {place}', { place }),
      fields: [text],
      verb: 'save',
      submit: () => Promise.resolve(this.onSaved?.(text.value)),
    });
  }
}

/** A warning for a person about to land work whose last task did not end well. */
export function outcomeWarnings(task: TaskCard): string[] {
  if (!task.outcome || endedWell(task.outcome)) return [];
  return [t('Its last task: {outcome}.', { outcome: taskLook(task).word })];
}

/** A sentence that says what the diff compares. */
function comparisonOf({ diff, base, worktree }: ReviewReply): string {
  const commit = base?.slice(0, 7) ?? '';
  if (worktree) {
    const branch = worktree.base_branch ?? commit;
    return t(
      diff ? 'Work in its worktree that {branch} does not have.' : 'The worktree has no work that {branch} lacks.',
      { branch },
    );
  }
  if (!diff) return t('No changes to show.');
  if (!base) return t('The files that it changed, whole: there is no commit to compare with.');
  return t("The files that it changed, as they are now, against commit {commit}. Others' edits to them show too.", {
    commit,
  });
}

function openingOf(reply: ReviewReply, task: TaskCard): Line[] {
  const unfinished = t(
    reply.worktree ? 'The seat is still working.' : 'The seat is still working. Its files are known once it ends.',
  );
  const warnings = [...(hasEnded(task.status) ? outcomeWarnings(task) : [unfinished]), ...reply.warnings];
  return [{ kind: 'note', text: comparisonOf(reply) }, ...warnings.map((text): Line => ({ kind: 'warning', text }))];
}
