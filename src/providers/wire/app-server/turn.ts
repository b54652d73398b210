import { randomUUID } from 'node:crypto';
import type { BlockCode } from '../../../protocol/task.ts';
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { oneLine } from '../tool-text.ts';
import { WireTurn } from '../wire-turn.ts';
import { toolFinished, toolStarted } from './items.ts';
import type { HookRun, Item, Tokens, TurnError } from './messages.ts';

const blockCodes = new Map<string, BlockCode>([
  ['unauthorized', 'authentication_failed'],
  ['usageLimitExceeded', 'insufficient_quota'],
  ['rateLimitExceeded', 'insufficient_quota'],
  ['apiKeySpendLimitExceeded', 'billing_error'],
  ['projectSpendLimitExceeded', 'billing_error'],
  ['organizationSpendLimitExceeded', 'billing_error'],
  ['tooManyDenials', 'permission_denied'],
]);

/** The hooks that can keep a message from the model. */
const blockingHooks = new Set(['sessionStart', 'userPromptSubmit', 'preModelRequest']);
/** Codex itself would wait for the network for ever. */
export const longestOutageMs = 3 * 60_000;

/** The state of one brief. Delivering the answer to a question can take a further Codex turn. */
export class Turn extends WireTurn {
  /** Codex's own id, once it has started the turn. */
  id?: string;
  /** The outcome to report, once seatmux has interrupted the turn. */
  stoppedAs?: TurnEnd;
  /** `waiting`: Codex's turn is over, but a question is still open. */
  stage: 'starting' | 'running' | 'waiting' = 'starting';
  /** The message that Codex's turn began with. */
  openedWith?: string;
  openQuestions = 0;
  unheardAnswers: string[] = [];
  private answer = '';
  /** Earlier answers, each complete when a hook or a late answer to a question made the model continue. */
  private readonly earlierAnswers: string[] = [];
  /** Why a hook stopped the turn, unless the model has worked since. */
  private hookRefusal?: string;
  private offlineSince?: number;
  private readonly streamed = new Set<string>();
  private readonly startedTools = new Set<string>();
  private readonly used = { input_tokens: 0, output_tokens: 0 };
  private refusals = 0;

  get output(): string {
    if (this.command?.line === '/compact') return 'Codex ran /compact.';
    return [...this.earlierAnswers, this.answer].filter(Boolean).join('\n\n');
  }

  restart(message: string): void {
    this.id = undefined;
    this.stage = 'starting';
    this.openedWith = message;
    this.keepAnswer();
  }

  override stream(type: 'text' | 'thinking', source: string, text: string): void {
    this.streamed.add(source);
    super.stream(type, source, text);
  }

  show(item: Item, isComplete: boolean): void {
    if (item.type === 'userMessage') {
      const text = item.content[0]?.text;
      if (isComplete && text === this.brief) this.emit({ type: 'taken' });
      if (text !== undefined && this.unheardAnswers.includes(text)) this.keepAnswer();
      this.unheardAnswers = this.unheardAnswers.filter((answer) => answer !== text);
      if (this.waitingSteer === undefined || text !== this.waitingSteer) return;
      this.waitingSteer = undefined;
      return this.emit({ type: 'steered' });
    }
    if (item.type === 'hookPrompt') return this.keepAnswer();
    this.hookRefusal = this.offlineSince = undefined;
    if (item.type === 'agentMessage') {
      if (!isComplete || item.text === '') return;
      if (!this.streamed.has(item.id)) this.stream('text', item.id, item.text);
      if (!item.questions?.length) this.answer = item.text;
      return;
    }
    if (!this.startedTools.has(item.id)) {
      this.startedTools.add(item.id);
      this.answer = '';
      this.startTool(toolStarted(item));
    }
    if (isComplete) this.emit(toolFinished(item));
  }

  /** Shows what the model typed into a running command. The text is empty when the model only polls for output. */
  showTyped(text: string): void {
    if (text === '') return;
    const id = randomUUID();
    // Quoted, so that Enter and Ctrl-C show.
    const quoted = JSON.stringify(text);
    const summary = oneLine(quoted);
    this.answer = '';
    this.startTool({ type: 'tool_started', id, name: 'write_stdin', summary });
    this.emit({ type: 'tool_finished', id, ok: true, output: summary === quoted ? '' : text });
  }

  noteHook({ eventName, status, entries }: HookRun): void {
    if (!blockingHooks.has(eventName) || (status !== 'blocked' && status !== 'stopped')) return;
    const reasons = entries.filter(({ kind }) => kind !== 'context').map(({ text }) => text);
    this.hookRefusal = `A ${eventName} hook in Codex's settings blocked the task: ${reasons.join('\n') || 'it gave no reason'}`;
  }

  /** `total` covers the whole thread (or a subagent's), and `last` one model call. `known` is the previous `total`. */
  count({ total, last }: { total: Tokens; last: Tokens }, known: Tokens | undefined): void {
    const { inputTokens, outputTokens } = known ? minus(total, known) : last;
    this.used.input_tokens += inputTokens;
    this.used.output_tokens += outputTokens;
    this.emit({ type: 'usage', usage: { ...this.used } });
  }

  /** Returns the outcome to stop with, when retrying is of no use. */
  retrying(error: TurnError): TurnEnd | undefined {
    const { message, additionalDetails } = error;
    const code = codeOf(error);
    // Codex retries a login or billing error like any other. One retry is enough to pick up a refreshed token.
    if (code && code !== 'insufficient_quota' && ++this.refusals > 1)
      return failure(additionalDetails || message, code);
    if (message.includes('waiting for network') && Date.now() - (this.offlineSince ??= Date.now()) >= longestOutageMs)
      return failure(
        `The model could not be reached for ${longestOutageMs / 60_000} minutes: ${additionalDetails || message}`,
      );
    this.emit({ type: 'blocked', code: code ?? 'provider_error', message: textOf(error) });
    return undefined;
  }

  /** Undefined when Codex's turn went well. */
  badEnd(status: string, error: TurnError | null | undefined): TurnEnd | undefined {
    if (this.stoppedAs) return this.stoppedAs;
    if (this.hookRefusal) return failure(this.hookRefusal, 'permission_denied');
    if (error) return failure(textOf(error), codeOf(error));
    return status === 'completed' ? undefined : failure(`Codex ended the turn as ${status}.`);
  }

  private keepAnswer(): void {
    this.earlierAnswers.push(this.answer);
    this.answer = '';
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
