import { hasEnded } from '../../protocol/status.ts';
import type { Invocation } from '../../protocol/task.ts';
import { pipelineName, type TaskRecord } from '../../store/tasks.ts';
import { abridged, cutToJsonBytes, endInJsonBytes, fairShares, jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import type { TakenOver } from '../seats/taken-over.ts';
import { jsonIn } from '../typed-answers/json-in.ts';
import type { LiveTask } from './live-task.ts';
import { answerId, outputFieldBytes, type Messages } from './messages.ts';
import { outcomeOf } from './outcome.ts';
import type { Prompts } from './prompts.ts';
import type { Tasks } from './tasks.ts';

const checkOutputBytes = 4000;
const passedBytes = 300;
const tailLength = 1000;

export function filesOf(
  { files_changed: all }: TaskRecord,
  maxBytes: number,
): Pick<Invocation, 'files_changed' | 'files_changed_total'> {
  const files = all && takeJsonBytes(all, maxBytes);
  return { files_changed: files, files_changed_total: files?.length === all?.length ? undefined : all?.length };
}

export function waitingOf({ status, waiting }: TaskRecord): Invocation['waiting'] {
  if (status !== 'queued' || !waiting) return undefined;
  return { on: waiting.on, until: waiting.until === undefined ? undefined : new Date(waiting.until).toISOString() };
}

/** A head collects the warnings of all its parts, so each warning is truncated to a fair share of `maxBytes`. */
function warningsOf({ warnings, job }: TaskRecord, maxBytes: number): Invocation['warnings'] {
  if (warnings.length === 0) return undefined;
  if (job !== pipelineName) return warnings;
  const shares = fairShares(warnings.map(jsonBytes), maxBytes);
  return warnings.map((text, index) => cutToJsonBytes(text, shares[index]!));
}

/** Tasks as a boss sees them, each made to fit a number of bytes. */
export class Invocations {
  constructor(
    private readonly tasks: Tasks,
    private readonly prompts: Prompts,
    private readonly messages: Messages,
    private readonly takenOver: TakenOver,
  ) {}

  /** Everything but the answer. */
  of(task: TaskRecord, maxBytes = Infinity): Invocation {
    const live = this.liveFor(task);
    const now = task.ended_at ?? Date.now();
    const prompts = this.prompts.forBoss(task.id, maxBytes / 2);
    const elapsed = Math.max(0, now - (task.started_at ?? task.created_at));
    const activity = live?.activity;
    // A pipeline has already acted on its check, so the output of a passed check is seldom read and is cut shorter.
    const isBrief = task.job === pipelineName && task.check?.exit_code === 0;
    return {
      invocation_id: task.id,
      conversation_id: task.owner?.conversation ?? task.workspace_id,
      round_id: task.owner?.conversation && task.owner.part_of,
      status: task.status,
      outcome: outcomeOf(task),
      reason: hasEnded(task.status)
        ? 'finished'
        : prompts.length > 0
          ? 'prompt_pending'
          : live?.blocker
            ? 'execution_blocked'
            : 'wait_elapsed',
      elapsed_ms: elapsed,
      provider: task.provider,
      cwd: task.cwd,
      machine: task.machine,
      model: task.model,
      effort: task.effort,
      role: task.role,
      seat: task.post,
      defaults_applied: task.defaults_applied,
      session_id: task.session_id,
      forked_from: task.spec.fork_of?.session_id || undefined,
      message_id: task.output_bytes === undefined || !hasEnded(task.status) ? undefined : answerId(task.id),
      activity: activity && {
        kind: prompts.length > 0 ? 'prompt' : activity.kind,
        tool_name: activity.tool_name,
        age_ms: Math.max(0, now - activity.at),
      },
      error: task.error ?? live?.blocker,
      replacement: task.replacement,
      prompts: prompts.length > 0 ? prompts : undefined,
      warnings: warningsOf(task, maxBytes / 4),
      // A seat with a schema is told to write no closing lines.
      completion: task.has_data && task.completion?.status === 'missing' ? undefined : task.completion,
      ...filesOf(task, maxBytes / 5),
      usage: task.usage,
      check: task.check && {
        command: abridged(task.check.command, 300),
        exit_code: task.check.exit_code,
        output: endInJsonBytes(task.check.output, Math.min(isBrief ? passedBytes : checkOutputBytes, maxBytes / 5)),
      },
      worktree: task.worktree && { path: task.worktree.path, branch: task.worktree.branch, base: task.worktree.base },
      landed: task.landed,
      conflicts: task.conflicts && takeJsonBytes(task.conflicts, maxBytes / 5),
      waiting: waitingOf(task),
      review: task.review && { ...task.review, findings: cutToJsonBytes(task.review.findings, maxBytes / 5) },
      attempts_used: task.attempts_used,
      candidates: task.candidates,
      sent_by: task.sent_by,
      steers:
        task.steers &&
        takeJsonBytes(
          task.steers.map(({ by, message, taken }) => ({ by, message, taken })).reverse(),
          maxBytes / 5,
        ).reverse(),
      read_only: task.read_only,
      cancelled_by: task.cancelled_by,
      taken_over: this.takenOver.stateOf(task),
      overdue: (task.status === 'running' && elapsed > (task.spec.expected_seconds ?? Infinity) * 1000) || undefined,
    };
  }

  /** The task as `wait` reports it. */
  async read(
    task: TaskRecord,
    wanted: { maxBytes: number; withOutput: boolean; withTail?: boolean },
  ): Promise<Invocation> {
    const { maxBytes, withOutput, withTail } = wanted;
    if (withOutput && hasEnded(task.status)) return this.withOutput(task, maxBytes);
    const invocation = this.of(task, maxBytes);
    const tail = withOutput && withTail && !invocation.prompts && this.liveFor(task)?.answer.tail(tailLength);
    return tail ? { ...invocation, content_source: 'subagent_data', output: tail } : invocation;
  }

  private liveFor({ id }: TaskRecord): LiveTask | undefined {
    return this.tasks.heads.has(id) ? this.tasks.liveParts(id)[0] : this.tasks.live.get(id);
  }

  /** Includes as much of the answer as fits. */
  async withOutput(task: TaskRecord, maxBytes = Infinity): Promise<Invocation> {
    const invocation = this.of(task, maxBytes);
    if (invocation.message_id === undefined) return invocation;
    const room = Math.floor(maxBytes - jsonBytes(invocation) - outputFieldBytes);
    const typed = task.has_data ? await this.dataOf(invocation.message_id, room) : undefined;
    return {
      ...invocation,
      content_source: 'subagent_data',
      ...typed,
      ...(await this.messages.output(invocation.message_id, Math.max(0, room - (typed ? jsonBytes(typed) : 0)))),
    };
  }

  /** Data is never cut, because a part of it would not be valid. */
  private async dataOf(messageId: string, maxBytes: number): Promise<Pick<Invocation, 'data' | 'data_omitted'>> {
    const typed = { data: JSON.parse(jsonIn((await this.messages.page(messageId)).output)) as unknown };
    return jsonBytes(typed) <= maxBytes ? typed : { data_omitted: true };
  }
}
