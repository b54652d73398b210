import * as z from 'zod';
import type { SeatEvent } from '../../provider.ts';
import type { Control } from './control.ts';
import type { Message } from './messages.ts';
import { inputOf } from './spending.ts';

const replySchema = z.object({ maxTokens: z.number().positive() });

/** How full the context is: the tokens of the latest model call. A subagent has a context of its own. */
export class ContextGauge {
  /** False for an older release, where an interrupt would have to wait for the reply to `get_context_usage`. */
  mayAskSize = false;
  private hasAsked = false;
  private size?: number;
  private input = 0;
  private output = 0;

  constructor(
    private readonly control: Control,
    private readonly emit: (event: SeatEvent) => void,
  ) {}

  hear(message: Message): void {
    if (message.type !== 'stream_event' || message.parent_tool_use_id) return;
    const { message: started, usage = started?.usage } = message.event;
    if (!usage) return;
    // Only a call's first message is sure to have its input.
    this.input = inputOf(usage) || this.input;
    this.output = usage.output_tokens;
    this.tell();
    if (this.mayAskSize && !this.hasAsked) void this.askSize();
  }

  /**
   * Runs while the model answers, so that no brief is delayed.
   * A result's `contextWindow` is not used, because it can be larger than what Claude Code will use.
   */
  private async askSize(): Promise<void> {
    this.hasAsked = true;
    // Without `detail`, Claude Code has the model's server count every part.
    const { response } = await this.control.request('get_context_usage', { detail: 'summary' });
    this.size = replySchema.safeParse(response).data?.maxTokens;
    this.tell();
  }

  private tell(): void {
    if (this.input > 0) this.emit({ type: 'context', used: this.input + this.output, size: this.size });
  }
}
