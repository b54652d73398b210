// Counts a turn's usage. Claude Code's results have the totals.
// Between two results, each model call's messages give its tokens, but only the request `get_usage` gives the cost.
import type { Usage } from '../../../protocol/task.ts';
import type { SeatEvent } from '../../provider.ts';
import { RecentCalls } from '../recent-calls.ts';
import { sumOf } from '../usage.ts';
import type { Control } from './control.ts';
import { usageReplySchema, type Message, type Result, type Tokens } from './messages.ts';

/** On a subscription each `get_usage` also asks Anthropic's server for the plan's meters, so it is sent sparingly. */
const subscriptionPauseMs = 20_000;

/** The running cost of one process. For a resumed thread, it starts at what the earlier processes spent. */
export class CostMeter {
  /** False for an older release, where an interrupt would have to wait for the reply to `get_usage`. */
  isReadable = false;
  /** The running cost at the last result, where that is known. */
  settled?: number;
  pauseMs = 0;

  constructor(
    private readonly control: Control,
    isResumed: boolean,
  ) {
    if (!isResumed) this.settled = 0;
  }

  /** Call it with each `init`, which comes before the model is called. */
  hearInit(capabilities: string[]): void {
    this.isReadable = capabilities.includes('get_usage_detached_v1');
    if (this.isReadable && this.settled === undefined) void this.read();
  }

  /** The cost since the last result, if Claude Code reports it. */
  async read(): Promise<number | undefined> {
    const { response } = await this.control.request('get_usage', { skip_behaviors: true, detached: true });
    const reply = usageReplySchema.safeParse(response).data;
    if (!reply) return undefined;
    const total = reply.session.total_cost_usd;
    this.pauseMs = reply.rate_limits_available ? subscriptionPauseMs : 0;
    return Math.max(0, total - (this.settled ??= total));
  }
}

export class Spending {
  /** The sum of the turn's results. */
  private settled?: Usage;
  /** The model calls since the last result, and their cost as last read. */
  private open?: Usage;
  private readonly calls = new RecentCalls<Usage>();
  private streamedCall = '';
  private hasUnreported = false;
  /** The streamed call ended with a tool call, so no result is about to come. */
  private goesOn = false;
  private isReading = false;
  private readAt = -Infinity;

  constructor(
    private readonly meter: CostMeter,
    private readonly emit: (event: SeatEvent) => void,
  ) {}

  /** Also counts a subagent's model calls. They are not streamed, so a tool result is the sign that one has ended. */
  hear(message: Message): void {
    if (message.type === 'assistant') this.count(message.message.id ?? '', message.message.usage);
    if (message.type === 'user') this.report();
    if (message.type !== 'stream_event' || message.parent_tool_use_id) return;
    const { type, message: started, delta, usage } = message.event;
    if (started) this.streamedCall = started.id;
    this.count(this.streamedCall, started?.usage ?? usage);
    if (type === 'message_delta') this.goesOn = delta?.stop_reason !== 'end_turn';
    if (type === 'message_stop' && this.goesOn) this.report();
  }

  settle(result: Result): void {
    this.settled = sumOf([this.settled ?? [], usageOf(result, this.meter.settled)].flat());
    this.open = undefined;
    this.hasUnreported = false;
    this.tell();
  }

  /** A turn that is interrupted while only a subagent works gets no further result. */
  close(): void {
    if (this.hasUnreported) this.tell();
    this.open = undefined;
  }

  /** Several messages repeat one call's token counts, each as known at that time, so only the increase is added. */
  private count(id: string, tokens: Tokens | undefined): void {
    if (!tokens) return;
    const known = this.calls.get(id) ?? { input_tokens: 0, output_tokens: 0 };
    const input = Math.max(0, inputOf(tokens) - known.input_tokens);
    const output = Math.max(0, tokens.output_tokens - known.output_tokens);
    if (input + output === 0) return;
    this.calls.set(id, { input_tokens: known.input_tokens + input, output_tokens: known.output_tokens + output });
    this.open ??= { input_tokens: 0, output_tokens: 0 };
    this.open.input_tokens += input;
    this.open.output_tokens += output;
    this.hasUnreported = true;
  }

  /**
   * Tokens are held back while the cost is being read,
   * because usage with no cost means that the cost cannot be counted.
   */
  private report(): void {
    const { meter, open } = this;
    if (!this.hasUnreported || !open || this.isReading) return;
    this.hasUnreported = false;
    if (!meter.isReadable || performance.now() - this.readAt < meter.pauseMs) return this.tell();
    this.isReading = true;
    void meter.read().then((cost) => {
      this.isReading = false;
      this.readAt = performance.now();
      if (this.open !== open) return;
      open.cost_usd = cost ?? open.cost_usd;
      this.tell();
    });
  }

  private tell(): void {
    const { settled, open } = this;
    const usage = sumOf([settled ?? [], open ?? []].flat());
    this.emit({ type: 'usage', usage: { ...usage, cost_usd: usage.cost_usd ?? settled?.cost_usd } });
  }
}

export function inputOf({ input_tokens, cache_read_input_tokens, cache_creation_input_tokens }: Tokens): number {
  return input_tokens + cache_read_input_tokens + cache_creation_input_tokens;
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
  const cost_usd = costBefore === undefined ? undefined : Math.max(0, total_cost_usd - costBefore);
  return [{ input_tokens: inputOf(usage), output_tokens: usage.output_tokens, cost_usd }];
}
