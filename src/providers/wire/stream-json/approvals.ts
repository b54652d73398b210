// Claude Code puts a permission request to seatmux and to the person's PermissionRequest hooks at once, and the first
// answer wins. Where such a hook may exist, seatmux therefore asks one step earlier, in a PreToolUse hook of its own.
import type { Answer } from '../../../protocol/prompt.ts';
import { noTask, type Turns } from '../turns.ts';
import type { Control } from './control.ts';
import { hooksListingSchema, type ToolCall } from './messages.ts';
import { askOf, denialOf, verdictOf } from './tools.ts';
import type { Turn } from './turn.ts';

/** A hook that times out denies the call. This is about the longest timer that Claude Code can set. */
const hookSeconds = 2_000_000;

/** The PreToolUse hooks to register, for tools named as in permission rules. */
export function hooksBefore(tools: string[]): object[] {
  const matcher = `^(${tools.join('|').replaceAll('*', '.*')})$`;
  return tools.length === 0 ? [] : [{ matcher, hookCallbackIds: ['approval'], timeout: hookSeconds }];
}

/** Turns Claude Code's tool calls into prompts, and asks about each call once. */
export class Approvals {
  private readonly withdrawals = new Map<string, () => void>();
  /** The input of each call that was allowed in the hook, by the call's id. */
  private readonly allowed = new Map<string | undefined, string>();

  constructor(
    private readonly control: Control,
    private readonly turns: Turns<Turn>,
  ) {}

  onPermissionRequest(requestId: string, call: ToolCall): void {
    const reply = (answer: Answer): void => this.control.respond(requestId, verdictOf(answer, call.input));
    // Another hook may have rewritten the call since it was allowed.
    const isAllowed = this.allowed.get(call.tool_use_id) === JSON.stringify(call.input);
    this.allowed.delete(call.tool_use_id);
    if (isAllowed) reply({ decision: 'allow' });
    else this.ask(requestId, call, reply);
  }

  /** It never answers "allow" to Claude Code, so the person's deny rules still apply. */
  async beforeTool(requestId: string, call: ToolCall, isAgents: boolean): Promise<void> {
    this.withdrawals.set(requestId, () => this.withdrawals.delete(requestId));
    // The listing leaves out the hooks in an agent's own definition.
    const isContested = isAgents || ((await this.hookEvents())?.includes('PermissionRequest') ?? true);
    if (!this.withdrawals.delete(requestId)) return;
    if (!isContested) return this.control.respond(requestId, {});
    this.ask(requestId, call, (answer) => {
      if (answer.decision === 'allow') this.allowed.set(call.tool_use_id, JSON.stringify(call.input));
      this.control.respond(requestId, answer.decision === 'allow' ? {} : denialOf(answer));
    });
  }

  withdraw(requestId: string): void {
    this.withdrawals.get(requestId)?.();
  }

  /** A yes ends with its turn. */
  forget(): void {
    this.withdrawals.clear();
    this.allowed.clear();
  }

  /** The events on which the person has a hook. Undefined if Claude Code does not say. */
  async hookEvents(): Promise<string[] | undefined> {
    const { response } = await this.control.request('get_hooks_listing');
    return hooksListingSchema.safeParse(response).data?.hooks.map(({ event }) => event);
  }

  private ask(requestId: string, call: ToolCall, reply: (answer: Answer) => void): void {
    const turn = this.turns.current;
    if (!turn?.started) return reply(noTask);
    turn.asked.add(call.tool_use_id);
    const withdraw = this.turns.ask(askOf(call.tool_name, call.input), (answer) => answer && reply(answer));
    this.withdrawals.set(requestId, withdraw);
  }
}
