// Starts the lanes whose moves are due, and says what becomes of a lane whose part is refused.
import { endingOfError, type Ending } from '../../core/tasks/endings.ts';
import type { PartStep } from '../../core/tasks/heads.ts';
import type { Draft } from '../../core/tasks/lifecycle.ts';
import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import { landingCodeSchema, notReviewed } from '../../protocol/task.ts';
import { partsOf } from './head.ts';
import type { Course, Parts } from './parts.ts';
import { afterBlock, finished, nextStepOf } from './rules.ts';
import type { Lane } from './state.ts';

export interface Started {
  lane: Lane;
  draft?: Draft;
  warnings: string[];
  /** The person has taken over the lane's seat. */
  isHeld?: boolean;
}

/** `parts` are those of all lanes. `isBorrowed`: the environment is not from the pipeline's own workspace. */
type Whole = Omit<Course, 'lane'> & { isBorrowed: boolean };

const lostThread = 'A thread could not be resumed, so the work continued in a new thread in the same folder.';
const whatIsLeft: Record<PartStep, string> = {
  work: '',
  review: `${notReviewed} `,
  land: 'Nothing landed. ',
};

export const idle = (lane: Lane): Started => ({ lane, warnings: [] });

export async function startLanes(parts: Parts, whole: Whole): Promise<Started[]> {
  for (;;) {
    const started = await Promise.all(whole.state.lanes.map((lane) => startLane(parts, whole, lane)));
    // Candidates begin from one commit, even if somebody commits while their worktrees are planned.
    const firsts = started.flatMap(({ lane, draft }) => (lane.move.to === 'begin' && draft ? draft.record : []));
    const bases = new Set(firsts.map(({ machine, worktree }) => JSON.stringify([machine, worktree?.base])));
    if (bases.size === new Set(firsts.map(({ machine }) => machine)).size) return started;
  }
}

async function startLane(parts: Parts, whole: Whole, lane: Lane): Promise<Started> {
  const { move } = lane;
  if (lane.end || lane.is_running || (move.not_before ?? 0) > Date.now()) return idle(lane);
  const own = partsOf(lane, whole.parts);
  const fallbacks = lane.fallbacks.slice(move.to === 'hand_over' ? 1 : 0);
  try {
    const draft = await parts.draft({ ...whole, lane, parts: own });
    const running = { ...lane, fallbacks, parts: [...lane.parts, draft.record.id], is_running: true };
    return { lane: running, draft, warnings: move.to === 'restart' ? [lostThread] : [] };
  } catch (error) {
    const { code } = Refusal.from(error);
    // Leave the move pending: the next supervisor, or a client with another PATH, can start it.
    if (code === 'supervisor_unavailable' || (code === 'provider_not_installed' && whole.isBorrowed)) return idle(lane);
    if (code === 'seat_held') return { ...idle(lane), isHeld: true };
    if (move.to !== 'hand_over') return idle(finished(lane, failureOf(error, nextStepOf(lane, own), whole)));
    const next = await startLane(parts, whole, afterBlock({ ...lane, fallbacks }, own.at(-1)!));
    return { ...next, warnings: [`${lane.fallbacks[0]} could not take over: ${troubleOf(error)}`, ...next.warnings] };
  }
}

function failureOf(cause: unknown, step: PartStep, { head }: Whole): Ending {
  const { error, replacement } = endingOfError(cause, head);
  const code = (step === 'land' && landingCodeSchema.safeParse(Refusal.from(cause).code).data) || error!.code;
  const message = whatIsLeft[step] + error!.message;
  return { status: 'failed', error: { code, message }, replacement: step === 'work' ? replacement : undefined };
}
