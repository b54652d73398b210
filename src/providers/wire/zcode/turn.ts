import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { RecentCalls } from '../recent-calls.ts';
import { toolStarted } from '../stream-json/tools.ts';
import { WireTurn } from '../wire-turn.ts';
import type { ErrorDetail, SessionEvent, ToolInput, ToolNews } from './messages.ts';

interface ToolCall {
  name?: string;
  input?: ToolInput;
  isShown?: boolean;
}

/** The state of one brief. */
export class Turn extends WireTurn {
  stage: 'unsent' | 'sent' | 'started' = 'unsent';
  isStopped = false;
  /** ZCode has asked for the credentials of an account plan, which only its own app has. */
  lacksCredentials = false;
  private readonly calls = new RecentCalls<ToolCall>();

  /** Returns the outcome if this event ends the turn. */
  hear({ type, payload }: SessionEvent): TurnEnd | undefined {
    if (type === 'turn.failed') return this.failure(payload.error);
    if (type === 'turn.completed') {
      const { resultType, response, usage } = payload;
      if (usage)
        this.emit({ type: 'usage', usage: { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens } });
      if (resultType === 'success') return { status: 'succeeded', output: response };
      return resultType === 'cancelled'
        ? { status: 'cancelled' }
        : this.failure({ message: `ZCode ended the turn as ${resultType}.` });
    }
    if (type === 'tool.updated') this.showTool(payload);
    if (type === 'model.streaming') {
      if (payload.kind === 'tool_call') this.showTool(payload);
      else this.emit({ type: payload.kind === 'text_delta' ? 'text' : 'thinking', text: payload.delta });
    }
    return undefined;
  }

  failure({ message, code = '', underlyingErrorMessage: cause }: ErrorDetail): TurnEnd {
    const text = cause && !message.includes(cause) ? `${message}: ${cause}` : message;
    return failure(text, this.lacksCredentials ? 'authentication_failed' : blockCodeOf(`${text} ${code}`));
  }

  /** A call's name and its input can come in different events, in either order. */
  private showTool(news: ToolNews): void {
    const id = news.toolCallId;
    const call = this.calls.get(id) ?? {};
    this.calls.set(id, call);
    if (news.kind === 'tool_call' || news.kind === 'scheduled') {
      call.name ??= news.toolName;
      call.input ??= news.input;
      if (!call.name || !call.input) return;
    }
    if (!call.isShown) this.emit(toolStarted(id, call.name ?? 'tool', call.input ?? {}));
    call.isShown = true;
    if (news.kind === 'error') this.emit({ type: 'tool_finished', id, ok: false, output: news.error.message });
    if (news.kind !== 'result') return;
    const { success, content = '' } = news.result;
    // A command that fails is still a result, and says so in its first line.
    const exit = call.name === 'Bash' ? /^Exit code (\d+)(\n|$)/.exec(content) : null;
    const output = content.slice(exit?.[0].length);
    this.emit({
      type: 'tool_finished',
      id,
      ok: success && !exit,
      output,
      exit_code: exit ? Number(exit[1]) : undefined,
    });
  }
}
