import type { Caller } from '../../core/caller.ts';
import { checkBriefSize } from '../../core/tasks/forwards.ts';
import { joinSteers, stepOf } from '../../core/tasks/heads.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { steer, steerPending, steerText } from '../../core/tasks/steer.ts';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Settings } from '../../settings/schema.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import { maskFor } from '../../text/mask.ts';
import type { Passage } from './advance.ts';
import { nextStepOf } from './parts.ts';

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
  const working = parts.flatMap(({ id }) => live.get(id) ?? []).filter(({ record }) => stepOf(record) === 'work');
  if (joinSteers([head, ...working.map(({ record }) => record)])?.some((each) => each.request_id === request_id))
    return passage;
  const open = working.filter(({ steering, stop }) => !steering.isClosed && !stop);
  const waiting = state.lanes.filter((lane) => !lane.end && !lane.is_running && nextStepOf(lane, parts) === 'work');
  if (open.length + waiting.length === 0) {
    throw new Refusal('not_running', `The seat of task ${head.id} has finished, so the message was not sent.`, {
      next: `Its work is being checked, reviewed or landed. To add to it, start a task with after and session_id ${head.id}.`,
    });
  }
  checkBriefSize(Buffer.byteLength(message));
  if (waiting.some(({ held }) => held) || open.some(({ steering }) => steering.pending !== undefined))
    throw steerPending();
  if (waiting.length > 0 && Buffer.byteLength(message) > limits.heldBytes) {
    throw new Refusal('too_large', `At most ${limits.heldBytes / 1024} KiB can wait for a seat.`, {
      next: 'Put the long part in a file.',
    });
  }
  for (const task of open) steer(task.record, task, caller, { message, request_id }, settings);

  const by = caller.kind;
  const text = abridged(maskFor(caller.env)(abridged(message, 20_000)), 500);
  const held = { text: steerText(message, by, settings.language), request_id };
  return {
    ...passage,
    head: { ...head, steers: [...(head.steers ?? []), { request_id, by, message: text, taken: false }] },
    state: { ...state, lanes: state.lanes.map((lane) => (waiting.includes(lane) ? { ...lane, held } : lane)) },
    told: [{ type: 'steer', by, text }],
  };
}
