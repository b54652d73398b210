// The part of Codex's app-server output that seatmux reads. Anything else fails to parse, and is skipped.
import * as z from 'zod';
import { requestIdSchema } from '../json-rpc.ts';
import { lenient } from '../parsing.ts';

export const greetingSchema = z.object({ platformOs: z.string().optional() });

export const folderSchema = z.object({
  entries: z.array(z.object({ fileName: z.string(), isFile: z.boolean(), isDirectory: z.boolean().optional() })),
});

export const threadReplySchema = z.object({
  thread: z.object({ id: z.string() }),
  model: z.string().optional(),
  sandbox: z.looseObject({ type: z.string().optional(), writableRoots: z.array(z.string()).optional() }).optional(),
  activePermissionProfile: z.object({ id: z.string() }).nullish(),
});
export type Opened = z.infer<typeof threadReplySchema>;

export const turnReplySchema = z.object({ turn: z.object({ id: z.string() }) });

const changeSchema = z.object({
  path: z.string(),
  kind: z.object({ type: z.string(), move_path: z.string().nullish() }),
  diff: z.string(),
});
export type Change = z.infer<typeof changeSchema>;

const asyncQuestionSchema = z.object({ title: z.string(), options: z.array(z.string()).nullish() });
export type AsyncQuestion = z.infer<typeof asyncQuestionSchema>;

const item = z.object({ id: z.string(), status: z.string().optional() });
const itemSchema = z.discriminatedUnion('type', [
  item.extend({ type: z.literal('userMessage'), content: z.array(z.object({ text: z.string().optional() })) }),
  item.extend({ type: z.literal('agentMessage'), text: z.string(), questions: z.array(asyncQuestionSchema).nullish() }),
  item.extend({ type: z.literal('hookPrompt') }),
  item.extend({
    type: z.literal('commandExecution'),
    command: z.string(),
    aggregatedOutput: z.string().nullish(),
    exitCode: z.number().nullish(),
  }),
  item.extend({ type: z.literal('fileChange'), changes: z.array(changeSchema) }),
  item.extend({
    type: z.literal('mcpToolCall'),
    server: z.string(),
    tool: z.string(),
    arguments: z.unknown().optional(),
    result: z.object({ content: z.array(z.object({ text: z.string().optional() })).catch([]) }).nullish(),
    error: z.object({ message: z.string() }).nullish(),
  }),
  item.extend({ type: z.literal('webSearch'), query: z.string().nullish() }),
  item.extend({ type: z.literal('imageView'), path: z.string() }),
  item.extend({ type: z.literal('collabAgentToolCall'), tool: z.string(), prompt: z.string().nullish() }),
]);
export type Item = z.infer<typeof itemSchema>;

const errorSchema = z.object({
  message: z.string(),
  additionalDetails: z.string().nullish(),
  codexErrorInfo: z
    .union([z.string(), z.record(z.string(), z.object({ httpStatusCode: z.number().nullish() }))])
    .nullish()
    .catch(undefined),
});
export type TurnError = z.infer<typeof errorSchema>;

const tokens = z.object({ inputTokens: z.number(), outputTokens: z.number() });
export type Tokens = z.infer<typeof tokens>;

const windowSchema = z
  .object({ usedPercent: z.number(), windowDurationMins: z.number().nullish(), resetsAt: z.number().nullish() })
  .nullish();
const rateLimitsSchema = z.object({
  limitId: z.string().nullish(),
  limitName: z.string().nullish(),
  primary: windowSchema,
  secondary: windowSchema,
});
export type RateLimits = z.infer<typeof rateLimitsSchema>;

const hookRunSchema = z.object({
  eventName: z.string(),
  status: z.string(),
  entries: z.array(z.object({ kind: z.string(), text: z.string() })),
});
export type HookRun = z.infer<typeof hookRunSchema>;

const inTurn = z.object({ threadId: z.string(), turnId: z.string() });
const turnState = z
  .object({
    threadId: z.string(),
    turn: z.object({ id: z.string(), status: z.string(), error: errorSchema.nullish() }),
  })
  .transform((params) => ({ ...params, turnId: params.turn.id }));

export const notificationSchema = z.discriminatedUnion('method', [
  z.object({ method: z.literal('turn/started'), params: turnState }),
  z.object({ method: z.literal('turn/completed'), params: turnState }),
  z.object({ method: z.literal(['item/started', 'item/completed']), params: inTurn.extend({ item: itemSchema }) }),
  z.object({
    method: z.literal(['item/agentMessage/delta', 'item/reasoning/summaryTextDelta', 'item/reasoning/textDelta']),
    params: inTurn.extend({ itemId: z.string(), delta: z.string(), summaryIndex: z.number().optional() }),
  }),
  z.object({
    method: z.literal('item/fileChange/patchUpdated'),
    params: inTurn.extend({ itemId: z.string(), changes: z.array(changeSchema) }),
  }),
  z.object({
    method: z.literal('thread/tokenUsage/updated'),
    params: inTurn.extend({
      tokenUsage: z.object({
        total: tokens,
        last: tokens.extend({ totalTokens: lenient(z.number()) }),
        modelContextWindow: lenient(z.number().positive()),
      }),
    }),
  }),
  z.object({
    method: z.literal('turn/plan/updated'),
    params: inTurn.extend({ plan: z.array(z.object({ step: z.string(), status: z.string() })) }),
  }),
  z.object({
    method: z.literal('item/commandExecution/terminalInteraction'),
    params: inTurn.extend({ stdin: z.string() }),
  }),
  z.object({ method: z.literal('account/rateLimits/updated'), params: z.object({ rateLimits: rateLimitsSchema }) }),
  z.object({ method: z.literal('hook/completed'), params: z.object({ threadId: z.string(), run: hookRunSchema }) }),
  z.object({ method: z.literal('error'), params: inTurn.extend({ error: errorSchema, willRetry: z.boolean() }) }),
  z.object({ method: z.literal('serverRequest/resolved'), params: z.object({ requestId: requestIdSchema }) }),
]);
export type Notification = z.infer<typeof notificationSchema>;

const asking = z.object({ threadId: z.string(), turnId: z.string().nullish(), reason: z.string().nullish() });

export const requestSchema = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('item/commandExecution/requestApproval'),
    params: asking.extend({
      kind: z.string().default('command'),
      itemId: z.string().optional(),
      command: z.string().nullish(),
      cwd: z.string().nullish(),
      additionalPermissions: z.unknown().optional(),
      networkApprovalContext: z.unknown().optional(),
    }),
  }),
  z.object({
    method: z.literal('item/fileChange/requestApproval'),
    params: asking.extend({ itemId: z.string(), grantRoot: z.string().nullish() }),
  }),
  z.object({
    method: z.literal('item/permissions/requestApproval'),
    params: asking.extend({ permissions: z.record(z.string(), z.unknown()) }),
  }),
  z.object({
    method: z.literal('item/tool/requestUserInput'),
    params: asking.extend({
      questions: z.array(
        z.object({
          id: z.string(),
          header: z.string().optional(),
          question: z.string(),
          options: z.array(z.object({ label: z.string(), description: z.string().optional() })).nullish(),
        }),
      ),
    }),
  }),
  z.object({
    method: z.literal('mcpServer/elicitation/request'),
    params: asking.extend({
      serverName: z.string(),
      message: z.string().default(''),
      url: z.string().optional(),
      requestedSchema: z.unknown().optional(),
      _meta: z
        .object({ tool_name: z.string().optional(), tool_params: z.unknown().optional() })
        .nullish()
        .catch(undefined),
    }),
  }),
]);
export type ServerRequest = z.infer<typeof requestSchema>;
