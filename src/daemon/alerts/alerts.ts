import { EventEmitter } from 'node:events';
import type { Alert } from '../../protocol/attention-requests.ts';
import { absenceLine, roundId } from '../../protocol/meeting.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { MeetingRecord } from '../../store/meetings.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { verbOf } from '../../text/permission-parts.ts';
import { safeLine } from '../../text/safe-text.ts';
import { speak, t } from '../../text/words.ts';
import type { Events } from '../../core/tasks/events.ts';
import { logFailure } from '../../core/log.ts';
import { needsReview } from '../../features/meetings/round-rules.ts';
import { outlineOf, withResults } from '../../features/meetings/round-views.ts';
import type { Rounds } from '../../features/meetings/rounds.ts';
import { summaryOf, type PendingPrompt } from '../../core/tasks/pending-prompt.ts';
import { maskKnown } from '../../core/secrets.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';

/** A boss gets this long to answer a prompt before the person is disturbed. */
const patienceMs = 10_000;
const lineLength = 300;

interface Parts {
  events: Events;
  settings: Pick<SettingsFile, 'current'>;
  rounds: Pick<Rounds, 'find'>;
  tasks: Tasks;
}

type Facts = Omit<Alert, 'at'>;

/** Decides what the person is told of. */
export class Alerts extends EventEmitter<{ alert: [Alert] }> {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** For each meeting, the state that was last told. */
  private readonly told = new Map<string, string>();
  private early?: Alert[] = [];
  /** A round's alert is raised only after its results are read. */
  private reading = Promise.resolve();

  constructor(private readonly parts: Parts) {
    super();
    parts.events
      .on('prompt_opened', (prompt) => this.onPrompt(prompt))
      .on('prompt_closed', ({ id }) => {
        clearTimeout(this.timers.get(id));
        this.timers.delete(id);
      })
      .on('ended', (task) => this.onEnd(task))
      .on('meeting', (meeting) => {
        this.reading = Promise.all([this.reading, this.onMeeting(meeting).catch(logFailure)]).then(() => {});
      });
  }

  /** Once every alert about what has happened so far is raised. */
  settled(): Promise<void> {
    return this.reading;
  }

  /** `facts` is called once the person's language is set. */
  raise(facts: () => Facts): void {
    speak(this.parts.settings.current().language);
    const { title, text, ...rest } = facts();
    const [shortTitle = '', shortText = ''] = [title, text].map((words) =>
      safeLine(abridged(maskKnown(words), lineLength)),
    );
    const alert = { ...rest, title: shortTitle, text: shortText, at: new Date().toISOString() };
    this.early?.push(alert);
    this.emit('alert', alert);
  }

  /** Those that were raised as the supervisor started, before any control room could hear them. */
  takeEarly(): Alert[] {
    const { early = [] } = this;
    this.early = undefined;
    return early;
  }

  /** Call it before the rounds are recovered, whose ends are then told as usual. */
  afterCrash(interrupted: TaskRecord[]): void {
    for (const task of interrupted) {
      if (task.meeting) this.told.set(task.meeting.group_id, 'running');
      this.onEnd(task);
    }
  }

  private onPrompt(prompt: PendingPrompt): void {
    const { id, ask, source, masked, task } = prompt;
    const { id: invocation_id, provider, cwd } = task.record;
    const raise = (): void =>
      this.raise(() => ({
        event: source === 'gate' ? 'gate' : 'prompt',
        title: `${provider} ${ask.kind === 'question' ? t('asks') : verbOf({ ...ask, tool_name: masked.tool_name ?? '' }, source)}`,
        text: summaryOf(prompt),
        invocation_id,
        prompt_id: id,
        cwd,
      }));
    if (source !== 'seat' || this.parts.settings.current().approvals === 'user') raise();
    else this.timers.set(id, setTimeout(raise, patienceMs).unref());
  }

  /** A member's end is told with its round. Whoever cancelled a task knows of it. */
  private onEnd(task: TaskRecord): void {
    const { id, provider, status, title, error, cwd, meeting } = task;
    const outcome = outcomeOf(task);
    if (!outcome || status === 'cancelled' || (meeting && status !== 'blocked')) return;
    this.raise(() => ({
      event: status === 'blocked' ? 'block' : 'end',
      title: `${provider} · ${t(outcome === 'check_failed' ? 'check failed' : outcome)}`,
      text: error ? `${title}: ${error.message}` : title,
      status,
      outcome,
      invocation_id: id,
      cwd,
    }));
  }

  private async onMeeting({ id, title, rounds }: MeetingRecord): Promise<void> {
    if (rounds === 0) return;
    const round = await this.parts.rounds.find(roundId(id, rounds));
    const before = this.told.get(id);
    const isRunning = round.status === 'running';
    const state = isRunning && needsReview(round) ? 'review' : round.status;
    if (isRunning) this.told.set(id, state);
    else this.told.delete(id);
    if (state === 'running' || state === 'cancelled' || state === before || (!isRunning && !before)) return;
    const outline = await withResults(outlineOf(round), this.parts.tasks, 0);
    const absence = absenceLine(outline);
    const short = outline.seats.flatMap(({ seat_id, outcome }) => (outcome === 'incomplete' ? seat_id : []));
    this.raise(() => ({
      event: isRunning ? 'review' : 'end',
      title: t(isRunning ? 'Round {round} waits for review' : 'Round {round} has ended', { round: rounds }),
      text: [absence ? `${absence} (${title})` : title, ...short.map((name) => `${name}: ${t('incomplete')}`)].join(
        ' · ',
      ),
      status: round.status,
      group_id: id,
    }));
  }
}
