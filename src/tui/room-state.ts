import type { LinkState } from '../client/room-link.ts';
import type { OpenPrompt } from '../protocol/prompt.ts';
import type { MeetingCard, RoomUpdate, TaskCard } from '../protocol/room.ts';
import type { ScreenCard } from '../protocol/screen.ts';
import { hasEnded } from '../protocol/status.ts';

export interface Totals {
  running: number;
  maxRunning: number;
  queued: number;
  prompts: number;
  costUsd: number;
}

/** A room stays open for days. Past these counts it forgets, and History still has it all. */
const tasksKept = 300;
const meetingsKept = 100;

/** What the supervisor has told the room. */
export class RoomState {
  readonly tasks = new Map<string, TaskCard>();
  readonly meetings = new Map<string, MeetingCard>();
  /** Oldest first. */
  readonly prompts = new Map<string, OpenPrompt>();
  screens: ScreenCard[] = [];
  link: LinkState = { state: 'connected' };
  hasSnapshot = false;
  settingsError?: string;
  historyWarning?: string;
  themeError?: string;
  private maxRunning = 0;
  private forgotten = { costUsd: 0, until: 0 };

  get totals(): Totals {
    const tasks = [...this.tasks.values()];
    return {
      running: tasks.filter((task) => task.status === 'running').length,
      maxRunning: this.maxRunning,
      queued: tasks.filter((task) => task.status === 'queued').length,
      prompts: this.prompts.size,
      costUsd: tasks.reduce((sum, task) => sum + (task.usage?.cost_usd ?? 0), this.forgotten.costUsd),
    };
  }

  get newestFirst(): TaskCard[] {
    return [...this.tasks.values()].sort((one, other) => other.created_at - one.created_at);
  }

  /** Each seat's latest task, the oldest seat first. */
  get latest(): TaskCard[] {
    const oldestFirst = [...this.tasks.values()].sort((one, other) => one.created_at - other.created_at);
    return [...new Map(oldestFirst.map((task) => [task.seat_id, task])).values()];
  }

  isAsking(taskId: string): boolean {
    return [...this.prompts.values()].some((prompt) => prompt.invocation_id === taskId);
  }

  latestOn(seatId: string): TaskCard | undefined {
    return this.latest.find((task) => task.seat_id === seatId);
  }

  screenOn(seatId: string, kind: 'held' | 'terminal'): ScreenCard | undefined {
    return this.screens.find((screen) => screen.kind === kind && screen.seat_id === seatId);
  }

  apply(update: RoomUpdate): void {
    if (update.reset) {
      this.forgotten = { costUsd: 0, until: 0 };
      this.tasks.clear();
      this.meetings.clear();
      this.prompts.clear();
    }
    for (const task of update.tasks) {
      const isForgotten = !this.tasks.has(task.invocation_id) && (task.ended_at ?? Infinity) < this.forgotten.until;
      if (!isForgotten) this.tasks.set(task.invocation_id, task);
    }
    for (const meeting of update.meetings) this.meetings.set(meeting.group_id, meeting);
    for (const prompt of update.opened) this.prompts.set(prompt.prompt_id, prompt);
    for (const { prompt_id } of update.closed) this.prompts.delete(prompt_id);
    this.screens = update.screens ?? [];
    this.maxRunning = update.max_running;
    this.settingsError = update.settings_error;
    this.historyWarning = update.history_warning;
    this.hasSnapshot = true;
    this.forgetTasks();
    this.forgetMeetings();
  }

  /** With no supervisor there is nobody to answer. The next snapshot brings back the prompts that still wait. */
  setLink(link: LinkState): void {
    this.link = link;
    if (link.state === 'connected' || link.state === 'silent') return;
    this.prompts.clear();
    this.screens = [];
  }

  /** First the tasks that a later one has followed, then those that were read. Never one at work, taken over or with a message. */
  private forgetTasks(): void {
    const ended = [...this.tasks.values()].filter(
      ({ status, held, seat_id }) => hasEnded(status) && !held && !this.screenOn(seat_id, 'held'),
    );
    if (ended.length <= tasksKept) return;
    const latest = new Set(this.latest);
    const worth = (task: TaskCard): number => (latest.has(task) ? 1 + Number(task.unread) : 0);
    ended.sort((one, other) => worth(one) - worth(other) || one.created_at - other.created_at);
    for (const { invocation_id, usage, ended_at = 0 } of ended.slice(0, -tasksKept)) {
      this.tasks.delete(invocation_id);
      this.forgotten.costUsd += usage?.cost_usd ?? 0;
      this.forgotten.until = Math.max(this.forgotten.until, ended_at);
    }
  }

  private forgetMeetings(): void {
    const resting = [...this.meetings.values()].filter(({ last_round }) => last_round?.status !== 'running');
    resting.sort((one, other) => one.updated_at - other.updated_at);
    for (const { group_id } of resting.slice(0, -meetingsKept)) this.meetings.delete(group_id);
  }
}
