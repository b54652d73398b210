import { EventEmitter } from 'node:events';
import { logFailure } from '../../core/log.ts';
import { maskKnown } from '../../core/secrets.ts';
import type { Events } from '../../core/tasks/events.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import { summaryOf, type PendingPrompt } from '../../core/tasks/pending-prompt.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { finalAttemptIn } from '../../features/landing/landings.ts';
import { findMeeting } from '../../features/meetings/entries.ts';
import { needsReview } from '../../features/meetings/round-rules.ts';
import { outlineOf, roundIn, withResults } from '../../features/meetings/round-views.ts';
import type { NewsItem } from '../../features/teams/change.ts';
import type { TeamRegistry } from '../../features/teams/registry.ts';
import type { Alert } from '../../protocol/alert.ts';
import { absenceLine } from '../../protocol/meeting.ts';
import { restartSource } from '../../protocol/prompt.ts';
import { endingOf } from '../../protocol/status.ts';
import { taskLook } from '../../render/wording.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { FlowRecord } from '../../store/flows.ts';
import type { Database } from '../../store/sqlite.ts';
import { pipelineName, type TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { verbOf } from '../../text/permission-parts.ts';
import { safeLine } from '../../text/safe-text.ts';
import { speak, t } from '../../text/words.ts';

/** A boss gets this long to answer a prompt before the person is disturbed. */
const patienceMs = 10_000;
/** How long startup alerts are kept: long enough for every open room to reconnect after a crash. */
const earlyAlertsMs = 30_000;
const lineLength = 300;

type Facts = Omit<Alert, 'at'>;

export class Alerts extends EventEmitter<{ alert: [Alert] }> {
  private readonly timers = new Map<string, NodeJS.Timeout>();
  /** One callback per open control room. */
  readonly rooms = new Set<(alert: Alert) => void>();
  /** Alerts raised during startup, before any control room could connect. */
  private readonly early: Alert[] = [];
  private isEarly = true;
  /** A round's alert is raised only after its results are read. */
  private reading = Promise.resolve();

  constructor(
    private readonly database: Database,
    private readonly settings: Pick<SettingsFile, 'current'>,
    private readonly tasks: Tasks,
    events: Events,
    registry: TeamRegistry,
  ) {
    super();
    registry.on('changed', ({ record }, news) => news.forEach((item) => this.onTeamNews(record.root, item)));
    events
      .on('prompt_opened', (prompt) => this.onPrompt(prompt))
      .on('prompt_closed', ({ id }) => {
        clearTimeout(this.timers.get(id));
        this.timers.delete(id);
      })
      .on('ended', (task) => this.onEnd(task))
      .on('flow', (flow, before) => {
        this.reading = Promise.all([this.reading, this.onFlow(flow, before).catch(logFailure)]).then(() => {});
      });
  }

  /** Settles once the alerts for all events so far are raised. */
  settled(): Promise<void> {
    return this.reading;
  }

  /** `facts` is called once the person's language is set. */
  raise(facts: () => Facts): void {
    speak(this.settings.current().language);
    const { title, text, ...rest } = facts();
    const [shortTitle = '', shortText = ''] = [title, text].map((words) =>
      safeLine(abridged(maskKnown(words), lineLength)),
    );
    const alert = { ...rest, title: shortTitle, text: shortText, at: new Date().toISOString() };
    if (this.isEarly) this.early.push(alert);
    for (const tell of this.rooms) tell(alert);
    this.emit('alert', alert);
  }

  /** Call it once the supervisor has recovered. */
  endStart(): void {
    this.isEarly = false;
    setTimeout(() => this.early.splice(0), earlyAlertsMs).unref();
  }

  /** Call the result to stop. */
  feed(tell: (alert: Alert) => void): () => void {
    this.rooms.add(tell);
    this.early.forEach(tell);
    return () => this.rooms.delete(tell);
  }

  private onPrompt(prompt: PendingPrompt): void {
    const { id, ask, source, masked, task } = prompt;
    const { id: invocation_id, provider, cwd } = task.record;
    const raise = (): void =>
      this.raise(() => ({
        event: source === restartSource ? 'gate' : 'prompt',
        title: `${provider} ${ask.kind === 'question' ? t('asks') : verbOf({ ...ask, tool_name: masked.tool_name ?? '' }, source)}`,
        text: summaryOf(prompt),
        invocation_id,
        prompt_id: id,
        cwd,
      }));
    if (source !== 'seat' || this.settings.current().approvals === 'user') raise();
    else this.timers.set(id, setTimeout(raise, patienceMs).unref());
  }

  /**
   * A task of a round, a landing or a pipeline is reported with that whole. The exception is a blocked seat outside a
   * pipeline, which is reported at once.
   */
  private onEnd(task: TaskRecord): void {
    const { owner, status, job } = task;
    if (!owner?.part_of || (status === 'blocked' && !job && owner.kind !== pipelineName)) this.tellOfEnd(task);
  }

  private tellOfEnd(task: TaskRecord): void {
    const { id, provider, job, status, title, error, cwd } = task;
    const outcome = outcomeOf(task);
    // Whoever cancelled a task needs no alert. A cancel that comes from a limit or a failed dependency does get one.
    if (!outcome || endingOf({ status, outcome, error }) === 'cancelled') return;
    this.raise(() => ({
      event: status === 'blocked' ? 'block' : 'end',
      title: `${job === 'landing' ? t('landing') : provider} · ${taskLook({ status, outcome, error }).word}`,
      text: error ? `${title}: ${error.message}` : title,
      status,
      outcome,
      invocation_id: id,
      cwd,
    }));
  }

  private onTeamNews(cwd: string, { gate, kind, text, node }: NewsItem): void {
    const titled = (what: string): string => `${node?.node ?? ''} ${what}`;
    if (gate)
      this.raise(() => ({ event: 'gate', title: titled(t('waits at a gate')), gate_id: gate.gate_id, text, cwd }));
    else if (kind === 'held') this.raise(() => ({ event: 'block', title: titled(t('is held')), text, cwd }));
  }

  private async onFlow(flow: FlowRecord, before: FlowRecord | undefined): Promise<void> {
    const attempt = finalAttemptIn(flow);
    if (attempt) return this.tellOfEnd(await this.tasks.find(attempt));
    const [round, earlier] = [roundIn(flow), before && roundIn({ ...before, fault: undefined })];
    if (!round || round.status === 'cancelled' || (earlier && earlier.status !== 'running')) return;
    const isRunning = round.status === 'running';
    if (isRunning && (!needsReview(round) || (earlier && needsReview(earlier)))) return;
    const [{ title }, outline] = await Promise.all([
      findMeeting(this.database, flow.id),
      withResults(outlineOf(round), this.tasks, 0),
    ]);
    const absence = absenceLine(outline);
    const short = outline.seats.flatMap(({ seat_id, outcome }) => (outcome === 'incomplete' ? seat_id : []));
    this.raise(() => ({
      event: isRunning ? 'review' : 'end',
      title: t(isRunning ? 'Round {round} waits for review' : 'Round {round} has ended', { round: round.number }),
      text: [absence ? `${absence} (${title})` : title, ...short.map((name) => `${name}: ${t('incomplete')}`)].join(
        ' · ',
      ),
      status: round.status,
      group_id: flow.id,
    }));
  }
}
