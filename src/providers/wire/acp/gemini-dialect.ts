// Gemini CLI's dialect of ACP. It reports neither a call's tool nor its input, and ends some failed turns as successes.
import type { Usage } from '../../../protocol/task.ts';
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import type { Dialect, News } from './dialect.ts';
import { GoingOn } from './going-on.ts';
import type { CallUpdate, Reply, Update } from './messages.ts';

const retryNotice = /^\[Retry \d+\/\d+\] ([^]*)\. Retrying in \d+s\.\.\.$/;
/** The note beside a command: the folder, the model's description, and whether the command runs in the background. */
const inFolder = /^\[in ([^\]]*)\](?: \([^\]]*\))?(?: \[background\])?$/;

export function geminiDialect(): Dialect {
  const calls = new ModelCalls();
  return {
    commands: { keepsTier: ({ name }) => name === 'about' },
    restate: withoutEmptySubject,
    call: restateCall,
    updated: (update) => calls.hear(update),
    tokens: (message) => ('stopReason' in message ? calls.correction(message) : tokensOf(message)),
    settle(_link, reply) {
      calls.end(reply);
      return Promise.resolve([]);
    },
    failure: () => calls.failure,
    // Gemini CLI uses the HTTP status as the error's code.
    blockCode: ({ code, message }) => (code > 0 ? blockCodeOf(message, code) : undefined),
  };
}

/** Tracks the model calls of one `session/prompt`. Each call ends with a `usage_update`. */
class ModelCalls {
  failure?: TurnEnd;
  private stage: 'silent' | 'working' | 'retrying' = 'silent';
  private readonly goingOn = new GoingOn();
  private isCounted = false;
  private wasCounted = false;

  hear(update: Update): News | undefined {
    const { sessionUpdate, _meta } = update;
    const isThought = sessionUpdate === 'agent_thought_chunk';
    const retried = isThought ? retryNotice.exec(update.content?.text ?? '')?.[1] : undefined;
    if (retried !== undefined || (isThought && _meta?.retry === true)) {
      this.stage = 'retrying';
      this.goingOn.hear('reset');
      const message = retried ?? "The model's reply was empty or cut off.";
      return { type: 'blocked', code: blockCodeOf(message.replace(/^HTTP_/, '')) ?? 'provider_error', message };
    }
    if (sessionUpdate === 'usage_update') {
      this.isCounted = true;
      if (this.stage !== 'retrying') this.stage = 'working';
      return this.goingOn.hear('model call ended');
    }
    if (sessionUpdate !== 'agent_message_chunk' && !('toolCallId' in update)) return undefined;
    this.stage = 'working';
    return this.goingOn.hear('toolCallId' in update ? 'tool' : 'text');
  }

  /** `reply` is undefined if the prompt ended in an error. */
  end(reply: Reply | undefined): void {
    this.failure = reply?.stopReason === 'end_turn' ? this.hiddenFailure() : undefined;
    this.goingOn.hear('reset');
    [this.wasCounted, this.isCounted, this.stage] = [this.isCounted, false, 'silent'];
  }

  /** Corrects the running count from the reply. Until then, output was counted as input, and thinking not at all. */
  correction({ usage }: Reply): Usage | undefined {
    if (!usage) return undefined;
    const input_tokens = this.wasCounted ? -usage.outputTokens : usage.inputTokens;
    return { input_tokens, output_tokens: usage.outputTokens + usage.thoughtTokens };
  }

  private hiddenFailure(): TurnEnd | undefined {
    if (this.stage === 'retrying')
      return failure("Gemini CLI gave up: the model's replies were empty, cut off or withheld.");
    if (this.stage !== 'silent') return undefined;
    const message = "A hook in Gemini CLI's settings blocked the brief. Gemini CLI does not pass on the hook's reason.";
    return failure(message, 'permission_denied');
  }
}

function tokensOf(update: Update): Usage | undefined {
  return update.sessionUpdate === 'usage_update' && update.used
    ? { input_tokens: update.used, output_tokens: 0 }
    : undefined;
}

/** Each thought starts with its subject in bold, which leaves a bare `****` if it has no subject. */
function withoutEmptySubject(update: Update): Update {
  if (update.sessionUpdate !== 'agent_thought_chunk' || !update.content) return update;
  return { ...update, content: { ...update.content, text: update.content.text.replace(/^\*{4}\n/, '') } };
}

/** Gemini CLI sends a command only as the title of its call. */
function restateCall(call: CallUpdate): CallUpdate {
  const { kind, status, title, content } = call;
  const text = content?.find((part) => part.type === 'content')?.content.text ?? '';
  if (kind !== 'execute' || title === undefined || status === 'completed') return call;
  const cwd = inFolder.exec(text)?.[1];
  // The model writes both the folder and the description. Where they cannot be told apart, no rule may match the command.
  const isClear = cwd !== undefined || !text.startsWith('[in ');
  return {
    ...call,
    kind: isClear ? kind : 'other',
    content: [],
    rawInput: { command: title, cwd, ...(!isClear && { where: text }) },
  };
}
