// A head is the task that represents a whole pipeline. It is stored at each step, and changes since then are read from
// its live parts.
import type { Usage } from '../../protocol/task.ts';
import { sumOf } from '../../providers/wire/usage.ts';
import { pipelineName, type TaskRecord } from '../../store/tasks.ts';

const steps = ['work', 'review', 'land'] as const;
export type PartStep = (typeof steps)[number];

/** Undefined for a task that is not part of a pipeline. */
export function stepOf({ owner }: TaskRecord): PartStep | undefined {
  return steps.find((step) => owner?.kind === pipelineName && owner.step === step);
}

/** The fields that a head copies from the part that does its work. */
export function seatFieldsOf(work: TaskRecord): Partial<TaskRecord> {
  const { id, provider, model, effort, post, tier, options, read_only, defaults_applied } = work;
  const { cwd, machine, worktree, origin, checkout, session_id } = work;
  const seat = { provider, model, effort, post, tier, options, read_only, defaults_applied, session_id };
  return { work_id: id, ...seat, cwd, machine, worktree, origin, checkout };
}

export function withLiveParts(head: TaskRecord, parts: TaskRecord[]): TaskRecord {
  const work = head.candidates ? undefined : parts.find((part) => stepOf(part) === 'work');
  const [first] = parts;
  const isQueued = parts.every(({ status, waiting }) => status === 'queued' && waiting && waiting.on !== 'branch');
  return {
    ...head,
    ...(work && seatFieldsOf(work)),
    ...(work?.steers && { steers: joinSteers([head, work]) }),
    ...(first && isQueued && { status: 'queued', waiting: first.waiting }),
    usage: totalUsage([head.usage, ...parts.map(({ usage }) => usage)]),
  };
}

/** Merges the tasks' steer messages. A message that reached several parts is listed once, in its latest state. */
export function joinSteers(tasks: Pick<TaskRecord, 'steers'>[]): TaskRecord['steers'] {
  const all = new Map(tasks.flatMap(({ steers = [] }) => steers).map((steer) => [steer.request_id, steer]));
  return all.size > 0 ? [...all.values()] : undefined;
}

/** There is a cost only if every usage has one, because an unknown cost is not zero. An empty usage is ignored. */
export function totalUsage(usages: (Usage | undefined)[]): Usage | undefined {
  const known = usages.filter((usage) => usage !== undefined).filter((usage) => Object.values(usage).some(Boolean));
  return known.length > 0 ? sumOf(known) : undefined;
}
