import type { BlockCode } from '../../../protocol/task.ts';
import type { Outcome, SeatEvent } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { toolFinished, toolStarted } from './items.ts';
import type { Item, Tokens, TurnError } from './messages.ts';

const blockCodes = new Map<string, BlockCode>([
  ['unauthorized', 'authentication_failed'],
  ['usageLimitExceeded', 'insufficient_quota'],
  ['rateLimitExceeded', 'insufficient_quota'],
  ['apiKeySpendLimitExceeded', 'billing_error'],
  ['projectSpendLimitExceeded', 'billing_error'],
  ['organizationSpendLimitExceeded', 'billing_error'],
  ['tooManyDenials', 'permission_denied'],
]);

/** One brief, and what Codex has done about it so far. */
export class Turn {
  /** Codex's own id, once it has started the turn. */
  id?: string;
  /** Why seatmux is interrupting it. */
  stoppedAs?: Outcome;
  isUnderWay = false;
  /** A message that the model has yet to be given. */
  waitingSteer?: string;
  private answer = '';
  private lastPiece?: { type: string; source: string; text: string };
  private readonly streamed = new Set<string>();
  private readonly startedTools = new Set<string>();
  private tokensBefore?: Tokens;
  private refusals = 0;

  constructor(
    /** A probe has none. */
    readonly brief: string | undefined,
    private readonly emit: (event: SeatEvent) => void,
  ) {}

  /** `source` names the message or the paragraph of reasoning: each starts on a line of its own. */
  stream(type: 'text' | 'thinking', source: string, text: string): void {
    const last = this.lastPiece;
    const needsBreak = last?.type === type && last.source !== source && !last.text.endsWith('\n');
    this.lastPiece = { type, source, text };
    this.streamed.add(source);
    this.emit({ type, text: needsBreak ? `\n${text}` : text });
  }

  show(item: Item, isComplete: boolean): void {
    if (item.type === 'userMessage') {
      if (isComplete && item.content[0]?.text === this.brief) this.emit({ type: 'taken' });
      if (this.waitingSteer === undefined || item.content[0]?.text !== this.waitingSteer) return;
      this.waitingSteer = undefined;
      return this.emit({ type: 'steered' });
    }
    if (item.type === 'agentMessage') {
      if (!isComplete || item.text === '') return;
      if (!this.streamed.has(item.id)) this.stream('text', item.id, item.text);
      this.answer = item.text;
      return;
    }
    if (!this.startedTools.has(item.id)) {
      this.startedTools.add(item.id);
      this.answer = '';
      this.lastPiece = undefined;
      this.emit(toolStarted(item));
    }
    if (isComplete) this.emit(toolFinished(item));
  }

  /** `total` runs over the whole thread, and `last` is one model call. `known` is the total last heard. */
  count({ total, last }: { total: Tokens; last: Tokens }, known: Tokens | undefined): void {
    const before = (this.tokensBefore ??= known ?? minus(total, last));
    const { inputTokens, outputTokens } = minus(total, before);
    this.emit({ type: 'usage', usage: { input_tokens: inputTokens, output_tokens: outputTokens } });
  }

  /** Returns the outcome to stop with, when retrying is of no use. */
  retrying(error: TurnError): Outcome | undefined {
    const { message, additionalDetails } = error;
    const code = codeOf(error);
    // Codex retries a refused login or payment like any fault. One retry is enough to pick up a fresh token.
    if (code && code !== 'insufficient_quota' && ++this.refusals > 1)
      return failure(additionalDetails || message, code);
    this.emit({ type: 'blocked', code: code ?? 'provider_error', message: textOf(error) });
    return undefined;
  }

  outcome(status: string, error: TurnError | null | undefined): Outcome {
    if (this.stoppedAs) return this.stoppedAs;
    if (error) return failure(textOf(error), codeOf(error));
    if (status === 'completed') return { status: 'succeeded', output: this.answer };
    return failure(`Codex ended the turn as ${status}.`, undefined);
  }
}

function minus(a: Tokens, b: Tokens): Tokens {
  return {
    inputTokens: Math.max(0, a.inputTokens - b.inputTokens),
    outputTokens: Math.max(0, a.outputTokens - b.outputTokens),
  };
}

function textOf({ message, additionalDetails }: TurnError): string {
  return additionalDetails ? `${message}: ${additionalDetails}` : message;
}

function codeOf(error: TurnError): BlockCode | undefined {
  const info = error.codexErrorInfo ?? {};
  if (typeof info === 'string') return blockCodes.get(info) ?? blockCodeOf(textOf(error));
  return blockCodeOf(textOf(error), Object.values(info)[0]?.httpStatusCode);
}
