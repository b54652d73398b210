// Claude Code sends a permission request to seatmux and to the person's PermissionRequest hooks at the same time, and
// the first answer wins. Where such a hook may exist, seatmux therefore asks one step earlier, in its own PreToolUse
// hook.
import type { Answer, Ask } from '../../../protocol/prompt.ts';
import type { SeatRequest } from '../../provider.ts';
import { noTask, type Turns } from '../turns.ts';
import type { Control } from './control.ts';
import { hooksListingSchema, type ToolCall } from './messages.ts';
import { inputForShell } from './sandbox-shell.ts';
import { askOf, denialOf, verdictOf } from './tools.ts';
import type { Turn } from './turn.ts';

/** A hook that times out denies the call. This is about the longest timer that Claude Code can set. */
const hookSeconds = 2_000_000;

const onlyItsFolder: Answer = { decision: 'deny', reason: 'This task may read only its folder and the temp folder.' };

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
  /**
   * The folder in which each call starts, by the call's id.
   * A `cd` persists, and only hooks are told the current folder.
   */
  private readonly folders = new Map<string | undefined, string | undefined>();
  /** A release that is too old to list its hooks may also ignore the shell that it is given. */
  private listsHooks = false;

  constructor(
    private readonly control: Control,
    private readonly turns: Turns<Turn>,
    private readonly request: SeatRequest,
  ) {}

  onPermissionRequest(requestId: string, call: ToolCall): void {
    const { sandbox, access } = this.request;
    const ask = this.askOf(call);
    const input = sandbox && ask.kind === 'permission' ? inputForShell(call.input, ask.action) : call.input;
    const reply = (answer: Answer): void => this.control.respond(requestId, verdictOf(answer, input));
    if (access === 'read' && !sandbox && call.tool_name !== 'Bash') return reply(onlyItsFolder);
    // Another hook may have rewritten the call since it was allowed.
    const isAllowed = this.allowed.get(call.tool_use_id) === JSON.stringify(call.input);
    this.allowed.delete(call.tool_use_id);
    if (isAllowed) reply({ decision: 'allow' });
    else this.ask(requestId, call, reply);
  }

  /** Never answers "allow" to Claude Code, so that the person's deny rules still apply. */
  async beforeTool(requestId: string, call: ToolCall, cwd: string | undefined, isFromAgent: boolean): Promise<void> {
    this.folders.set(call.tool_use_id, cwd);
    this.withdrawals.set(requestId, () => this.withdrawals.delete(requestId));
    const events = await this.hookEvents();
    this.listsHooks = events !== undefined;
    // The listing leaves out the hooks in an agent's own definition.
    const isContested = isFromAgent || (events?.includes('PermissionRequest') ?? true);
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

  /** An approval lasts only until the end of its turn. */
  forget(): void {
    this.withdrawals.clear();
    this.allowed.clear();
    this.folders.clear();
  }

  /** The events on which the person has a hook. Undefined if Claude Code does not say. */
  async hookEvents(): Promise<string[] | undefined> {
    const { response } = await this.control.request('get_hooks_listing');
    return hooksListingSchema.safeParse(response).data?.hooks.map(({ event }) => event);
  }

  private askOf({ tool_name, input, tool_use_id }: ToolCall): Ask {
    const hasSandbox = this.request.sandbox !== undefined && this.listsHooks;
    return askOf(tool_name, input, { cwd: this.folders.get(tool_use_id), hasSandbox });
  }

  private ask(requestId: string, call: ToolCall, reply: (answer: Answer) => void): void {
    const turn = this.turns.current;
    if (!turn?.started) return reply(noTask);
    turn.asked.add(call.tool_use_id);
    const withdraw = this.turns.ask(this.askOf(call), (answer) => answer && reply(answer));
    this.withdrawals.set(requestId, withdraw);
  }
}
