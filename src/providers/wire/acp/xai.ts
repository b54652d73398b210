// The `x.ai` extensions of ACP, which Grok speaks.
import * as z from 'zod';
import type { Question } from '../../../protocol/prompt.ts';
import type { TurnEnd } from '../../provider.ts';
import { blockCodeOf, failure } from '../failure.ts';
import { todosSchema } from '../plan.ts';
import type { AskingLink, Dialect, News } from './dialect.ts';
import { blockedByHook } from './hooks.ts';
import { questionsSchema, type CallUpdate, type Reply } from './messages.ts';
import { actionOf } from './xai-actions.ts';
import { TierHooks, type Asking } from './xai-hooks.ts';
import { checkShell } from './xai-shell.ts';
import { Strays } from './xai-strays.ts';

const noticeSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion('sessionUpdate', [
    z.object({ sessionUpdate: z.literal('retry_state'), type: z.literal('retrying'), reason: z.string() }),
    z.object({
      sessionUpdate: z.literal('response_completed'),
      usage: z.object({
        input_tokens: z.number(),
        output_tokens: z.number(),
        cache_read_input_tokens: z.number().catch(0),
        cache_creation_input_tokens: z.number().catch(0),
      }),
    }),
    z.object({
      sessionUpdate: z.literal('hook_execution'),
      event_name: z.literal('stop'),
    }),
  ]),
});
const hookDenialSchema = z.object({ reason: z.string() });
const usageSchema = z.object({ inputTokens: z.number(), outputTokens: z.number() });
const toolSchema = z.object({ name: z.string() });
const infoSchema = z.object({ result: z.object({ context: z.object({ total: z.number().positive() }) }) });
const todosWrittenSchema = z.object({ TodosUpdated: z.object({ todos: todosSchema }) });
const modelSchema = z.object({ reasoningEfforts: z.array(z.object({ value: z.string() })) });
const forkedSchema = z.object({ newSessionId: z.string() });
const planSchema = z.object({ planContent: z.string().nullish() });

export function xaiDialect(asking: Asking, isSandboxed: boolean, outputSchema?: object): Dialect {
  const hooks = new TierHooks(asking);
  const strays = new Strays();
  let size: number | undefined;
  return {
    asksFirst: asking !== 'nothing',
    takesImages: () => true,
    promptMeta: outputSchema && { outputSchema },
    output: ({ _meta }) => (_meta?.structuredOutput === undefined ? undefined : JSON.stringify(_meta.structuredOutput)),
    async fork(request, { sessionId, cwd }, newCwd) {
      const params = { sourceSessionId: sessionId, sourceCwd: cwd, newCwd };
      return forkedSchema.parse(await request('_x.ai/session/fork', params)).newSessionId;
    },
    async opened(request) {
      // Not awaited: the context size must not delay the brief, and a release that does not report it still works.
      request('_x.ai/session/info').then(
        (info) => (size = infoSchema.safeParse(info).data?.result.context.total),
        () => {},
      );
      await Promise.all([hooks.open(request), isSandboxed && checkShell(request)]);
    },
    action: (call) => actionOf(call, hooks.folders.get(call.id), isSandboxed),
    steer: (text, link) => link.request('_x.ai/interject', { text }),
    settle: (link) => strays.settle(link),
    // A bare denial would end the turn.
    denialMeta: (reason) => ({
      followup_message: `That was denied.${reason ? ` The reason: ${reason}` : ''}\nCarry on without it.`,
    }),
    requests: {
      '_x.ai/ask_user_question': askQuestions,
      '_x.ai/exit_plan_mode': askToLeavePlanMode,
      '_x.ai/hooks/run': (params, link) => hooks.judge(params, link),
    },
    notified(method, params, link): News | undefined {
      if (strays.hear(method, params, link)) return { type: 'woke' };
      const notice = method === '_x.ai/session_notification' ? noticeSchema.safeParse(params).data : undefined;
      if (!notice) return undefined;
      const { sessionId, update } = notice;
      if (update.sessionUpdate === 'retry_state')
        return { type: 'blocked', code: blockCodeOf(update.reason) ?? 'provider_error', message: update.reason };
      if (update.sessionUpdate === 'response_completed') {
        const { usage } = update;
        const input_tokens = usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens;
        const context = sessionId === link.sessionId() ? { used: input_tokens + usage.output_tokens, size } : undefined;
        return { type: 'called', usage: { input_tokens, output_tokens: usage.output_tokens }, context };
      }
      return sessionId === link.sessionId() ? { type: 'answered' } : undefined;
    },
    commands: {
      // A command from a file has a path, and is only ever a prompt.
      keepsTier: ({ name, _meta }) => typeof _meta?.path === 'string' || ['context', 'session-info'].includes(name),
      refused: /^(always-approve|auto|hooks-.*|workflows?|deep-research|feedback)$/,
    },
    efforts: (meta) => modelSchema.safeParse(meta).data?.reasoningEfforts.map(({ value }) => value),
    deleteMethod: '_x.ai/session/delete',
    call: restateCall,
    // Not from ACP's `plan`, where Grok marks the current step as done when the turn ends, whether or not it is.
    plan: (update) =>
      'rawOutput' in update ? todosWrittenSchema.safeParse(update.rawOutput).data?.TodosUpdated.todos : undefined,
    tokens(message) {
      const usage = 'stopReason' in message ? usageSchema.safeParse(message._meta?.usage).data : undefined;
      return usage && { input_tokens: usage.inputTokens, output_tokens: usage.outputTokens };
    },
    failure: failureOf,
  };
}

function failureOf({ _meta }: Reply): TurnEnd | undefined {
  if (_meta?.cancellationCategory === 'max_turns_reached')
    return failure('Grok reached max_turns before it had finished.');
  if (_meta?.cancellationCategory !== 'HookDenied') return undefined;
  return blockedByHook(hookDenialSchema.safeParse(_meta.cancellationContext).data?.reason);
}

/** A call is announced with no kind, and described in a second message. Neither has a status. */
function restateCall(call: CallUpdate): CallUpdate {
  const name = toolSchema.safeParse(call._meta?.['x.ai/tool']).data?.name;
  return { ...call, name, status: call.status ?? (call.kind ? 'in_progress' : 'pending') };
}

async function askQuestions(params: unknown, link: AskingLink): Promise<object> {
  const questions = questionsSchema.parse(params);
  const answer = await link.ask({ kind: 'question', questions });
  if (answer?.decision !== 'answer') return { outcome: 'cancelled' };
  const given = questions.map((question) => sortAnswer(question, answer.answers[question.question] ?? []));
  return {
    outcome: 'accepted',
    answers: Object.fromEntries(given.map(({ question, labels }) => [question, labels])),
    annotations: Object.fromEntries(given.flatMap(({ question, notes }) => (notes ? [[question, { notes }]] : []))),
  };
}

/** Grok expects a free-text answer as the label "Other", with the text as a note. */
function sortAnswer(
  { question, options }: Question,
  given: string[],
): { question: string; labels: string[]; notes: string } {
  const isLabel = (text: string): boolean => options.some(({ label }) => label === text);
  const notes = given.filter((text) => !isLabel(text)).join('\n');
  return { question, notes, labels: [...given.filter(isLabel), ...(notes ? ['Other'] : [])] };
}

async function askToLeavePlanMode(params: unknown, link: AskingLink): Promise<object> {
  const input = { plan: planSchema.parse(params).planContent ?? '' };
  const answer = await link.ask({ kind: 'permission', tool_name: 'exit_plan_mode', input, action: { type: 'other' } });
  return { outcome: answer?.decision === 'allow' ? 'approved' : 'cancelled' };
}
