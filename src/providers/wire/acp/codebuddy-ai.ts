// The `codebuddy.ai` extensions of ACP.
import * as z from 'zod';
import type { Action, Answer } from '../../../protocol/prompt.ts';
import type { BlockCode } from '../../../protocol/task.ts';
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { lenient, optionalText, parseJson } from '../parsing.ts';
import { todosSchema } from '../plan.ts';
import type { Dialect, RequestLink } from './dialect.ts';
import { blockedByHook } from './hooks.ts';
import { questionsSchema, type CallUpdate, type Reply, type Update } from './messages.ts';
import { readOf, searchOf } from './searches.ts';
import type { AskedCall } from './tool-calls.ts';

const usageSchema = z.object({
  'codebuddy.ai/messageId': z.string(),
  usage: z.object({ prompt_tokens: z.number(), completion_tokens: z.number() }),
});
const errorSchema = z.object({
  message: z.string(),
  data: z
    .object({ message: optionalText, details: optionalText, category: optionalText, statusCode: lenient(z.number()) })
    .catch({}),
});
const outputSchema = z.object({ text: z.string() });
const taskListSchema = z.object({ todos: todosSchema }).optional();
const phaseSchema = z.object({ phase: z.string() });

/** CodeBuddy also reports `idle` for a few seconds between two retries. */
const longestRetryPauseMs = 15_000;

const categories: Partial<Record<string, BlockCode>> = {
  auth: 'authentication_failed',
  custom_model_auth: 'invalid_api_key',
  quota: 'insufficient_quota',
};

const imageModelSchema = z.object({ supportsImages: z.literal(true) });

export function codebuddyDialect(isSandboxed: boolean): Dialect {
  const counted = new Set<string>();
  const subagents = new Subagents();
  const retries = new Retries();
  return {
    // Without this, the model has no tool for asking questions.
    clientMeta: { 'codebuddy.ai': { question: true } },
    resumesBlank: true,
    // A model without `supportsImages` is given only the path of a copy of the image.
    takesImages: (modelMeta) => imageModelSchema.safeParse(modelMeta).success,
    stopsWhenWithdrawn: true,
    deafAfterCancelMs: 1000,
    permission: (call, link) => (nameOf(call) === 'AskUserQuestion' ? askQuestions(call, link) : undefined),
    commands: {
      keepsTier: ({ name }) => ['context', 'cost', 'init'].includes(name),
      refused:
        /^(_compact|btw|copy|deep-research|feedback|gateway|keybindings|model:.*|remote-control|statusline|workflows)$/,
    },
    call: restateCall,
    plan: ({ _meta }) => taskListSchema.safeParse(_meta?.['codebuddy.ai/rawResponse']).data?.todos,
    action: (call) => actionOf(call, isSandboxed),
    subagentTool: 'Agent',
    updated(update) {
      subagents.hear(update);
      retries.hear(update);
    },
    dropped: () => retries.dropped(),
    settle: (_link, reply) => subagents.settle(reply),
    // A cancel that arrives just as a command starts also marks the next turn as cancelled, though that turn completes.
    hadFinished: ({ _meta }) =>
      _meta?.['codebuddy.ai/outcome'] === 'CANCELLED' && _meta['codebuddy.ai/finishReason'] === 'stop',
    failure: failureOf,
    tokens({ _meta }) {
      const { usage, 'codebuddy.ai/messageId': id } = usageSchema.safeParse(_meta).data ?? {};
      // CodeBuddy repeats the usage of the last model call, so count each message id once.
      if (!usage || id === undefined || counted.has(id)) return undefined;
      counted.add(id);
      return { input_tokens: usage.prompt_tokens, output_tokens: usage.completion_tokens };
    },
  };
}

/**
 * When a subagent's call is denied, the reply says that the turn is over, but the main agent runs until `session_end`.
 */
class Subagents {
  private ended?: Promise<void>;
  private onEnd?: () => void;

  hear(update: Update): void {
    if (update.sessionUpdate === 'session_end') this.onEnd?.();
    if (update.sessionUpdate !== 'tool_call' || update.status !== 'pending') return;
    const isFromSubagent = update._meta?.['codebuddy.ai/parentToolCallId'] !== undefined;
    this.ended = isFromSubagent ? new Promise((resolve) => (this.onEnd = resolve)) : undefined;
  }

  async settle(reply: Reply | undefined): Promise<Reply[]> {
    if (reply?._meta?.['codebuddy.ai/outcome'] === 'PERMISSION_DENIED') await this.ended;
    this.ended = undefined;
    return [];
  }
}

/** If its retry after a network error also fails, CodeBuddy reports `idle` and never replies to `session/prompt`. */
class Retries {
  private isRetrying = false;
  private timer?: NodeJS.Timeout;
  private onDropped?: (error: Error) => void;

  dropped(): Promise<never> {
    this.isRetrying = false;
    clearTimeout(this.timer);
    return new Promise((_, reject) => (this.onDropped = reject));
  }

  hear({ sessionUpdate, _meta }: Update): void {
    const phase = phaseSchema.safeParse(_meta?.['codebuddy.ai/agentPhase']).data?.phase;
    const hasRecovered = sessionUpdate === 'tool_call' || sessionUpdate.startsWith('agent_');
    if (phase === undefined && !hasRecovered) return;
    clearTimeout(this.timer);
    this.isRetrying = phase === 'retrying' || (this.isRetrying && !hasRecovered);
    if (phase !== 'idle' || !this.isRetrying) return;
    const message =
      'CodeBuddy gave up after its retry of a model call failed too. Check the network, then continue the thread.';
    this.timer = setTimeout(() => this.onDropped?.(new Error(message)), longestRetryPauseMs).unref();
  }
}

function nameOf({ _meta }: CallUpdate): string | undefined {
  return optionalText.parse(_meta?.['codebuddy.ai/toolName']);
}

/**
 * CodeBuddy marks a call `in_progress` while the model writes its input (echoed as content), and `pending` once the
 * input is complete. This maps both to ACP's meanings.
 */
function restateCall(call: CallUpdate): CallUpdate {
  const named = { ...call, name: nameOf(call) };
  if (call.status === undefined) return { ...named, content: undefined };
  if (call.status === 'in_progress') return { ...named, status: call.kind === 'other' ? 'pending' : call.status };
  if (call.status === 'pending') return { ...named, status: 'in_progress' };
  const output = named.name === 'Bash' ? outputSchema.safeParse(call.rawOutput).data?.text : undefined;
  const code = [...(output ?? '').matchAll(/^Exit Code: (\d+)$/gm)].at(-1)?.[1];
  return code === undefined ? named : { ...named, rawOutput: { text: output, exit_code: Number(code) } };
}

/** Every command starts in the seat's folder, although the model is told that `cd` lasts. */
function actionOf({ name, input, action }: AskedCall, isSandboxed: boolean): Action {
  if (action.type === 'command') {
    const plain = { type: action.type, command: action.command };
    if (!isSandboxed || name !== 'Bash') return plain;
    const place = input.dangerouslyDisableSandbox === true ? { sandbox: 'outside' as const } : { isConfined: true };
    // CodeBuddy trims the command, and permission to leave the sandbox applies only to the exact text.
    return { ...plain, command: plain.command.trim(), ...place };
  }
  if (!isSandboxed) return action;
  if (name === 'Read') return readOf([input.file_path]);
  if (name === 'Glob') return searchOf(input.path, input.pattern);
  return name === 'Grep' ? searchOf(input.path) : action;
}

/**
 * The answers go in a separate request, which must come first. If the call were allowed without them, it would hang.
 */
async function askQuestions({ toolCallId, rawInput }: CallUpdate, link: RequestLink): Promise<Answer | undefined> {
  const answer = await link.ask({ kind: 'question', questions: questionsSchema.parse(rawInput) });
  if (!answer || answer.decision === 'deny') return answer;
  const given = Object.entries(answer.decision === 'answer' ? answer.answers : {});
  const answers = Object.fromEntries(given.map(([question, labels]) => [question, labels.join(', ')]));
  await link.request('_codebuddy.ai/resolveInterruption', { toolCallId, decision: 'allow', answers });
  return answer;
}

/** A failed model call ends the turn as a refusal, with its error as JSON inside a string. */
function failureOf({ stopReason, _meta }: Reply): TurnEnd | undefined {
  const account = optionalText.parse(_meta?.['codebuddy.ai/errorMessage']);
  if (stopReason !== 'refusal' || account === undefined) return undefined;
  const error = errorSchema.safeParse(parseJson(account)).data;
  const hookReason = /^UserPromptSubmit hook error:([^]*)/.exec(error?.data.details ?? '')?.[1];
  if (hookReason !== undefined) return blockedByHook(hookReason.trim());
  const message = error?.data.message ?? error?.data.details ?? error?.message ?? account;
  return failure(message, blockCodeOf(message, error?.data.statusCode) ?? categories[error?.data.category ?? '']);
}
