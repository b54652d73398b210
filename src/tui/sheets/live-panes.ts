import { isDeepStrictEqual } from 'node:util';
import type { TaskCard } from '../../protocol/room.ts';
import { differsVisibly, type TranscriptEvent } from '../../protocol/transcript.ts';
import { Pane } from '../../render/pane.ts';
import type { Room } from '../room.ts';

/** The panes in view, each following its thread. A task that nobody looks at costs nothing. */
export class LivePanes {
  /** Keyed by the id of the task that each pane was last requested for. */
  private readonly open = new Map<string, FollowedThread>();
  private inView: string[] = [];

  /**
   * With `omitted`, a pane shows no brief. It then shows no earlier turns either, as only briefs separate the turns.
   */
  constructor(
    private readonly room: Room,
    private readonly omitted?: 'brief',
  ) {}

  /** `closing` is appended to the transcript of an ended task. An `ended` event in it replaces the task's own. */
  of(card: TaskCard, closing: TranscriptEvent[] = []): Pane {
    const id = card.invocation_id;
    const thread = this.open.get(id) ?? this.handOver(card) ?? new FollowedThread(this.room, card, this.omitted);
    this.open.set(id, thread);
    thread.show(id, this.earlierOf(card), closing);
    return thread.pane;
  }

  /** Closes all other panes. The pane of an earlier task is kept if a listed follow-up can reuse it. */
  keepOnly(invocationIds: string[]): void {
    const kept = new Set(invocationIds);
    const awaited = invocationIds.filter((id) => !this.open.has(id));
    for (const id of awaited)
      for (const earlier of this.earlierOf(this.room.state.tasks.get(id)) ?? []) kept.add(earlier);
    for (const [id, thread] of this.open) {
      if (kept.has(id)) continue;
      thread.close();
      this.open.delete(id);
    }
    this.inView = invocationIds;
  }

  /** Reuses the pane that shows an earlier task of this thread, unless that task is still in view separately. */
  private handOver(card: TaskCard): FollowedThread | undefined {
    const id = this.earlierOf(card)?.findLast((each) => this.open.has(each) && !this.inView.includes(each)) ?? '';
    const thread = this.open.get(id);
    this.open.delete(id);
    return thread;
  }

  private earlierOf(card: TaskCard | undefined): string[] | undefined {
    return this.omitted ? undefined : card?.earlier;
  }
}

/** Feeds one pane: the latest task as it streams, and each earlier task when the pane asks for it. */
class FollowedThread {
  readonly pane: Pane;
  /** The task that is to be the pane's latest turn, and those before it. */
  private wanted?: { id: string; earlier?: string[]; closing: TranscriptEvent[] };
  /** The tasks that are the pane's first and last turn now. */
  private oldest: string;
  private latest: string;
  private hasSnapshot = false;
  /** The pane's last turn has all of its task's events, and no closing events. */
  private isSettled = false;
  private unfollow?: () => void;
  private stopLoading?: () => void;

  constructor(
    private readonly room: Room,
    { invocation_id: id, cwd }: TaskCard,
    private readonly omitted: 'brief' | undefined,
  ) {
    this.pane = new Pane(cwd, room.palette, () => room.streamed());
    this.oldest = this.latest = id;
  }

  /** Switches to this task. The pane keeps its old rows until the new ones arrive. */
  show(id: string, earlier: string[] | undefined, closing: TranscriptEvent[]): void {
    const before = this.wanted;
    // Only a seat's latest task lists those before it.
    this.wanted = { id, earlier: earlier ?? before?.earlier, closing };
    if (this.wanted.earlier !== before?.earlier) this.offerEarlier();
    if (id !== before?.id || !isDeepStrictEqual(closing, before.closing)) this.follow();
  }

  close(): void {
    this.unfollow?.();
    this.stopLoading?.();
    this.pane.dispose();
  }

  private get tasks(): string[] {
    return this.wanted ? [...(this.wanted.earlier ?? []), this.wanted.id] : [];
  }

  /**
   * A follow-up's card can arrive before the last events of the previous task. In that case, the previous task is read
   * again first.
   */
  private follow(): void {
    const { pane, tasks } = this;
    this.unfollow?.();
    if (this.isSettled && this.latest !== tasks.at(-1)) {
      this.latest = tasks[tasks.indexOf(this.latest) + 1]!;
      pane.beginTurn();
    }
    this.isSettled = false;
    const isWanted = this.latest === tasks.at(-1);
    const closing = isWanted ? this.wanted!.closing : [];
    const omitted = closing.at(-1)?.type === 'ended' ? 'ended' : this.omitted;
    let isCurrent = false;
    this.unfollow = this.room.link.follow(this.latest, ({ reset, events }) => {
      if (!(isCurrent ||= reset)) return;
      if (!this.hasSnapshot) {
        this.hasSnapshot = true;
        this.offerEarlier();
      }
      const shown = events.filter(({ type }) => type !== omitted);
      this.change(() => pane.apply({ reset, events: shown }, reset ? closing : []));
      this.isSettled = !isWanted || (pane.hasEnded && closing.length === 0);
      if (!isWanted) this.follow();
    });
  }

  private offerEarlier(): void {
    const { tasks } = this;
    const id = this.hasSnapshot ? tasks[tasks.indexOf(this.oldest) - 1] : undefined;
    this.pane.loadEarlier = id === undefined ? undefined : (): void => void (this.stopLoading ??= this.load(id));
  }

  private load(id: string): () => void {
    return this.room.link.follow(id, ({ reset, events }) => {
      if (!reset) return;
      this.stopLoading?.();
      this.stopLoading = undefined;
      this.oldest = id;
      this.offerEarlier();
      this.change(() => this.pane.prepend(events));
    });
  }

  /** Context usage is drawn on the border, which streaming does not redraw, so request a redraw when it changes. */
  private change(apply: () => void): void {
    const { context } = this.pane;
    apply();
    if (differsVisibly(context, this.pane.context)) this.room.changed('soon');
  }
}
