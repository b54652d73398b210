// OpenCode's dialect of ACP. Most of it handles the notifications of seatmux's plugin (`opencode-plugin.ts`).
import { posix } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as z from 'zod';
import type { Action } from '../../../protocol/prompt.ts';
import type { Usage } from '../../../protocol/task.ts';
import type { SeatRequest } from '../../provider.ts';
import { blockCodeOf, takesNoImages } from '../failure.ts';
import { optionalText } from '../parsing.ts';
import { todosSchema } from '../plan.ts';
import { RecentCalls } from '../recent-calls.ts';
import { refusalOf, steerByPrompt, type AskingLink, type Dialect } from './dialect.ts';
import type { CallUpdate } from './messages.ts';
import { methods } from './opencode-plugin.ts';
import { readOf, searchOf } from './searches.ts';
import type { AskedCall } from './tool-calls.ts';

const calledSchema = z.object({ callID: z.string(), args: z.record(z.string(), z.unknown()) });
const startSchema = calledSchema.extend({ key: z.number(), tool: z.string() });
/** The input of an `external_directory` request that a command caused. */
const commandFoldersSchema = z.object({ command: z.string(), directories: z.array(z.string()) });
const kinds: Partial<Record<string, string>> = { bash: 'execute', read: 'read' };
const threadSchema = z.object({ sessionId: z.string() });
const subagentSchema = threadSchema.extend({ key: z.number() });
const stepSchema = z.object({
  cost: z.number(),
  tokens: z.object({
    input: z.number(),
    output: z.number(),
    reasoning: z.number(),
    cache: z.object({ read: z.number(), write: z.number() }),
  }),
});
const todosWrittenSchema = z.object({ rawOutput: z.object({ metadata: z.object({ todos: todosSchema }) }) });
const movedSchema = z.object({ error: z.string().optional() }).catch({ error: 'Its reply could not be read.' });
const textOnlySchema = z.object({ model: z.string() }).catch({ model: 'This model' });
const moveMs = 60_000;
const retrySchema = z.object({ message: z.string() });

/** What tells OpenCode and its forks apart. */
export interface Variant {
  name: string;
  command: string;
  /** The prefix of its environment variables, as in `OPENCODE_CONFIG`. */
  prefix: string;
  /** A release without the setting `shell` would run commands unconfined, and only the version shows that it has it. */
  oldestForSandbox: string;
}

export function opencodeDialect(variant: Variant, request: SeatRequest, needsPlugin: boolean): Dialect {
  const { name, command, prefix, oldestForSandbox } = variant;
  const { cwd, sandbox, forkOf } = request;
  const advice = `Run \`${command} upgrade\`, or use the tier \`auto\`.`;
  const inputs = new RecentCalls<Record<string, unknown>>();
  let isLoaded = false;
  let onMoved: (error: string | undefined) => void;
  const moved = new Promise<string | undefined>((resolve) => (onMoved = resolve));
  return {
    ...steerByPrompt(),
    ...(sandbox && { oldest: { version: oldestForSandbox, advice, olderHaveAcp: true } }),
    action: (call) => actionOf({ ...call, input: inputs.get(call.id) ?? call.input }, request),
    permission: (call) =>
      needsNoAnswer(call, sandbox !== undefined) ? Promise.resolve({ decision: 'allow' }) : undefined,
    call: restateCall,
    // Kilo sends this after each allowed edit, although it writes the file itself.
    // It would print a refusal as an error.
    requests: { 'fs/write_text_file': () => Promise.resolve({}) },
    plan: (update) =>
      'rawOutput' in update ? todosWrittenSchema.safeParse(update).data?.rawOutput.metadata.todos : undefined,
    // A cancel that races with the withdrawal of a subagent's request can hit the next turn.
    stopsWhenWithdrawn: true,
    commands: { compactsUnlisted: true },
    async opened() {
      if (!isLoaded && (needsPlugin || forkOf)) {
        throw new Error(
          `${name} did not load seatmux's plugin, which enforces the tier and relays the requests of subagents. ` +
            `Unset ${prefix}_PURE, or update ${name}.`,
        );
      }
      const error = forkOf && (await Promise.race([moved, delay(moveMs, 'It did not answer.', { ref: false })]));
      if (error)
        throw new Error(
          `${name} could not move the forked thread to ${cwd}, which must be in the same project. ${error}`,
        );
    },
    notified(method, params, link) {
      if (method === methods.loaded) isLoaded = true;
      if (method === methods.moved) onMoved(movedSchema.parse(params).error);
      if (method === methods.textOnly)
        return { type: 'refused', outcome: takesNoImages(textOnlySchema.parse(params).model) };
      // A task's own turn also sends `busy`. That comes before any answer, so `woke` has no effect then.
      if (method === methods.busy && threadSchema.safeParse(params).data?.sessionId === link.sessionId())
        return { type: 'woke' };
      const called = [methods.called, methods.starting].includes(method) && calledSchema.safeParse(params).data;
      if (called) inputs.set(called.callID, called.args);
      const start = method === methods.starting ? startSchema.safeParse(params).data : undefined;
      if (start) void confirm(start, link);
      const subagent = method === methods.subagent ? subagentSchema.safeParse(params).data : undefined;
      if (subagent) {
        // Open the subagent's thread too, so that its requests reach seatmux.
        // If that fails, the subagent must not start.
        link.request('session/resume', { sessionId: subagent.sessionId, cwd, mcpServers: [] }).then(
          () => link.notify(methods.reply, { key: subagent.key }),
          () => link.notify('session/cancel'),
        );
      }
      const step = method === methods.step ? stepSchema.safeParse(params).data : undefined;
      if (step) return { type: 'called', usage: usageOf(step) };
      const retry = method === methods.retry ? retrySchema.safeParse(params).data : undefined;
      return retry && { type: 'blocked', code: blockCodeOf(retry.message) ?? 'provider_error', message: retry.message };
    },
  };
}

/** OpenCode reports a cost of 0 for a model whose prices it does not know. */
function usageOf({ cost, tokens: { input, output, reasoning, cache } }: z.infer<typeof stepSchema>): Usage {
  return {
    input_tokens: input + cache.read + cache.write,
    output_tokens: output + reasoning,
    cost_usd: cost || undefined,
  };
}

function restateCall(call: CallUpdate): CallUpdate {
  if (commandFoldersSchema.safeParse(call.rawInput).success) return { ...call, kind: 'execute' };
  return call.title === 'task' ? { ...call, name: call.title } : call;
}

/**
 * Requests that need no prompt. A command's folder request is followed by one for the command itself, each call of a
 * subagent has its own request, and a skill is only text.
 */
function needsNoAnswer({ kind, title, rawInput }: CallUpdate, isSandboxed: boolean): boolean {
  if (kind === 'other' && commandFoldersSchema.safeParse(rawInput).success) return true;
  return isSandboxed && (title === 'task' || title === 'skill');
}

async function confirm({ key, callID, tool, args }: z.infer<typeof startSchema>, link: AskingLink): Promise<void> {
  const search = { name: tool, kind: 'search', title: optionalText.parse(args.pattern) };
  const answer = await link.confirm({
    toolCallId: callID,
    rawInput: args,
    ...(kinds[tool] ? { kind: kinds[tool] } : search),
  });
  link.notify(methods.reply, { key, refusal: refusalOf(answer) });
}

/** A `cd` does not carry over to the next command. */
function actionOf({ name, input, action }: AskedCall, { cwd, sandbox }: SeatRequest): Action {
  if (action.type === 'command') {
    const folder = typeof input.workdir === 'string' && input.workdir ? posix.resolve(cwd, input.workdir) : undefined;
    return { ...action, cwd: folder, ...(sandbox && { isConfined: true }) };
  }
  if (!sandbox) return action;
  if (name === 'read') return readOf([input.filePath]);
  if (name === 'glob') return searchOf(input.path, input.pattern);
  return name === 'grep' ? searchOf(input.path) : action;
}
