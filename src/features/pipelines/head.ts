// Derives a pipeline's head from its state and its parts. `wait` and the history show only the head.
import { joinSteers, seatFieldsOf, stepOf, totalUsage } from '../../core/tasks/heads.ts';
import { failedCheckWarning, outcomeOf } from '../../core/tasks/outcome.ts';
import { endedWell } from '../../protocol/status.ts';
import type { Candidate, Usage } from '../../protocol/task.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';
import type { Lane, State } from './state.ts';

const mostWarnings = 12;
const warningLength = 600;

export const partsOf = ({ parts }: Lane, all: TaskRecord[]): TaskRecord[] => all.filter(({ id }) => parts.includes(id));

export const workIn = (parts: TaskRecord[]): TaskRecord[] => parts.filter((part) => stepOf(part) === 'work');

/** What keeps a move that is due from starting. */
type Hindrance = 'settings' | 'seat' | 'environment';

export function headOf(before: TaskRecord, state: State, parts: TaskRecord[], hindrance: Hindrance): TaskRecord {
  const { lanes } = state;
  const isOver = lanes.every(({ end }) => end);
  const waiting = isOver ? undefined : waitingOf(state, hindrance);
  const head: TaskRecord = {
    ...before,
    ...(before.candidates ? bestOfResult(before, state, parts) : resultOf(before, lanes[0]!, parts)),
    usage: usageOf(parts),
    steers: joinSteers([before, ...parts]),
    started_at: parts[0]?.created_at,
    holds: isOver ? undefined : [...new Set(workIn(parts).flatMap(placesOf))],
    waiting,
  };
  const warnings = [...new Set([...state.warnings, ...head.warnings, ...unreported(parts)])];
  // Keep the latest warnings, because the outcome can depend on them.
  head.warnings = warnings.slice(-mostWarnings).map((text) => abridged(text, warningLength));
  if (isOver) return { ...head, stage: 'done', ended_at: Date.now(), unread: true };
  const unfinished = { error: undefined, cancelled_by: undefined, replacement: undefined, output_bytes: undefined };
  return { ...head, ...unfinished, status: waiting ? 'queued' : 'running' };
}

function placesOf({ seat_id, session_id, worktree }: TaskRecord): string[] {
  return [seat_id, session_id ?? [], worktree?.id ?? []].flat();
}

function waitingOf({ after, began_at, lanes }: State, hindrance: Hindrance): TaskRecord['waiting'] {
  if (began_at === undefined) return { on: after.length > 0 ? 'dependency' : 'seat' };
  if (lanes.some(({ is_running }) => is_running)) return undefined;
  const [first] = lanes.filter(({ end }) => !end).sort((a, b) => (a.move.not_before ?? 0) - (b.move.not_before ?? 0));
  const until = first?.move.not_before ?? 0;
  if (until <= Date.now()) return { on: hindrance };
  return { on: first?.setbacks?.cause === 'crash' ? 'link' : 'quota', until };
}

/** A lane's result: its latest work task, plus the results of its review and its landing. */
function resultOf(head: TaskRecord, { end, review, attempts, fixing }: Lane, parts: TaskRecord[]): TaskRecord {
  const works = workIn(parts);
  const [work, last] = [works.at(-1), parts.at(-1)];
  const isFutile = end && fixing?.has_changed === false && last?.status === 'succeeded';
  const landing = parts.findLast((part) => part.job && (part === last || (isFutile && part.id === fixing.of)));
  const answerer = answererIn(parts);
  const lists = works.flatMap(({ files_changed }) => (files_changed ? [files_changed] : []));
  const from = (part: TaskRecord): string => (stepOf(part) === 'review' ? 'The review: ' : '');
  const isStale = (part: TaskRecord, text: string): boolean => part !== work && text.startsWith(failedCheckWarning);
  return {
    ...head,
    ...(work && { ...seatFieldsOf(work), spec: { ...head.spec, fork_of: work.spec.fork_of } }),
    ...{ error: undefined, cancelled_by: undefined, replacement: undefined, ...end },
    completion: work?.completion,
    check: landing?.check ?? work?.check,
    review,
    attempts_used: work ? attempts : 0,
    landed: landing?.landed,
    conflicts: landing?.conflicts,
    files_changed: lists.length > 0 || (end && !work) ? [...new Set(lists.flat())].sort() : undefined,
    output_bytes: answerer?.output_bytes,
    has_data: answerer?.has_data,
    warnings: parts.flatMap((part) => part.warnings.flatMap((text) => (isStale(part, text) ? [] : from(part) + text))),
  };
}

/**
 * The lane's results that are not yet stored on its latest work task: the review, the lack of one, or a cancel by the
 * person. A list, a landing, a forward or a follow-up may read only that task, and must not overrate it.
 */
export function marksOf(lane: Lane, work: TaskRecord): Partial<TaskRecord> | undefined {
  const { review, end, spec, is_running, parts } = lane;
  if (is_running && parts.at(-1) === work.id) return undefined;
  const marks: Partial<TaskRecord> = {};
  if (work.status === 'succeeded' && review && !work.review) Object.assign(marks, { review, is_unreviewed: undefined });
  if (end && spec.review !== undefined && !review && endedWell(outcomeOf(work))) marks.is_unreviewed = true;
  if (end?.cancelled_by === 'user' && !work.cancelled_by && !work.follows_cancelled)
    marks.follows_cancelled = work.title;
  return Object.keys(marks).length > 0 ? marks : undefined;
}

/** The part whose answer is the pipeline's answer. If a fix was interrupted, the last complete answer still counts. */
export function answererIn(parts: TaskRecord[]): TaskRecord | undefined {
  const works = workIn(parts);
  return works.findLast(({ status }) => status === 'succeeded') ?? works.findLast(({ output_bytes }) => output_bytes);
}

/** `best_of` has succeeded if any candidate has, and takes the best outcome among them. */
function bestOfResult(head: TaskRecord, { lanes, stopped }: State, all: TaskRecord[]): TaskRecord {
  const candidates = lanes.flatMap((lane): Candidate[] => {
    const parts = partsOf(lane, all);
    const { work_id: invocation_id, provider, ...result } = resultOf({ ...head, work_id: undefined }, lane, parts);
    if (invocation_id === undefined) return [];
    const outcome = lane.end && outcomeOf({ ...result, provider, candidates: undefined });
    const elapsed_ms = (lane.ended_at ?? Date.now()) - parts[0]!.created_at;
    return [{ invocation_id, provider, outcome, ...lane.lines, cost_usd: usageOf(parts)?.cost_usd, elapsed_ms }];
  });
  const ends = lanes.map(({ end }) => end);
  const warnings = lanes.flatMap(({ end, spec, parts }) => {
    const name = spec.seat ?? spec.provider;
    const faults = stopped || !end?.error ? [] : [`${name} ended as ${end.status}: ${end.error.message}`];
    return [
      ...(all.find(({ id }) => id === parts[0])?.warnings ?? []).filter((text) => !text.startsWith(failedCheckWarning)),
      ...faults,
    ];
  });
  const end = stopped ?? ends.find((each) => each?.status === 'succeeded') ?? ends[0];
  return { ...head, ...end, candidates, warnings, model: undefined, effort: undefined, defaults_applied: undefined };
}

/** The total usage of the parts that have ended. If a turn reported no usage, the cost is unknown. */
function usageOf(parts: TaskRecord[]): Usage | undefined {
  const ran = parts.filter(({ ended_at, job, result_from }) => ended_at !== undefined && !job && !result_from);
  const total = totalUsage(ran.map(({ usage }) => usage));
  return total && ran.some((part) => isLost(part) || (part.status === 'succeeded' && !part.usage))
    ? { ...total, cost_usd: undefined }
    : total;
}

function isLost({ status, stage, usage, job }: TaskRecord): boolean {
  return status === 'interrupted' && stage === 'turn' && !usage && !job;
}

function unreported(parts: TaskRecord[]): string[] {
  const warning =
    'A turn was cut short before its CLI reported usage, so the tokens leave it out and the cost is unknown.';
  return parts.some(isLost) && usageOf(parts) ? [warning] : [];
}
