import type { BlockCode } from '../../../protocol/task.ts';
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { WireTurn } from '../wire-turn.ts';
import type { RunEvent, Spent } from './messages.ts';
import { toolStarted } from './tools.ts';

type Message = Extract<RunEvent, { type: 'message_end' }>['message'];

/** The state of one brief. */
export class Turn extends WireTurn {
  /** Pi has taken the brief: events before that belong to some other run. */
  isUnderWay = false;
  isStopped = false;
  contextSize?: number;
  /** Notices that extensions showed before Pi took the brief. */
  readonly notices: string[] = [];
  /** The replies that called no tool. An extension can make the model give more than one. */
  private answers: string[] = [];
  private hasSeenBrief = false;
  private lastReply?: Message;
  private replyCount = 0;
  private readonly spent = { input: 0, output: 0, cost: 0 };

  /** Returns the outcome, once the run has settled. Retries can still follow `agent_end`. */
  hear(event: RunEvent): TurnEnd | undefined {
    if (event.type === 'agent_settled') return this.outcome(event.aborted);
    this.show(event);
    return undefined;
  }

  private show(event: Exclude<RunEvent, { type: 'agent_settled' }>): void {
    switch (event.type) {
      case 'message_update': {
        const { type, contentIndex, delta } = event.assistantMessageEvent;
        if (delta === '') return;
        return this.stream(type === 'text_delta' ? 'text' : 'thinking', `${this.replyCount} ${contentIndex}`, delta);
      }
      case 'message_end':
        return this.note(event.message);
      case 'tool_execution_start':
        return this.startTool(toolStarted(event.toolCallId, event.toolName, event.args));
      case 'tool_execution_end': {
        const { content: output, structuredContent } = event.result;
        const exit_code = structuredContent?.exit_code;
        return this.emit({ type: 'tool_finished', id: event.toolCallId, ok: !event.isError, output, exit_code });
      }
      case 'compaction_end':
        return this.count(event.result.usage);
      case 'auto_retry_start': {
        const message = event.errorMessage;
        return this.emit({ type: 'blocked', code: codeOf(message) ?? 'provider_error', message });
      }
    }
  }

  private note(message: Message): void {
    this.count(message.usage);
    if (message.role === 'assistant') {
      this.lastReply = message;
      this.replyCount++;
      const { input = 0, cacheRead = 0, cacheWrite = 0, output = 0 } = message.usage ?? {};
      const used = input + cacheRead + cacheWrite + output;
      if (used > 0) this.emit({ type: 'context', used, size: this.contextSize });
      if (message.content && ['stop', 'length'].includes(message.stopReason ?? '')) this.answers.push(message.content);
    }
    if (message.role !== 'user') return;
    // A steer is recognised by its position, because an extension may have rewritten its text.
    if (this.hasSeenBrief && this.waitingSteer !== undefined) {
      this.waitingSteer = undefined;
      this.answers = [];
      this.emit({ type: 'steered' });
    }
    this.hasSeenBrief = true;
  }

  count(more: Spent | undefined): void {
    if (!more) return;
    const { spent } = this;
    spent.input += more.input + more.cacheRead + more.cacheWrite;
    spent.output += more.output;
    spent.cost += more.cost?.total ?? 0;
    // Pi reports a cost of 0 for a model whose prices it does not know.
    const cost_usd = Number(spent.cost.toFixed(9)) || undefined;
    this.emit({ type: 'usage', usage: { input_tokens: spent.input, output_tokens: spent.output, cost_usd } });
  }

  private outcome(wasAborted: boolean | undefined): TurnEnd {
    const reply = this.lastReply;
    if (this.isStopped || wasAborted || reply?.stopReason === 'aborted') return { status: 'cancelled' };
    if (reply && reply.stopReason !== 'error')
      return { status: 'succeeded', output: this.answers.join('\n\n') || reply.content };
    return failureOf(reply?.errorMessage ?? 'Pi ended the turn with no reply from its model.');
  }
}

export function failureOf(message: string, otherwise?: 'launch_error'): TurnEnd {
  return failure(message, codeOf(message), otherwise);
}

function codeOf(message: string): BlockCode | undefined {
  if (/^No (API key|models?) (found|available|selected)/i.test(message)) return 'authentication_failed';
  return blockCodeOf(message, Number(/^(\d{3})\b/.exec(message)?.[1]) || undefined);
}
