import type { LinkState } from '../client/room-link.ts';
import type { OpenPrompt } from '../protocol/prompt.ts';
import type { MeetingCard, RoomUpdate, TaskCard, WorkState } from '../protocol/room.ts';
import type { ScreenCard } from '../protocol/screen.ts';
import type { UsageRow } from '../protocol/seat.ts';
import { hasEnded } from '../protocol/status.ts';
import { Lineup } from './lineup.ts';

/** A room can stay open for days, so past these counts it forgets finished items. The History view still has them. */
const tasksKept = 300;
const unreadKept = 1500;
const meetingsKept = 100;

export const holdsWork = ({ state }: WorkState): boolean => ['unmerged', 'conflict', 'unknown'].includes(state);

/** The room's copy of the state that the supervisor has sent. */
export class RoomState {
  readonly tasks = new Map<string, TaskCard>();
  readonly meetings = new Map<string, MeetingCard>();
  /** Oldest first, except that skipped prompts move to the end. */
  readonly prompts = new Map<string, OpenPrompt>();
  screens: ScreenCard[] = [];
  lineup = new Lineup(this.tasks);
  link: LinkState = { state: 'connected' };
  hasSnapshot = false;
  settingsError?: string;
  historyWarning?: string;
  themeError?: string;
  keysError?: string;
  /** The usage of all tasks since midnight. An older supervisor does not send it. */
  today?: UsageRow;
  private forgottenUntil = 0;

  get newestFirst(): TaskCard[] {
    return [...this.tasks.values()].sort((one, other) => other.created_at - one.created_at);
  }

  /** Each seat's latest task, or the pipeline that it works for. The oldest seat comes first. */
  get latest(): TaskCard[] {
    return this.lineup.rows;
  }

  /** The tasks that match a whole id or a prefix of one. */
  tasksNamed(prefix: string): TaskCard[] {
    const whole = this.tasks.get(prefix);
    if (whole) return [whole];
    return [...this.tasks.values()].filter(({ invocation_id }) => invocation_id.startsWith(prefix.toLowerCase()));
  }

  isAsking(taskId: string): boolean {
    return [...this.prompts.values()].some((prompt) => prompt.invocation_id === taskId);
  }

  latestOn(seatId: string): TaskCard | undefined {
    return this.lineup.rowOf(seatId);
  }

  screenOn(seatId: string, kind: 'held' | 'terminal'): ScreenCard | undefined {
    return this.screens.find((screen) => screen.kind === kind && screen.seat_id === seatId);
  }

  apply(update: RoomUpdate): void {
    if (update.reset) {
      this.forgottenUntil = 0;
      this.tasks.clear();
      this.meetings.clear();
      this.prompts.clear();
    }
    for (const task of update.tasks) {
      const isForgotten = !this.tasks.has(task.invocation_id) && (task.ended_at ?? Infinity) < this.forgottenUntil;
      // A pipeline's part is never unread, because the head reports its result.
      if (!isForgotten || (task.work && holdsWork(task.work)))
        this.tasks.set(task.invocation_id, task.part_of ? { ...task, unread: false } : task);
    }
    for (const meeting of update.meetings) this.meetings.set(meeting.group_id, meeting);
    for (const prompt of update.opened) this.prompts.set(prompt.prompt_id, prompt);
    for (const { prompt_id } of update.closed) this.prompts.delete(prompt_id);
    this.screens = update.screens ?? [];
    this.today = update.today ?? this.today;
    this.settingsError = update.settings_error;
    this.historyWarning = update.history_warning;
    this.hasSnapshot = true;
    if (update.reset || update.tasks.length > 0) this.lineup = new Lineup(this.tasks);
    this.forgetTasks();
    this.forgetMeetings();
  }

  /** Moves prompts to the end of the order, so that a seat with several prompts shows its next one. */
  sendToBack(prompts: OpenPrompt[]): void {
    for (const prompt of prompts) if (this.prompts.delete(prompt.prompt_id)) this.prompts.set(prompt.prompt_id, prompt);
  }

  /**
   * Clears the prompts when the supervisor is gone, as nothing could receive an answer. The next snapshot restores
   * those that still wait.
   */
  setLink(link: LinkState): void {
    this.link = link;
    if (link.state === 'connected' || link.state === 'silent') return;
    this.prompts.clear();
    this.screens = [];
  }

  /**
   * Forgets ended tasks past `tasksKept`: first those superseded by a later task, then those that were read. Never
   * forgets a task that is live, is taken over, has a held message or has work to land.
   */
  private forgetTasks(): void {
    // A pipeline's parts are forgotten just before their head.
    const whole = (task: TaskCard): TaskCard => this.lineup.headOf(task) ?? task;
    const isSettled = (task: TaskCard): boolean =>
      hasEnded(task.status) && !task.held && !this.mayHaveWork(task) && !this.screenOn(task.seat_id, 'held');
    const ended = [...this.tasks.values()].filter((task) => isSettled(task) && isSettled(whole(task)));
    if (ended.length <= tasksKept) return;
    const latest = new Set(this.latest);
    const worth = (task: TaskCard): number => (latest.has(task) ? 1 + Number(task.unread) : 0);
    ended.sort(
      (one, other) =>
        worth(whole(one)) - worth(whole(other)) ||
        whole(one).created_at - whole(other).created_at ||
        Number(!one.part_of) - Number(!other.part_of),
    );
    // Unread tasks may exceed `tasksKept`, up to `unreadKept`.
    const isSpared = (task: TaskCard, index: number): boolean =>
      worth(whole(task)) === 2 && index >= ended.length - unreadKept;
    for (const task of ended.slice(0, -tasksKept).filter((each, index) => !isSpared(each, index))) {
      this.tasks.delete(task.invocation_id);
      this.forgottenUntil = Math.max(this.forgottenUntil, task.ended_at ?? 0);
    }
    this.lineup = new Lineup(this.tasks);
  }

  /**
   * Whether the task may have work to land. Until git has answered, assume so for a seat's latest task in a worktree.
   */
  private mayHaveWork(task: TaskCard): boolean {
    const { work, worktree, landing, seat_id } = task;
    return work ? holdsWork(work) : worktree !== undefined && !landing && this.latestOn(seat_id) === task;
  }

  private forgetMeetings(): void {
    const resting = [...this.meetings.values()].filter(({ last_round }) => last_round?.status !== 'running');
    resting.sort((one, other) => one.updated_at - other.updated_at);
    for (const { group_id } of resting.slice(0, -meetingsKept)) this.meetings.delete(group_id);
  }
}
