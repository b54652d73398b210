import type { Answer } from '../../../protocol/prompt.ts';
import type { Usage } from '../../../protocol/task.ts';
import type { PlanStep } from '../../../protocol/transcript.ts';
import type { SeatEvent, TurnEnd } from '../../provider.ts';
import { failure } from '../failure.ts';
import { RecentCalls } from '../recent-calls.ts';
import { sumOf, tokensIn } from '../usage.ts';
import type { Dialect } from './dialect.ts';
import type { CallUpdate, Reply, Update } from './messages.ts';
import { ToolCall } from './tool-calls.ts';
import { TurnAnswer } from './turn-answer.ts';

/** Limits the loop in which an agent keeps asking for something that a rule keeps denying. */
const maxFollowUps = 5;

/** One brief. A further `session/prompt` is sent when the agent has to be told about a denial. */
export class Turn {
  /** Until the brief is sent, updates are about something earlier. */
  started = false;
  interrupted = false;
  /** The agent has shown some work on the pending `session/prompt`. */
  isUnderWay = false;
  waitingSteer?: string;
  /** If set, the turn ends with this outcome, whatever the agent replies. */
  refusal?: TurnEnd;
  /** Steers that have been sent, and may still start work. */
  readonly steers: Promise<void>[] = [];
  readonly answer = new TurnAnswer();
  readonly refusedTools: string[] = [];
  /** The thread's running cost when the brief was sent, if known. */
  costBefore?: number;
  private readonly calls = new RecentCalls<ToolCall>();
  /** `reported` sums the usage in replies and updates. `called` sums the model calls that the dialect reports. */
  private reported?: Usage;
  private called?: Usage;
  private untoldDenials: string[] = [];
  private isSilentSinceDenial = false;
  private wasDenied = false;
  private isInText = false;
  private followUps = 0;
  private hasWarned = false;

  constructor(
    private readonly emit: (event: SeatEvent) => void,
    private readonly dialect: Dialect,
  ) {}

  call(id: string): ToolCall {
    const call = this.calls.get(id) ?? new ToolCall(id, this.emit, this.dialect);
    this.calls.set(id, call);
    return call;
  }

  show(update: Update): void {
    this.showPlan(update);
    switch (update.sessionUpdate) {
      case 'agent_message_chunk':
        if (!update.content || this.isInSubagent) return;
        this.isSilentSinceDenial = false;
        this.isInText = this.isUnderWay = true;
        return this.emit({ type: 'text', text: this.answer.add(update.content.text) });
      case 'agent_thought_chunk':
        this.isUnderWay = true;
        if (update.content) this.emit({ type: 'thinking', text: update.content.text });
        return;
      case 'tool_call':
      case 'tool_call_update':
        if (this.isLeftOver(update)) return;
        this.isInText = false;
        this.isUnderWay = true;
        if (update.sessionUpdate === 'tool_call') this.answer.noteCall('model');
        return this.showCall(update);
      case 'usage_update':
        if (update.used && !this.isInSubagent) this.emit({ type: 'context', used: update.used, size: update.size });
        return;
      default:
        return;
    }
  }

  private showPlan(update: Update): void {
    const { plan = plainPlan } = this.dialect;
    const steps = plan(update);
    if (steps && !this.isInSubagent) this.emit({ type: 'plan', steps });
  }

  /** For a subagent's own thread, the transcript shows the tool calls but no text. */
  showSubagent(update: Update): void {
    if (!('toolCallId' in update) || this.isLeftOver(update)) return;
    this.answer.noteCall('subagent');
    this.showCall(update);
  }

  /** On a cancel, some agents report as failed the calls that an earlier turn left open. */
  private isLeftOver({ sessionUpdate, status, toolCallId }: CallUpdate & { sessionUpdate: string }): boolean {
    return sessionUpdate !== 'tool_call' && status === 'failed' && !this.calls.has(toolCallId);
  }

  private showCall(update: CallUpdate): void {
    const call = this.call(update.toolCallId);
    call.update(update);
    if (!this.dialect.asksFirst || this.hasWarned || !call.wroteUnasked) return;
    this.hasWarned = true;
    const cause = "The CLI's own settings or its administrator's policy may have overridden the settings from seatmux.";
    this.emit({
      type: 'warning',
      text: `The tier was not enforced: \`${call.summary}\` ran without a prompt. ${cause}`,
    });
  }

  private get isInSubagent(): boolean {
    const { subagentTool } = this.dialect;
    return subagentTool !== undefined && [...this.calls.values()].some((call) => call.isRunning(subagentTool));
  }

  /** Records a call that seatmux denied without a prompt. */
  refuse(toolName: string, answer: Answer): Answer {
    if (!this.refusedTools.includes(toolName)) this.refusedTools.push(toolName);
    return answer;
  }

  denied(subject: string, reason: string | undefined): void {
    this.isSilentSinceDenial = this.wasDenied = true;
    if (reason) this.untoldDenials.push(`Your request (${subject}) was denied. The reason: ${reason}`);
  }

  /**
   * The next message to send, if the agent has not been told a denial's reason, or ended its turn because of a denial.
   */
  followUp({ stopReason }: Reply): string | undefined {
    if (this.interrupted || !['end_turn', 'cancelled'].includes(stopReason)) return undefined;
    const wasStopped = this.isSilentSinceDenial || (this.wasDenied && stopReason === 'cancelled');
    if (this.untoldDenials.length === 0 && !wasStopped) return undefined;
    if (++this.followUps > maxFollowUps) return undefined;
    const denials = this.untoldDenials.join('\n') || 'Your last request was denied.';
    this.untoldDenials = [];
    this.isSilentSinceDenial = this.wasDenied = false;
    if (this.isInText) this.emit({ type: 'text', text: this.answer.add('\n\n') });
    return `${denials}\nDo not ask for it again. Carry on without it, and end with your whole answer.`;
  }

  replied(replies: Reply[], cost: number | undefined): void {
    for (const call of this.calls.values()) call.closeIfDenied();
    // Replies that shared a turn may each report the whole turn's usage, so identical reports count once.
    const counts = new Map(replies.map((reply) => [JSON.stringify([reply.usage, reply._meta]), reply]));
    for (const reply of counts.values()) {
      const tokens = this.dialect.tokens?.(reply) ?? tokensOf(reply);
      if (tokens) this.count(tokens, cost);
    }
  }

  /** `cost` is the thread's running total. */
  count(tokens: Usage, cost: number | undefined): void {
    const spent = Number(((cost ?? NaN) - (this.costBefore ?? NaN)).toFixed(8));
    this.reported = { ...sumOf([this.reported ?? [], tokens].flat()), cost_usd: spent >= 0 ? spent : undefined };
    this.tellUsage(this.reported);
  }

  /** In plain ACP the cost can come in mid-turn, and the tokens come only with the reply. */
  noteCost(cost: number | undefined): void {
    if ((cost ?? 0) > (this.costBefore ?? Infinity)) this.count({ input_tokens: 0, output_tokens: 0 }, cost);
  }

  countCall(usage: Usage): void {
    // A call that failed has no tokens, and says nothing of whether its model has a price.
    if (tokensIn(usage) === 0) return;
    this.called = sumOf([this.called ?? [], usage].flat());
    this.tellUsage(this.reported ?? this.called);
  }

  /**
   * Emits the larger count.
   * Both cover the same work, but either may be partial: OpenCode's reply has only the last call.
   */
  private tellUsage(reported: Usage): void {
    const { called } = this;
    const usage = called && tokensIn(called) >= tokensIn(reported) ? called : reported;
    this.emit({ type: 'usage', usage, isThreadCost: usage !== called && this.costBefore === 0 });
  }

  outcome(reply: Reply): TurnEnd {
    const failed = this.dialect.failure?.(reply);
    if (failed) return failed;
    if (this.isSilentSinceDenial)
      return failure('The agent stopped because its requests were denied.', 'permission_denied');
    if (reply.stopReason === 'end_turn' || this.dialect.hadFinished?.(reply))
      return { status: 'succeeded', output: this.dialect.output?.(reply) ?? this.answer.output };
    return failure(`The agent stopped before it had finished: ${reply.stopReason}.`);
  }
}

function plainPlan(update: Update): PlanStep[] | undefined {
  return update.sessionUpdate === 'plan' ? update.entries : undefined;
}

function tokensOf({ usage }: Reply): Usage | undefined {
  if (!usage) return undefined;
  const input_tokens = usage.inputTokens + usage.cachedReadTokens + usage.cachedWriteTokens;
  return { input_tokens, output_tokens: usage.outputTokens };
}
