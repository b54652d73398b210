// Qwen Code's extensions of ACP.
import * as z from 'zod';
import type { Action, Answer } from '../../../protocol/prompt.ts';
import type { Usage } from '../../../protocol/task.ts';
import { lenient, optionalText } from '../parsing.ts';
import type { Dialect, News } from './dialect.ts';
import { GoingOn } from './going-on.ts';
import { blockedByHook } from './hooks.ts';
import { questionsSchema, type CallUpdate, type Update } from './messages.ts';
import type { AskedCall } from './tool-calls.ts';

/** The input includes cached tokens, and the total includes thinking. */
const usageSchema = z.object({ usage: z.object({ inputTokens: z.number(), totalTokens: z.number() }) });
const listedModelSchema = z.object({ modelId: z.string(), modalities: lenient(z.object({ image: z.boolean() })) });
const statusSchema = z.object({
  workspaceCwd: z.string(),
  providers: z.array(z.object({ models: z.array(listedModelSchema) })),
});
const shellResultSchema = z.object({ type: z.literal('shell_result'), error: z.null() });
const blockNotice = /^✗ \*\*UserPromptSubmit blocked\*\*: ([^]*)/;

export function qwenDialect(model: string | undefined, allowsAll: boolean): Dialect {
  const goingOn = new GoingOn();
  let chosen = '';
  let imageModels: string[] = [];
  let blockReason: string | undefined;
  return {
    modelName,
    // A resumed thread ignores the flag `--model`, and so does a new one if it cannot use that model.
    model(offered, current = '') {
      const values = [current, ...offered.map(({ value }) => value)];
      chosen = model === undefined ? current : (values.find((value) => modelName(value) === model) ?? model);
      return chosen || undefined;
    },
    async opening(request) {
      const { data } = statusSchema.safeParse(
        await request('qwen/status/workspace/providers', {}).catch(() => undefined),
      );
      const models = data?.providers.flatMap((provider) => provider.models) ?? [];
      imageModels = models.filter(({ modalities }) => modalities?.image).map(({ modelId }) => modelId);
      // Qwen Code stores threads under the path as given, but its own screen looks only under the real path.
      return data?.workspaceCwd || undefined;
    },
    // Qwen Code advertises images for every model, but sends a text-only model a note in their place.
    takesImages: () => imageModels.includes(chosen),
    commands: {
      keepsTier: ({ name, _meta }) =>
        _meta?.source === 'builtin-command' && ['compress', 'context', 'diff', 'stats', 'status'].includes(name),
      refused: /^(auth|btw|bug|directory|docs|extensions|import-config|language|output-style|update)$/,
    },
    // Qwen Code asks before it wakes the model for a background command.
    // If refused, it adds the notice to the next brief.
    requests: { '_qwencode/start_turn': () => Promise.resolve({ accepted: false }) },
    permission(call, link) {
      if (isQuestion(call)) return link.ask({ kind: 'question', questions: questionsSchema.parse(call.rawInput) });
      // Qwen Code has no `yolo` mode in an untrusted folder, so seatmux allows each request itself.
      return allowsAll ? Promise.resolve({ decision: 'allow' }) : undefined;
    },
    grantFields: (call, answer) => (isQuestion(call) ? { answers: answersByIndex(call, answer) } : undefined),
    restate: withoutAsides,
    call: restateCall,
    action: actionOf,
    tokens: ({ _meta }) => tokensOf(_meta),
    updated(update) {
      // The model could write the same words, but then a usage message follows and clears `blockReason`.
      if (update.sessionUpdate === 'agent_message_chunk')
        blockReason = blockNotice.exec(update.content?.text ?? '')?.[1];
      return stepOf(update, goingOn);
    },
    settle() {
      goingOn.hear('reset');
      return Promise.resolve([]);
    },
    failure() {
      const reason = blockReason;
      blockReason = undefined;
      return reason === undefined ? undefined : blockedByHook(reason.trim());
    },
  };
}

/**
 * Extracts the name from `qwen3-coder-plus(openai)`, or from `$runtime|openai|qwen3-coder-plus(openai)` for a model
 * that the settings do not list.
 */
function modelName(value: string): string {
  return value.replace(/^\$runtime\|[^|]*\|/, '').replace(/\([^()]*\)$/, '');
}

const nameOf = ({ _meta }: CallUpdate): string | undefined => optionalText.parse(_meta?.toolName);
const isQuestion = (call: CallUpdate): boolean => nameOf(call) === 'ask_user_question';
const isFromSubagent = ({ _meta }: Update): boolean => _meta?.parentToolCallId !== undefined;

function answersByIndex({ rawInput }: CallUpdate, answer: Answer): Record<string, string> {
  const given = answer.decision === 'answer' ? answer.answers : {};
  const labels = questionsSchema.parse(rawInput).map(({ question }) => given[question]?.join(', '));
  return Object.fromEntries(labels.flatMap((label, index) => (label === undefined ? [] : [[index, label]])));
}

/** Drops content that is not the model's: the empty messages that carry usage, and a subagent's text. */
function withoutAsides(update: Update): Update {
  if (update.sessionUpdate !== 'agent_message_chunk' && update.sessionUpdate !== 'agent_thought_chunk') return update;
  return update.content?.text === '' || isFromSubagent(update) ? { ...update, content: undefined } : update;
}

/** Ignores a `preparing` call, which is announced while the model still writes it, before that model call has ended. */
function stepOf(update: Update, goingOn: GoingOn): News | undefined {
  if (isFromSubagent(update)) return undefined;
  if ('toolCallId' in update) return update._meta?.phase === 'preparing' ? undefined : goingOn.hear('tool');
  if (update.sessionUpdate !== 'agent_message_chunk') return undefined;
  if (tokensOf(update._meta)) return goingOn.hear('model call ended');
  return update.content && goingOn.hear('text');
}

function tokensOf(meta: unknown): Usage | undefined {
  const usage = usageSchema.safeParse(meta).data?.usage;
  return (
    usage && { input_tokens: usage.inputTokens, output_tokens: Math.max(usage.totalTokens - usage.inputTokens, 0) }
  );
}

/** A command's `content` wraps its output in text meant for the model, so the plain output is shown instead. */
function restateCall(call: CallUpdate): CallUpdate {
  const hasOutput = shellResultSchema.safeParse(call.rawOutput).success;
  return { ...call, name: nameOf(call), ...(hasOutput && { content: [] }) };
}

/** A `cd` does not carry over to the next command. */
function actionOf({ input, action }: AskedCall): Action {
  if (action.type !== 'command') return action;
  return { ...action, cwd: optionalText.parse(input.directory) || undefined };
}
