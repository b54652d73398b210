import { randomUUID } from 'node:crypto';
import type { BlockCode } from '../../../protocol/task.ts';
import type { Meter, SeatEvent, SlashCommand, TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { RecentCalls } from '../recent-calls.ts';
import { refusedCommand } from '../slash-command.ts';
import type { Message, RateLimit, Result, ToolInput } from './messages.ts';
import type { Spending } from './spending.ts';
import { planTools, type TaskList } from './task-list.ts';
import { toolFinished, toolStarted } from './tools.ts';

const blockCodes = new Map<string | undefined, BlockCode>([
  ['authentication_failed', 'authentication_failed'],
  ['billing_error', 'billing_error'],
  ['rate_limit', 'insufficient_quota'],
]);

/** One brief. Claude Code sends a further result each time that a background subagent wakes the model. */
export class Turn {
  readonly uuid = randomUUID();
  /** Until Claude Code starts on the brief, its output is about something earlier. */
  started = false;
  /** The outcome to report, once seatmux has interrupted the turn. */
  interruption?: TurnEnd;
  /** Set once the brief or its command has been written. */
  isSent = false;
  /** What Claude Code runs in place of the brief. */
  command?: SlashCommand;
  /** The uuid of a steer that Claude Code has not yet started on. */
  waitingSteer?: string;
  result?: Result;
  /** Calls that seatmux prompted for. Claude Code lists their denials in `permission_denials` too. */
  readonly asked = new Set<string | undefined>();
  /** The ids of the commands and subagents that this turn has started. */
  readonly jobs = new Set<string>();
  readonly deniedTools: string[] = [];
  private readonly toolNames = new RecentCalls<string>();
  private readonly planInputs = new RecentCalls<ToolInput>();
  private error?: string;
  private resetsAt?: number | null;
  private streamed = false;
  private lastText = '';
  /** The text of each reply that called no tool, by its id. A Stop hook makes the model give more than one. */
  private readonly replies = new Map<string | undefined, string>();
  private answer?: string;
  private hookNotice?: string;
  private commandError?: string;

  constructor(
    private readonly emit: (event: SeatEvent) => void,
    readonly spending: Spending,
    private readonly taskList: TaskList,
  ) {}

  start(): void {
    if (!this.started) this.emit({ type: 'taken' });
    this.started = true;
  }

  show(message: Message): void {
    this.spending.hear(message);
    if ('parent_tool_use_id' in message && message.parent_tool_use_id) return;
    if (message.type === 'rate_limit_event') {
      const { status, resetsAt } = message.rate_limit_info;
      this.emit({ type: 'quota', meters: metersOf(message.rate_limit_info) });
      this.resetsAt = status === 'rejected' ? resetsAt : undefined;
    } else if (message.type === 'stream_event') {
      const { text, thinking } = message.event.delta ?? {};
      if (message.event.type === 'message_start') this.streamed = false;
      if (thinking) this.emit({ type: 'thinking', text: thinking });
      if (text) this.say(text);
      this.streamed ||= Boolean(text);
    } else if (message.type === 'assistant') {
      this.showReply(message);
    } else if (message.type === 'user') {
      for (const block of message.message.content) {
        const name = block && this.toolNames.get(block.tool_use_id);
        if (!name) continue;
        this.emit(toolFinished(block, name));
        const input = block.is_error ? undefined : this.planInputs.get(block.tool_use_id);
        const steps = input && this.taskList.after(name, input, message.tool_use_result);
        if (steps) this.emit({ type: 'plan', steps });
      }
    }
  }

  /**
   * Whether this task notification may wake the model: the brief is still unanswered, or it is about this turn's work.
   */
  awaits(news: string): boolean {
    return !this.result || [...this.jobs].some((id) => news.includes(id));
  }

  noteHook(notice: string): void {
    this.hookNotice = withoutPrompt(notice);
  }

  record(result: Result): void {
    // A later message that a hook blocks leaves the answer as it was.
    if (!this.result || result.num_turns !== 0 || result.is_error) {
      this.result = result;
      // A model that is reminded of its schema may repeat the same reply, so duplicates are dropped.
      const replies = this.replies.size > 0 ? [...new Set(this.replies.values())] : [result.result];
      // The reply to a steer replaces the answer. A reply to a task notification is appended to it.
      const isWoken = result.origin !== undefined && result.origin.kind !== 'human';
      this.answer = [isWoken ? this.answer : undefined, ...replies].filter(Boolean).join('\n\n');
      // Structured output arrives as a tool call, which a transcript shows only in part, so emit it as text too.
      if (result.structured_output !== undefined) this.say((this.answer = JSON.stringify(result.structured_output)));
    }
    if (this.command && result.num_turns === 0) this.say(result.result ?? '');
    this.replies.clear();
    this.streamed = false;
    for (const { tool_name, tool_use_id } of result.permission_denials) {
      if (!this.asked.has(tool_use_id)) this.deniedTools.push(tool_name);
    }
    this.spending.settle(result);
  }

  outcome(): TurnEnd {
    const { result } = this;
    if (this.interruption || !result) return this.interruption ?? { status: 'cancelled' };
    // A failed model call has the subtype `success` too.
    if (!result.is_error && result.subtype === 'success') return this.outcomeWithoutError(result);
    const message = errorText(result);
    if (result.subtype === 'error_max_structured_output_retries')
      return { status: 'failed', code: 'invalid_output', message };
    const outcome = failure(message, blockCodeOf(message, result.api_error_status) ?? blockCodes.get(this.error));
    return outcome.status === 'blocked' && this.resetsAt ? { ...outcome, resetsAt: this.resetsAt * 1000 } : outcome;
  }

  /** Claude Code also reports a success when a hook has blocked the brief, or a command has failed. */
  private outcomeWithoutError({ num_turns, terminal_reason, result }: Result): TurnEnd {
    const { command, hookNotice } = this;
    const wasNotRead = num_turns === 0 && (!command || hookNotice !== undefined);
    if (wasNotRead || terminal_reason === 'hook_stopped') {
      const reason = hookNotice ?? (wasNotRead ? withoutPrompt(result ?? '') : '');
      const what = wasNotRead
        ? 'The brief did not reach the model.'
        : 'A hook stopped the turn before the model was done.';
      return { status: 'blocked', code: 'permission_denied', message: `${what} ${reason}`.trim() };
    }
    if (command && result && result === this.commandError) return refusedCommand(command, result.replace(/\.$/, ''));
    if (hookNotice) this.emit({ type: 'warning', text: hookNotice });
    return { status: 'succeeded', output: this.answer || (command && `Claude Code ran /${command.name}.`) };
  }

  private showReply({ message, error, local_command_source }: Extract<Message, { type: 'assistant' }>): void {
    this.error = error ?? undefined;
    for (const block of message.content) {
      if (block?.type === 'tool_use') {
        this.toolNames.set(block.id, block.name);
        if (planTools.has(block.name)) this.planInputs.set(block.id, block.input);
        this.replies.delete(message.id);
        this.lastText = '';
        this.emit(toolStarted(block.id, block.name, block.input));
      } else if (block && local_command_source !== undefined) {
        // `/compact` repeats the output of earlier commands, so only the result shows which output is this command's.
        if (local_command_source.startsWith('<local-command-stderr>')) this.commandError = block.text;
      } else if (block && !this.error) {
        this.replies.set(message.id, (this.replies.get(message.id) ?? '') + block.text);
        // The full text duplicates the deltas, unless Claude Code fell back to a request that does not stream.
        if (!this.streamed) this.say(block.text);
      }
    }
  }

  private say(text: string): void {
    if (text === '') return;
    const isNewBlock = !this.streamed && this.lastText !== '' && !this.lastText.endsWith('\n');
    this.lastText = text;
    this.emit({ type: 'text', text: isNewBlock ? `\n${text}` : text });
  }
}

/** `five_hour` becomes `5h`, and `seven_day_opus` becomes `7d opus`. */
function metersOf({ unifiedWindows, rateLimitType, ...own }: RateLimit): Meter[] {
  const windows = { ...(rateLimitType && { [rateLimitType]: own }), ...unifiedWindows };
  return Object.entries(windows).flatMap(([name, window]) => {
    if (typeof window?.utilization !== 'number') return [];
    return {
      window: name.replace('five_hour', '5h').replace('seven_day', '7d').replaceAll('_', ' '),
      usedPercent: window.utilization * 100,
      resetsAt: window.resetsAt ? window.resetsAt * 1000 : undefined,
    };
  });
}

/** Claude Code quotes the whole of a blocked message after the hook's reason. */
function withoutPrompt(notice: string): string {
  return notice.replace(/\s+Original prompt: .*/s, '');
}

export function errorText({ result, errors, subtype }: Result): string {
  return result || errors.join('\n') || `The turn ended with ${subtype}.`;
}
