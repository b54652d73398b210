import type { LinkState, RoomLink } from '../client/room-link.ts';
import type { RoomUpdate, TaskCard } from '../protocol/room.ts';
import type { ScreenCard } from '../protocol/screen.ts';
import { endedWell, endingOf, hasEnded } from '../protocol/status.ts';
import { safeLine } from '../text/safe-text.ts';
import { t, type Phrase } from '../text/words.ts';

/** What goes on after the person has detached. It is told from what the room last heard, so it asks nobody. */
export class LeftBehind {
  /** By seat, its latest task, while there is something to say of that. */
  private readonly tasks = new Map<string, TaskCard>();
  private readonly prompts = new Set<string>();
  /** By meeting or team, how many decisions it waits for. */
  private readonly reviews = new Map<string, number>();
  private readonly gates = new Map<string, number>();
  private screens: ScreenCard[] = [];
  private link: LinkState['state'] = 'connected';

  constructor(private readonly cwd: string) {}

  /** The same link, with this listening in. */
  listeningTo(link: RoomLink): RoomLink {
    link.watchTeams(this.cwd, ({ team_id, gates }) => this.gates.set(team_id, gates.length));
    const watch: RoomLink['watch'] = (onUpdate, onState) =>
      link.watch(
        (update) => {
          this.apply(update);
          onUpdate(update);
        },
        (state) => {
          this.link = state.state;
          onState(state);
        },
      );
    return { ...link, watch };
  }

  /** One or two lines, or nothing when nothing runs or waits. */
  get text(): string {
    // Whatever was live has ended with a supervisor that is gone.
    const isGone = this.link === 'stopped' || this.link === 'lost';
    const tasks = [...this.tasks.values()];
    const screens = isGone ? [] : this.screens;
    const live = isGone ? [] : tasks.filter(({ status }) => !hasEnded(status));
    const bosses = screens.filter(({ kind }) => kind === 'boss');
    const work = listOf([
      ['{count} task is running|{count} tasks are running', live.filter(({ status }) => status === 'running').length],
      ['{count} task is queued|{count} tasks are queued', live.filter(({ status }) => status === 'queued').length],
      ['{count} boss runs in its pane|{count} bosses run in their panes', bosses.length],
    ]);
    const decisions = [...this.reviews.values(), ...this.gates.values()].reduce((sum, count) => sum + count, 0);
    const things = listOf([
      ['{count} prompt to answer|{count} prompts to answer', isGone ? 0 : this.prompts.size],
      ['{count} decision to make|{count} decisions to make', decisions],
      ['{count} seat to hand back|{count} seats to hand back', screens.filter(({ kind }) => kind === 'held').length],
      ['{count} task that did not end well|{count} tasks that did not end well', tasks.filter(isUnseenSetback).length],
      ['{count} worktree to land|{count} worktrees to land', tasks.filter(isToLand).length],
    ]);
    const detached =
      this.link === 'silent' ? 'The supervisor does not answer. When it last did: {work}.' : 'Detached: {work}.';
    const lines = [work && t(detached, { work }), things && t('Waiting for you: {things}.', { things })].filter(
      Boolean,
    );
    if (lines.length === 0) return '';
    const boss = bosses.findLast(({ cwd }) => cwd === this.cwd);
    const command = boss ? `seatmux boss ${safeLine(boss.provider)}` : 'seatmux';
    return `${lines.join('\n')} ${t('Come back with `{command}`.', { command })}\n`;
  }

  private apply({ reset, tasks, meetings, opened, closed, screens = [] }: RoomUpdate): void {
    if (reset) for (const known of [this.tasks, this.prompts, this.reviews]) known.clear();
    // A pipeline counts once, by its head.
    for (const task of tasks.filter(({ part_of }) => !part_of)) {
      if (task.created_at < (this.tasks.get(task.seat_id)?.created_at ?? 0)) continue;
      if (!hasEnded(task.status) || isUnseenSetback(task) || isToLand(task)) this.tasks.set(task.seat_id, task);
      else this.tasks.delete(task.seat_id);
    }
    for (const { group_id, last_round } of meetings) {
      const count = last_round?.seats.filter(({ status }) => status === 'pending_review').length;
      if (count) this.reviews.set(group_id, count);
      else this.reviews.delete(group_id);
    }
    for (const { prompt_id } of opened) this.prompts.add(prompt_id);
    for (const { prompt_id } of closed) this.prompts.delete(prompt_id);
    this.screens = screens;
  }
}

/** A task that somebody cancelled is no news. */
function isUnseenSetback(task: TaskCard): boolean {
  const { unread, outcome, archived } = task;
  return unread && !archived && outcome !== undefined && !endedWell(outcome) && endingOf(task) !== 'cancelled';
}

function isToLand({ work, outcome, archived }: TaskCard): boolean {
  return !archived && endedWell(outcome) && (work?.state === 'unmerged' || work?.state === 'conflict');
}

function listOf(counts: [Phrase, number][]): string {
  return counts.flatMap(([phrase, count]) => (count > 0 ? t(phrase, { count }) : [])).join(', ');
}
