// Compares the database with the record of what the seats and the checks really did. docs/reliability.md has the rules.
import type { Usage } from '../../src/protocol/task.ts';
import type { Evidence } from './audit.ts';
import type { Disruption, Ledger } from './ledger.ts';
import { isHead } from './pipeline-audit.ts';
import { resetSeconds } from './pipeline-project.ts';
import type { Entry, Turn } from './record.ts';

type Task = Evidence['tasks'][number];

export interface Played {
  turn: Turn;
  /** Undefined if the database has no task for the turn. */
  task?: Task;
  /** Whether a kill, a cancel or a steer came so soon after the reply that seatmux may not have stored the reply. */
  mayBeLost: boolean;
}

export function* auditRecord(ledger: Ledger, evidence: Evidence) {
  const { tasks, record } = evidence;
  const played = turnsPlayed(ledger, evidence);
  const playedBy = groupBy(played, ({ task }) => task?.id);
  for (const { turn } of playedBy.get(undefined) ?? []) yield `A turn on seat ${turn.seat} belongs to no task.`;
  for (const task of tasks) {
    if (!isExplained(task, ledger, tasks, played))
      yield `${task.id} ended as ${task.status}, and nothing explains that: ${task.error?.message}`;
    if (task.job) continue;
    yield* auditAnswer(task, playedBy.get(task.id) ?? [], ledger, tasks);
    yield* auditUsage(task, playedBy.get(task.id) ?? []);
  }
  for (const head of tasks.filter(isHead)) yield* auditSums(head, tasks);
  yield* auditDeliveredUsage(ledger, evidence);
  yield* auditRepeatedTurns(played, ledger);
  yield* auditRepeatedChecks(record);
  for (const { id, waitedMs } of rateLimitWaits(played))
    if (waitedMs < resetSeconds * 1000) yield `${id} waited only ${waitedMs} ms for its rate limit.`;
}

function groupBy<Item, Key>(items: Item[], keyOf: (item: Item) => Key) {
  const groups = new Map<Key, Item[]>();
  for (const item of items) groups.set(keyOf(item), [...(groups.get(keyOf(item)) ?? []), item]);
  return groups;
}

/** Pairs each turn with its task. A seat runs one task at a time, so that is the seat's latest task at the time. */
export function turnsPlayed(ledger: Ledger, { tasks, record }: Evidence): Played[] {
  const onSeat = groupBy(
    tasks.filter(({ job }) => !job),
    ({ seat_id }) => seat_id,
  );
  const begun = new Set<Task>();
  return record.flatMap((turn, index) => {
    if (turn.type !== 'turn') return [];
    const task = onSeat.get(turn.seat)?.findLast(({ created_at }) => created_at <= turn.beganAt);
    const next = record.slice(index + 1).find((later) => later.type !== 'commit' && later.folder === turn.folder);
    // seatmux stores the answer before it starts the check, so a check proves that the reply was stored.
    const isChecked = next?.type === 'check';
    // A steer interrupts only the task's first turn.
    const causes = task ? [...causesOf(task, ledger, tasks), ...(begun.has(task) ? [] : steersOf(task, ledger))] : [];
    begun.add(task);
    const mayBeLost = !isChecked && causes.some(({ storedUntil }) => (turn.repliedAt ?? Infinity) >= storedUntil);
    return { turn, task, mayBeLost };
  });
}

const steersOf = ({ id }: Task, { disruptions }: Ledger) =>
  disruptions.filter(({ kind, target }) => kind === 'steer' && target === id);

/** The kills or the cancels that can have given the task its status. */
function causesOf(task: Task, { disruptions }: Ledger, tasks: Task[]): Disruption[] {
  return disruptions.filter(({ kind, target, from, to }) => {
    if (from > task.ended_at) return false;
    if (task.status === 'interrupted') return kind === 'supervisors' && task.created_at <= to;
    if (task.status === 'cancelled') return kind === 'cancel' && [task.id, task.part_of].includes(target);
    if (task.status !== 'failed' || kind !== 'seats' || target !== task.seat_id) return false;
    // A killed process fails one task: the seat's current task, or its next task if the process is slow to die.
    const atRisk = tasks.filter(({ seat_id, ended_at }) => seat_id === target && ended_at >= from).slice(0, 2);
    return atRisk.find(({ status }) => status === 'failed') === task;
  });
}

function isExplained(task: Task, ledger: Ledger, tasks: Task[], played: Played[]): boolean {
  const { id, status, error, obstacle, provider, ended_at } = task;
  if (status === 'succeeded' || causesOf(task, ledger, tasks).length > 0) return true;
  // `auditPipelines` compares these two ends with the pipeline's plan.
  if (['limit_reached', 'dependency_failed'].includes(error?.code)) return true;
  if (isHead(task)) return tasks.some((part) => part.part_of === id && part.status === status);
  // After a seat has reported a rate limit, the cooldown also stops other tasks on the same provider.
  return (
    obstacle?.cause === 'rate_limit' &&
    played.some((each) => each.task?.provider === provider && each.turn.failedAt <= ended_at)
  );
}

function* auditAnswer(task: Task, played: Played[], ledger: Ledger, tasks: Task[]) {
  const { id, status, answer, result_from } = task;
  const last = played.at(-1);
  if (status === 'succeeded') {
    const given = result_from ? tasks.find((each) => each.id === result_from)?.answer : last?.turn.answer;
    if (answer !== given) yield `${id} succeeded with an answer that its seat did not give: ${answer}`;
    return;
  }
  // A steer asks for a new answer, so the answer of the turn before it need not be kept.
  const isReplaced = played.length === 1 && steersOf(task, ledger).length > 0;
  if (!last?.turn.usage || isExcused(last) || isReplaced) return;
  if (answer !== last.turn.answer) yield `${id} lost the answer of a finished turn.`;
}

/** A pipeline's limit cancels a part at a moment that the soak does not know. */
const isExcused = ({ task, mayBeLost }: Played) => mayBeLost || task.error?.code === 'limit_reached';

const shown = (usage?: Usage) =>
  usage ? `${usage.input_tokens} in, ${usage.output_tokens} out, $${usage.cost_usd?.toFixed(2) ?? '?'}` : 'nothing';

/** Adds up the tokens, and the costs that are known. */
function sumOf(usages: (Usage | undefined)[]): Usage | undefined {
  const sum = (key: keyof Usage) => {
    const known = usages.flatMap((usage) => usage?.[key] ?? []);
    return known.length > 0 ? known.reduce((total, each) => total + each) : undefined;
  };
  if (!usages.some(Boolean)) return undefined;
  return { input_tokens: sum('input_tokens'), output_tokens: sum('output_tokens'), cost_usd: sum('cost_usd') };
}

function* auditUsage(task: Task, played: Played[]) {
  const finished = played.filter(({ turn }) => turn.usage);
  let allowed: (Usage | undefined)[] = [undefined];
  for (const each of finished) {
    const { usage } = each.turn;
    const isRequired = !isExcused(each) || (task.status === 'succeeded' && each === finished.at(-1));
    // The cost arrives just before the reply, so a kill between the two leaves only the cost.
    const stored = isRequired ? [usage] : [usage, { ...usage, input_tokens: 0, output_tokens: 0 }, undefined];
    allowed = allowed.flatMap((before) => stored.map((more) => sumOf([before, more])));
  }
  if (!allowed.map(shown).includes(shown(task.usage)))
    yield `${task.id} has the usage ${shown(task.usage)}, and its seat reported ${shown(allowed[0])}.`;
}

/** `auditUsage` has compared each part with the record, so the parts' stored usage can be trusted here. */
function* auditSums(head: Task, tasks: Task[]) {
  const parts = tasks.filter(({ part_of }) => part_of === head.id);
  const sum = sumOf(parts.map(({ usage }) => usage));
  const hasUnknownCost = parts.some(({ usage, status, stage, job, result_from }) =>
    usage ? usage.cost_usd === undefined : status === 'interrupted' && stage === 'turn' && !job && !result_from,
  );
  const expected = sum && hasUnknownCost ? { ...sum, cost_usd: undefined } : sum;
  if (shown(head.usage) !== shown(expected))
    yield `${head.id} has the usage ${shown(head.usage)}, and its parts add up to ${shown(expected)}.`;
  const work = parts.findLast(({ step, status }) => step === 'work' && status === 'succeeded');
  if (work && !head.candidates && head.answer !== work.answer) yield `${head.id} lacks the answer of its last work.`;
}

function* auditDeliveredUsage({ ends, usageTotals }: Ledger, { tasks }: Evidence) {
  const stored = new Map(tasks.map(({ id, usage }) => [id, usage]));
  for (const { id, usage } of ends)
    if (shown(usage) !== shown(stored.get(id)))
      yield `${id} was delivered with the usage ${shown(usage)}, and is stored with ${shown(stored.get(id))}.`;
  const [total, sum] = [usageTotals, tasks.flatMap(({ job, usage }) => (job ? [] : usage))].map(sumOf).map(shown);
  if (total !== sum) yield `The usage report has ${total}, and the tasks add up to ${sum}.`;
}

/** Each step of a pipeline changes the work or sees new work, so two equal keys mean that a step ran twice. */
function stepKeyOf({ task, turn }: Played): string {
  if (task.part_of) return `${task.part_of} ${turn.folder} ${task.step} ${turn.work}`;
  return task.meeting ? `${task.round} ${task.step}` : task.id;
}

function* auditRepeatedTurns(played: Played[], ledger: Ledger) {
  const finished = played.filter(({ task, turn }) => task && turn.usage);
  for (const same of groupBy(finished, stepKeyOf).values()) {
    const { id, meeting, step } = same[0].task;
    const kind = meeting ? "member's turn" : (step ?? 'task');
    const counted = same.filter((each, index) => index === same.length - 1 || !each.mayBeLost);
    const isSteered = steersOf(same[0].task, ledger).length > 0;
    if (isSteered ? same.length > 2 : counted.length > 1) yield `The seat of ${id} finished the same ${kind} twice.`;
  }
}

/** A check may run again only under a new supervisor, and only if no turn has begun in its folder meanwhile. */
function* auditRepeatedChecks(record: Entry[]) {
  const steps = record.filter((entry) => entry.type !== 'commit');
  for (const inFolder of groupBy(steps, ({ folder }) => folder).values()) {
    for (const [index, check] of inFolder.entries()) {
      if (check.type !== 'check') continue;
      if (check.hasLanded) yield `${check.token} was checked again after it had landed.`;
      const earlier = inFolder.slice(0, index).findLast(({ type, work }) => type === 'check' && work === check.work);
      if (earlier?.type !== 'check') continue;
      if (earlier !== inFolder[index - 1] || earlier.supervisor === check.supervisor)
        yield `The check of ${check.token} ran twice on the same work.`;
    }
  }
}

/** For each turn that reported a reset time: how long its pipeline waited before the next turn. */
export function rateLimitWaits(played: Played[]) {
  return played.flatMap(({ task, turn }, index) => {
    if (task?.status !== 'blocked' || !turn.failure?.includes('Resets in')) return [];
    const next = played.slice(index + 1).find((later) => later.task?.part_of === task.part_of);
    return next ? { id: task.part_of, waitedMs: next.turn.beganAt - turn.failedAt } : [];
  });
}
