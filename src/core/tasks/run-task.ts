import type { Snapshot, Snapshots } from '../../git/snapshot.ts';
import { LinkLost } from '../../process/remote/link-errors.ts';
import { messageOf } from '../../protocol/refusal.ts';
import type { TurnEnd } from '../../providers/provider.ts';
import { abridged } from '../../text/bytes.ts';
import { hostOf, type Caller } from '../caller.ts';
import type { Events } from './events.ts';
import type { Prompts } from './prompts.ts';
import type { Cooldowns } from '../roster/cooldowns.ts';
import type { Brief } from './brief.ts';
import { adviceFor } from './failure-advice.ts';
import { gitFailureWarning } from './interruptions.ts';
import { endingOf, endingOfLostLink, type Ending, type LiveTask } from './live-task.ts';
import type { SeatPlan } from '../seats/seat-plan.ts';
import type { SeatPool } from '../seats/seat-pool.ts';
import type { SeatProcess } from '../seats/seat-process.ts';
import { Turn } from './turn.ts';

export interface RunParts {
  snapshots: Snapshots;
  pool: SeatPool;
  prompts: Prompts;
  cooldowns: Cooldowns;
  events: Events;
  liveTasks: () => Iterable<LiveTask>;
}

export interface Work {
  plan: SeatPlan;
  /** The same, for another process of a thread that exists by now. */
  planToResume: (sessionId: string | undefined) => SeatPlan;
  brief: Promise<Brief>;
  caller: Caller;
}

/** Gives a task's brief to its seat and sees its turns through. The seat's process is kept warm only after a success. */
export async function runTask(
  task: LiveTask,
  { plan, planToResume, brief, caller }: Work,
  parts: RunParts,
): Promise<Ending> {
  const { snapshots, pool, prompts, cooldowns, events } = parts;
  const { seat_id, cwd } = task.record;
  let turn = new Turn(task, plan, prompts, events);
  let launchError: unknown;
  const failToLaunch = (error: unknown): undefined => {
    launchError = error;
    const message = `${plan.executable} could not be started: ${messageOf(error)}`;
    turn.finish({ status: 'failed', code: 'launch_error', message });
  };
  const warnOfGit = (error: unknown): undefined => void task.record.warnings.push(gitFailureWarning(error));

  const open = async (how: SeatPlan): Promise<SeatProcess | undefined> => {
    const opened = await pool.open(seat_id, how, (event) => turn.hear(event)).catch(failToLaunch);
    task.pty = opened?.child;
    return opened;
  };

  task.doing('starting');
  const [opened, given] = await Promise.all([open(plan), brief.catch(failToLaunch)]);
  let seat = opened;
  // The snapshot has to precede the seat's first write. One that asks first can start now, and have its answers held.
  const { asksFirst } = plan;
  const send = (): void => void (seat && given && turn.send(seat.thread, given.text, given.command));
  if (asksFirst) send();
  const snapshot = await snapshots.take(plan.machine, cwd, plan.env).catch(warnOfGit);
  if (snapshot) noteOverlaps(task, snapshot, parts.liveTasks());
  // Another machine removes its snapshots when the link ends.
  if (snapshot && task.record.machine === undefined) task.update({ baseline: snapshot.baseline });
  turn.releaseAnswers();
  if (!asksFirst) send();
  /** The work is over only when the commands that the turn left in the background are, too. */
  const endOfWork = async (): Promise<TurnEnd> => {
    const ofTurn = await turn.end;
    if (ofTurn.status !== 'succeeded') return ofTurn;
    await seat?.background?.waitFor(task);
    return task.stop && seat?.background?.isRunning ? { status: 'cancelled' } : ofTurn;
  };
  let end = await endOfWork();

  while (seat && !task.stop && task.steering.pending !== undefined && ['succeeded', 'cancelled'].includes(end.status)) {
    const { untaken } = turn;
    const isUnfit = turn.wasAbandoned || !seat.child.isAlive();
    if (isUnfit) await pool.close(seat_id, seat);
    const next = isUnfit ? planToResume(task.record.session_id ?? task.resume) : plan;
    turn = new Turn(task, next, prompts, events);
    turn.releaseAnswers();
    if (isUnfit) seat = await open(next);
    // The thread may have opened between the two turns, when neither was listening.
    else if (seat.session) turn.hear({ type: 'session', ...seat.session });
    if (seat) turn.send(seat.thread, end.status === 'cancelled' ? untaken : undefined);
    end = await endOfWork();
  }
  task.steering.isClosed = true;
  task.pty = undefined;

  const target = { provider: plan.provider.id, machine: plan.machine.name, model: plan.request.model };
  if (end.status === 'succeeded') cooldowns.noteSuccess(target, caller, task.record.started_at ?? 0);
  if (end.status === 'blocked') await cooldowns.noteBlock(target, caller, { ...end, message: task.mask(end.message) });

  if (seat && end.status === 'succeeded') {
    const isKept = pool.keepWarm(seat_id, seat);
    if (seat.background?.isRunning) {
      seat.background.report(task, isKept);
      if (!isKept) await pool.cool(seat_id);
    }
  } else if (seat) await pool.close(seat_id, seat);
  const changed = await snapshot?.changedFiles().catch(warnOfGit);
  const files_changed = changed?.filter((path) => !seat?.background?.isMountPoint(`${snapshot?.root}/${path}`));

  if (end.status === 'succeeded') return { status: 'succeeded', files_changed };
  const lost = seat?.lost ?? launchError;
  if (lost instanceof LinkLost && !task.stop) return { ...endingOfLostLink(lost), files_changed };
  if (end.status === 'cancelled') {
    const error = { code: 'provider_error', message: `${plan.provider.id} cut its turn short by itself.` } as const;
    return { ...(task.stop ? endingOf(task.stop) : { status: 'failed', error }), files_changed };
  }
  const error = { code: end.code, message: abridged(task.mask(end.message), 2000) };
  error.message = [error.message, ...adviceFor(error, plan.provider, hostOf(caller), task.resume !== undefined)].join(
    '\n',
  );
  return { status: end.status, error, files_changed };
}

/** A snapshot cannot tell who changed a file, so a task remembers which writers shared its repository. */
function noteOverlaps(task: LiveTask, { root }: Snapshot, others: Iterable<LiveTask>): void {
  task.repository = root;
  for (const other of others) {
    if (other === task || other.repository !== root || other.record.machine !== task.record.machine) continue;
    if (other.record.access === 'write') task.overlaps.add(other.record.id);
    if (task.record.access === 'write') other.overlaps.add(task.record.id);
  }
}
