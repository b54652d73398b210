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
  let seeingModels: string[] = [];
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
      seeingModels = models.filter(({ modalities }) => modalities?.image).map(({ modelId }) => modelId);
      // It keeps threads under the folder as it is spelt, and its own screen knows only the real path.
      return data?.workspaceCwd || undefined;
    },
    // It offers images on any model, and gives one that cannot see a note in their place.
    takesImages: () => seeingModels.includes(chosen),
    commands: {
      keepsTier: ({ name, _meta }) =>
        _meta?.source === 'builtin-command' && ['compress', 'context', 'diff', 'stats', 'status'].includes(name),
      refused: /^(auth|btw|bug|directory|docs|extensions|import-config|language|output-style|update)$/,
    },
    // It asks before it wakes the model for a background command. The model reads that news with its next brief.
    requests: { '_qwencode/start_turn': () => Promise.resolve({ accepted: false }) },
    permission(call, link) {
      if (isQuestion(call)) return link.ask({ kind: 'question', questions: questionsSchema.parse(call.rawInput) });
      // In an untrusted folder it has no mode `yolo`.
      return allowsAll ? Promise.resolve({ decision: 'allow' }) : undefined;
    },
    grantFields: (call, answer) => (isQuestion(call) ? { answers: answersByIndex(call, answer) } : undefined),
    restate: withoutAsides,
    call: restateCall,
    action: actionOf,
    tokens: ({ _meta }) => tokensOf(_meta),
    updated(update) {
      // The model could write the same words, but then its usage follows.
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

/** From `qwen3-coder-plus(openai)`, or `$runtime|openai|qwen3-coder-plus(openai)` if the settings do not list it. */
function modelName(value: string): string {
  return value.replace(/^\$runtime\|[^|]*\|/, '').replace(/\([^()]*\)$/, '');
}

const nameOf = ({ _meta }: CallUpdate): string | undefined => optionalText.parse(_meta?.toolName);
const isQuestion = (call: CallUpdate): boolean => nameOf(call) === 'ask_user_question';
const isSubagents = ({ _meta }: Update): boolean => _meta?.parentToolCallId !== undefined;

function answersByIndex({ rawInput }: CallUpdate, answer: Answer): Record<string, string> {
  const given = answer.decision === 'answer' ? answer.answers : {};
  const labels = questionsSchema.parse(rawInput).map(({ question }) => given[question]?.join(', '));
  return Object.fromEntries(labels.flatMap((label, index) => (label === undefined ? [] : [[index, label]])));
}

/** Usage comes as an empty message, and a subagent's text as if it were the model's. */
function withoutAsides(update: Update): Update {
  if (update.sessionUpdate !== 'agent_message_chunk' && update.sessionUpdate !== 'agent_thought_chunk') return update;
  return update.content?.text === '' || isSubagents(update) ? { ...update, content: undefined } : update;
}

/** A call is announced while the model still writes it, and so before the end of the model call that made it. */
function stepOf(update: Update, goingOn: GoingOn): News | undefined {
  if (isSubagents(update)) return undefined;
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

/** A command's `content` is its output in a frame for the model, so the plain output is shown instead. */
function restateCall(call: CallUpdate): CallUpdate {
  const hasOutput = shellResultSchema.safeParse(call.rawOutput).success;
  return { ...call, name: nameOf(call), ...(hasOutput && { content: [] }) };
}

/** No command keeps the `cd` of the one before. */
function actionOf({ input, action }: AskedCall): Action {
  if (action.type !== 'command') return action;
  return { ...action, cwd: optionalText.parse(input.directory) || undefined };
}
