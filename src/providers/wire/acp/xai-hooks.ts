// Enforces a tier on Grok, whatever the person's rules allow. Over ACP Grok ignores its rule flags, so two hooks are
// used:
// - A plugin hook makes Grok ask. It does not apply to subagents, and a policy can turn it off.
// - A client hook calls seatmux for every call, but can only deny, and only within ten minutes. Where the plugin hook
//   is missing, seatmux shows its own prompt while the client hook blocks the call.
import * as z from 'zod';
import { lenient } from '../parsing.ts';
import { RecentCalls } from '../recent-calls.ts';
import { refusalOf, type AskingLink, type Link } from './dialect.ts';
import { askingCommand, hook } from './hooks.ts';

/** Tools that need no prompt from seatmux: they change nothing, or the CLI already asks for them. */
const harmlessTools = `web_search search_tool skill todo_write ask_user_question enter_plan_mode
  exit_plan_mode get_command_or_subagent_output kill_command_or_subagent scheduler_list scheduler_delete`.split(/\s+/);
const readingTools = ['read_file', 'list_dir', 'grep'];
/** These tools would start work after the task has ended. */
const laterTools = ['scheduler_create', 'monitor'];
/** Grok reports a call's kind only after its hooks have run. */
const kinds: Partial<Record<string, string>> = {
  run_terminal_command: 'execute',
  write: 'edit',
  search_replace: 'edit',
};

const pluginName = 'seatmux-seat';
/** The longest that Grok waits for a client's hook. Then it lets the call through. */
const hookSeconds = 600;
const answerLimitMs = (hookSeconds - 30) * 1000;

const callSchema = z.object({
  sessionId: z.string(),
  cwd: z.string(),
  toolName: z.string(),
  toolUseId: z.string(),
  // A long input arrives truncated, as a string. The call's earlier update has the full input.
  toolInput: lenient(z.record(z.string(), z.unknown())),
});
const listSchema = z.object({
  result: z.object({ hooks: z.array(z.object({ name: z.string(), disabled: z.boolean() })) }),
});

/** What a seat asks about: nothing, all that can write, or reads too. */
export type Asking = 'nothing' | 'writes' | 'reads';

function unaskedTools(asking: Asking): string[] {
  return asking === 'reads' ? harmlessTools : [...readingTools, ...harmlessTools];
}

export function pluginFiles(asking: Asking): Record<string, string> {
  return {
    'plugin.json': JSON.stringify({ name: pluginName, hooks: './hooks.json' }),
    'hooks.json': JSON.stringify({ hooks: { PreToolUse: [hook(askingCommand(unaskedTools(asking)))] } }),
  };
}

/** For the `_meta` that opens the thread. */
export const clientHookMeta = {
  'x.ai/hooks': { PreToolUse: [{ hookCallbackIds: ['seatmux'], timeout: hookSeconds }] },
};

export class TierHooks {
  /** The folder of each call of a subagent, which the model can start anywhere. */
  readonly folders = new RecentCalls<string>();
  private readonly asksFirst: boolean;
  private hasPluginHook = false;

  constructor(private readonly asking: Asking) {
    this.asksFirst = asking !== 'nothing';
  }

  /** A new thread has no hooks from plugins until they are reloaded. */
  async open(request: Link['request']): Promise<void> {
    if (!this.asksFirst) return;
    const listed = await request('_x.ai/hooks/action', { action: { type: 'reload' } })
      .then(() => request('_x.ai/hooks/list'))
      .catch(() => undefined);
    const hooks = listSchema.safeParse(listed).data?.result.hooks ?? [];
    this.hasPluginHook = hooks.some(({ name, disabled }) => name.startsWith(`plugin/${pluginName}/`) && !disabled);
  }

  /** A call that cannot be read is denied, as an error would let it through. */
  async judge(params: unknown, link: AskingLink): Promise<object> {
    const call = callSchema.safeParse(params).data;
    if (!call) return this.asksFirst ? deny('seatmux could not read this call.') : {};
    const { sessionId, cwd, toolName: name, toolUseId: toolCallId, toolInput: rawInput } = call;
    if (laterTools.includes(name)) return deny('Nothing may start after this task has ended. Do the work now.');
    const isOwn = sessionId === link.sessionId();
    if (isOwn) this.folders.delete(toolCallId);
    else this.folders.set(toolCallId, cwd);
    if (!this.asksFirst || (this.hasPluginHook && isOwn) || unaskedTools(this.asking).includes(name)) return {};
    const update = { toolCallId, rawInput, kind: kinds[name] ?? 'other', _meta: { 'x.ai/tool': { name } } };
    const refusal = refusalOf(await link.permit(update, answerLimitMs));
    return refusal === undefined ? {} : deny(refusal);
  }
}

function deny(systemMessage: string): object {
  return { decision: 'deny', systemMessage };
}
