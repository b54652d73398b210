import { randomUUID } from 'node:crypto';
import type { BlockCode, Usage } from '../../../protocol/task.ts';
import type { Outcome, SeatEvent } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { RecentCalls } from '../recent-calls.ts';
import type { Message, Result } from './messages.ts';
import { toolFinished, toolStarted } from './tools.ts';

const blockCodes = new Map<string | undefined, BlockCode>([
  ['authentication_failed', 'authentication_failed'],
  ['billing_error', 'billing_error'],
  ['rate_limit', 'insufficient_quota'],
]);

/** One brief. Claude Code gives it a further result each time that a background subagent wakes the model. */
export class Turn {
  readonly uuid = randomUUID();
  /** Until Claude Code takes the brief up, its output is about something earlier. */
  started = false;
  interrupted = false;
  /** The uuid of a message that Claude Code has yet to take up. */
  waitingSteer?: string;
  result?: Result;
  /** Calls that were put to somebody: Claude Code lists these among its denials too. */
  readonly asked = new Set<string | undefined>();
  readonly deniedTools: string[] = [];
  private readonly toolNames = new RecentCalls<string>();
  private usage?: Usage;
  private error?: string;
  private resetsAt?: number | null;
  private streamed = false;
  private lastText = '';

  constructor(private readonly emit: (event: SeatEvent) => void) {}

  start(): void {
    if (!this.started) this.emit({ type: 'taken' });
    this.started = true;
  }

  show(message: Message): void {
    if ('parent_tool_use_id' in message && message.parent_tool_use_id) return;
    if (message.type === 'rate_limit_event') {
      const { status, resetsAt } = message.rate_limit_info;
      this.resetsAt = status === 'rejected' ? resetsAt : undefined;
    } else if (message.type === 'stream_event') {
      const { text, thinking } = message.event.delta ?? {};
      if (message.event.type === 'message_start') this.streamed = false;
      if (thinking) this.emit({ type: 'thinking', text: thinking });
      if (text) this.say(text);
      this.streamed ||= Boolean(text);
    } else if (message.type === 'assistant') {
      this.error = message.error ?? undefined;
      for (const block of message.message.content) {
        // Whole text repeats the deltas, unless Claude Code fell back to a request that does not stream.
        if (block?.type === 'text' && !this.streamed && !this.error) this.say(block.text);
        if (block?.type !== 'tool_use') continue;
        this.toolNames.set(block.id, block.name);
        this.lastText = '';
        this.emit(toolStarted(block.id, block.name, block.input));
      }
    } else if (message.type === 'user') {
      for (const block of message.message.content) {
        const name = block && this.toolNames.get(block.tool_use_id);
        if (name) this.emit(toolFinished(block, name));
      }
    }
  }

  /** `costBefore` is the running total at the last result, where that is known. */
  record(result: Result, costBefore: number | undefined): void {
    this.result = result;
    this.streamed = false;
    for (const { tool_name, tool_use_id } of result.permission_denials) {
      if (!this.asked.has(tool_use_id)) this.deniedTools.push(tool_name);
    }
    this.usage = sum([this.usage ?? [], usageOf(result, costBefore)].flat());
    this.emit({ type: 'usage', usage: this.usage });
  }

  outcome(): Outcome {
    const { result } = this;
    if (this.interrupted || !result) return { status: 'cancelled' };
    // A failed model call has the subtype `success` too.
    if (!result.is_error && result.subtype === 'success')
      return { status: 'succeeded', output: result.result ?? undefined };
    const message = errorText(result);
    const outcome = failure(message, blockCodeOf(message, result.api_error_status) ?? blockCodes.get(this.error));
    return outcome.status === 'blocked' && this.resetsAt ? { ...outcome, resetsAt: this.resetsAt * 1000 } : outcome;
  }

  private say(text: string): void {
    const isNewBlock = !this.streamed && this.lastText !== '' && !this.lastText.endsWith('\n');
    this.lastText = text;
    this.emit({ type: 'text', text: isNewBlock ? `\n${text}` : text });
  }
}

export function errorText({ result, errors, subtype }: Result): string {
  return result || errors.join('\n') || `The turn ended with ${subtype}.`;
}

function usageOf(result: Result, costBefore: number | undefined): Usage[] {
  const { model_usage_since_last_result: byModel, usage, total_cost_usd } = result;
  // This counts subagents, and needs no baseline. Older releases lack it.
  if (byModel) {
    return Object.values(byModel).map((used) => ({
      input_tokens: used.inputTokens + used.cacheReadInputTokens + used.cacheCreationInputTokens,
      output_tokens: used.outputTokens,
      cost_usd: used.costUSD,
    }));
  }
  if (!usage) return [];
  const input_tokens = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
  const cost_usd = costBefore === undefined ? undefined : Math.max(0, total_cost_usd - costBefore);
  return [{ input_tokens, output_tokens: usage.output_tokens, cost_usd }];
}

function sum(parts: Usage[]): Usage {
  const total = (key: keyof Usage): number => parts.reduce((sum, part) => sum + (part[key] ?? NaN), 0);
  const cost = Number(total('cost_usd').toFixed(8));
  return {
    input_tokens: total('input_tokens'),
    output_tokens: total('output_tokens'),
    cost_usd: Number.isNaN(cost) ? undefined : cost,
  };
}
