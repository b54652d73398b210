import { messageOf } from '../../protocol/refusal.ts';
import type { Tier } from '../../protocol/task.ts';
import type { TurnEnd } from '../../providers/provider.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { logFailure } from '../log.ts';
import type { Confinement } from '../policy/confinement.ts';
import type { Choice } from '../roster/roster.ts';
import { planSeat, type SeatPlan } from '../seats/seat-plan.ts';
import type { SeatPool } from '../seats/seat-pool.ts';
import type { SeatProcess } from '../seats/seat-process.ts';
import { composeBrief, slashCommandIn, type Brief } from './brief.ts';
import type { Events } from './events.ts';
import type { Forwards } from './forwards.ts';
import { loadImages } from './images.ts';
import type { LiveTask } from './live-task.ts';
import { briefId, type Messages } from './messages.ts';
import type { Prompts } from './prompts.ts';
import { TaskSandbox } from './task-sandbox.ts';
import { Turn } from './turn.ts';
import { TypedAnswer } from './typed-answer.ts';

interface Result {
  end: TurnEnd;
  /** Why the seat's process could not be started or reached, if that ended the turn. */
  lost: unknown;
  /** The seat's process exited unexpectedly in the middle of a turn. */
  hasDied: boolean;
  /** Whether a file exists only because of the sandbox of a command that still runs. */
  isMountPoint: (realPath: string) => boolean;
}

/** Runs a task's turns: one for the brief, one for each steer that the CLI did not take, and one for an invalid answer. */
export class Turns {
  constructor(
    private readonly settings: SettingsFile,
    private readonly confinement: Confinement,
    private readonly pool: SeatPool,
    private readonly messages: Messages,
    private readonly forwards: Forwards,
    private readonly prompts: Prompts,
    private readonly events: Events,
  ) {}

  /** The seat writes nothing until `beforeWrites` has settled. Its process is kept warm only after a success. */
  async run(task: LiveTask, choice: Choice, tierNow: () => Tier, beforeWrites: () => Promise<void>): Promise<Result> {
    const { pool, prompts, events } = this;
    const { seat_id, cwd, spec } = task.record;
    const plan = planSeat(choice, cwd, spec);
    const isSandboxed = plan.request.tier === 'sandbox';
    const sandbox = isSandboxed ? new TaskSandbox(task, () => turn.scopeNow(), this.confinement, prompts) : undefined;
    let turn: Turn = new Turn(task, plan, tierNow, prompts, events, sandbox);
    let launchError: unknown;
    const failToLaunch = (error: unknown): undefined => {
      launchError = error;
      const message = `${plan.executable} could not be started: ${messageOf(error)}`;
      turn.finish({ status: 'failed', code: 'launch_error', message });
    };
    const open = async (how: SeatPlan): Promise<SeatProcess | undefined> => {
      try {
        const confined = sandbox && { bounds: await sandbox.bounds(), guard: sandbox };
        const opened = await pool.open(seat_id, { ...how, sandbox: confined }, (event) => turn.hear(event));
        task.pty = opened.child;
        return opened;
      } catch (error) {
        return failToLaunch(error);
      }
    };

    task.doing('starting');
    const [opened, brief] = await Promise.all([open(plan), this.briefOf(task, plan).catch(failToLaunch)]);
    let seat = opened;
    const send = (): void => void (seat && brief && turn.send(seat.thread, brief));
    // A seat that asks before it writes can start at once, because the answers to its prompts are delayed.
    if (plan.asksFirst) send();
    const mayWrite = beforeWrites();
    // A short turn can end long before the snapshot does, and a crash in between must not lose its answer.
    const early = await Promise.race([turn.end, mayWrite]);
    if (early?.status === 'succeeded') await task.commitAnswer().catch(logFailure);
    await mayWrite;
    turn.releaseAnswers();
    if (!plan.asksFirst) send();
    let end = await endOfWork(task, turn, seat);

    const typed = spec.output_schema && new TypedAnswer(task, spec.output_schema, this.settings.current().language);
    while (seat && !task.stop) {
      const sequel = await afterTurn(end, task, turn, typed);
      end = sequel.end;
      if (!sequel.next || task.stop) break;

      const isUnfit = turn.wasAbandoned || !seat.child.isAlive();
      if (isUnfit) await pool.close(seat_id, seat);
      const session_id = task.record.session_id ?? spec.session_id;
      const how = isUnfit ? planSeat(choice, cwd, { ...spec, session_id }) : plan;
      turn = new Turn(task, how, tierNow, prompts, events, sandbox);
      turn.releaseAnswers();
      if (isUnfit) seat = await open(how);
      // The thread may have opened between the two turns, when neither was listening.
      else if (seat.session) turn.hear({ type: 'session', ...seat.session });
      if (seat) turn.send(seat.thread, sequel.next);
      end = await endOfWork(task, turn, seat);
    }
    // The loop may have ended before the last answer was validated.
    if (typed && task.stop) end = { status: 'cancelled' };
    const { usage } = task.record;
    if (task.lacksCost && usage?.cost_usd !== undefined) task.noteUsage({ ...usage, cost_usd: undefined });
    task.steering.isClosed = true;
    task.pty = undefined;
    sandbox?.close();

    if (seat && end.status === 'succeeded') {
      const isKept = pool.keepWarm(seat_id, seat);
      if (seat.background?.isRunning) {
        seat.background.report(task, isKept);
        if (!isKept) await pool.cool(seat_id);
      }
    } else if (seat) await pool.close(seat_id, seat);
    return {
      end,
      lost: seat?.lost ?? launchError,
      hasDied: turn.hasDied,
      isMountPoint: (path) => seat?.background?.isMountPoint(path) ?? false,
    };
  }

  private async briefOf(task: LiveTask, { request }: SeatPlan): Promise<Brief> {
    const { id, spec } = task.record;
    const { forward = [], attached = [], output_schema } = spec;
    const [forwarded, images, { output: written }] = await Promise.all([
      Promise.all(forward.map((messageId) => this.forwards.read(messageId))),
      loadImages(attached, this.messages),
      this.messages.page(briefId(id)),
    ]);
    if (attached.length > 0)
      task.note({ type: 'notice', text: `Images: ${attached.map(({ path }) => path).join(', ')}` });
    const { language } = this.settings.current();
    const text = composeBrief(written, task.record, forwarded, language, request.outputSchema !== undefined);
    const command = slashCommandIn(written);
    // A command may hand its arguments to a shell, so another seat's words must not become part of one.
    const attachment =
      forward.length > 0 ? 'forwarded messages' : images.length > 0 ? 'images' : output_schema && 'a schema';
    if (!command || !attachment) return { text, command, images };
    task.warn(`/${command.name} was sent as ordinary text, because a command cannot carry ${attachment}.`);
    return { text, images };
  }
}

/**
 * Returns the task's result so far, and the brief of the next turn if one is due. `Turn.send` appends any waiting steer
 * message to that brief.
 */
async function afterTurn(
  ended: TurnEnd,
  task: LiveTask,
  { untaken }: Turn,
  typed: TypedAnswer | undefined,
): Promise<{ end: TurnEnd; next?: Partial<Brief> }> {
  const isSteered = (): boolean => task.steering.pending !== undefined;
  if (ended.status === 'cancelled') return { end: ended, next: isSteered() ? (untaken ?? {}) : undefined };
  // A steer produces a new answer, so skip validating this answer. A steer can also arrive during validation.
  const { end, next } =
    typed && !(isSteered() && ended.status === 'succeeded') ? await typed.judge(ended) : { end: ended };
  return { end, next: next ?? (end.status === 'succeeded' && isSteered() ? {} : undefined) };
}

/** Waits for the turn to end, and then for the commands that it left running in the background. */
async function endOfWork(task: LiveTask, turn: Turn, seat: SeatProcess | undefined): Promise<TurnEnd> {
  const end = await turn.end;
  if (end.status !== 'succeeded' || !seat?.background?.mayExist) return end;
  // The wait can take minutes, and a crash during it must not lose the answer.
  await task.commitAnswer().catch(logFailure);
  await seat.background.waitFor(task);
  return task.stop && seat.background.isRunning ? { status: 'cancelled' } : end;
}
