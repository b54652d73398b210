import type { Caller } from '../../core/caller.ts';
import { checkBriefSize } from '../../core/tasks/forwards.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { steer, steerPending, steerText } from '../../core/tasks/steer.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Settings } from '../../settings/schema.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { maskedExcerpt, maskFor } from '../../text/mask.ts';
import { partsOf, workIn } from './head.ts';
import { nextStepOf } from './rules.ts';
import type { Passage, State } from './state.ts';

type Steer = State['steers'][number];

export function takenBy(parts: TaskRecord[]): (steer: Steer) => boolean {
  const taken = new Set(
    parts.flatMap(({ steers = [] }) => steers.flatMap((each) => (each.taken ? each.request_id : []))),
  );
  return ({ request_id }) => taken.has(request_id);
}

/** A message goes to every seat that does the work: at once if it is working, or else with its next brief. */
export function steerLanes(
  passage: Passage,
  parts: TaskRecord[],
  live: Map<string, LiveTask>,
  caller: Caller,
  { message, request_id }: Pick<Params<'steer'>, 'message' | 'request_id'>,
  settings: Settings,
): Passage {
  const { head, state } = passage;
  if (state.steers.some((each) => each.request_id === request_id)) return passage;
  const working = workIn(parts)
    .flatMap(({ id }) => live.get(id) ?? [])
    .filter(({ steering, stop, record }) => !steering.isClosed && !stop && !record.result_from);
  const waiting = state.lanes.filter((lane) => !lane.end && !lane.is_running && nextStepOf(lane, parts) === 'work');
  if (working.length + waiting.length === 0) {
    throw new Refusal('not_running', `The seat of task ${head.id} has finished, so the message was not sent.`, {
      next: `Its work is being checked, reviewed or landed. To add to it, start a task with after and session_id ${head.id}.`,
    });
  }
  const isBehind = waiting.some((lane) => !state.steers.slice(-1).every(takenBy(partsOf(lane, parts))));
  if (isBehind || working.some(({ steering }) => steering.pending !== undefined)) throw steerPending();
  // Steers are stored in full and sent again to a reviewer, a fallback or a repeated turn, so they must fit a brief.
  checkBriefSize(Buffer.byteLength([message, ...state.steers.map(({ text }) => text)].join('')));
  for (const task of working) steer(task.record, task, caller, { message, request_id }, settings);

  const by = caller.kind;
  const shown = maskedExcerpt(message, maskFor(caller.env), 500);
  return {
    ...passage,
    head: { ...head, steers: [...(head.steers ?? []), { request_id, by, message: shown, taken: false }] },
    state: { ...state, steers: [...state.steers, { request_id, text: steerText(message, by, settings.language) }] },
    told: [{ type: 'steer', by, text: shown }],
  };
}
