import * as z from 'zod';
import { lenient, optionalText } from '../parsing.ts';

const contentSchema = z
  .array(z.object({ type: z.string(), text: z.string().optional() }))
  .catch([])
  .transform((blocks) => blocks.flatMap(({ type, text }) => (type === 'text' && text ? text : [])).join('\n'));

const usageSchema = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number().default(0),
  cacheWrite: z.number().default(0),
  cost: z.object({ total: z.number() }).optional(),
});
export type Spent = z.infer<typeof usageSchema>;
const spentSchema = lenient(usageSchema);

const inputSchema = z.record(z.string(), z.unknown()).catch({});
export type ToolInput = z.infer<typeof inputSchema>;

const dialogSchema = z.object({
  type: z.literal('extension_ui_request'),
  id: z.string(),
  method: z.enum(['confirm', 'select', 'input', 'editor']),
  title: z.string().catch(''),
  message: optionalText,
  placeholder: optionalText,
  prefill: optionalText,
  options: z.array(z.string()).catch([]),
  timeout: lenient(z.number()),
});
export type Dialog = z.infer<typeof dialogSchema>;

/** A notice or status that an extension displays. It needs no reply. */
const noticeSchema = z.object({
  type: z.literal('extension_ui_request'),
  method: z.enum(['notify', 'setStatus']),
  message: z.string().optional(),
  statusKey: z.string().optional(),
  statusText: z.string().optional(),
});
export type Notice = z.infer<typeof noticeSchema>;

const responseSchema = z.object({
  type: z.literal('response'),
  id: z.string(),
  success: z.boolean(),
  data: z.unknown().optional(),
  error: z.string().default('Pi gave no reason.'),
});
export type Response = z.infer<typeof responseSchema>;

const eventSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('message_update'),
    assistantMessageEvent: z.object({
      type: z.enum(['text_delta', 'thinking_delta']),
      contentIndex: z.number().optional(),
      delta: z.string(),
    }),
  }),
  z.object({
    type: z.literal('message_end'),
    message: z.object({
      role: z.string(),
      content: contentSchema,
      usage: spentSchema,
      stopReason: z.string().optional(),
      errorMessage: z.string().optional(),
    }),
  }),
  z.object({
    type: z.literal('tool_execution_start'),
    toolCallId: z.string(),
    toolName: z.string(),
    args: inputSchema,
  }),
  z.object({
    type: z.literal('tool_execution_end'),
    toolCallId: z.string(),
    isError: z.boolean(),
    result: z.object({
      content: contentSchema,
      structuredContent: lenient(z.object({ exit_code: z.number() })),
    }),
  }),
  z.object({ type: z.literal('compaction_end'), result: z.object({ usage: spentSchema }) }),
  z.object({ type: z.literal('auto_retry_start'), errorMessage: z.string() }),
  z.object({ type: z.literal('agent_settled'), aborted: z.boolean().optional() }),
]);
export type RunEvent = z.infer<typeof eventSchema>;

export const messageSchema = z.discriminatedUnion('type', [
  responseSchema,
  z.discriminatedUnion('method', [dialogSchema, noticeSchema]),
  eventSchema,
]);

export const stateSchema = z.object({
  sessionId: z.string(),
  messageCount: z.number(),
  model: z
    .object({
      provider: z.string(),
      id: z.string(),
      contextWindow: lenient(z.number().positive()),
      input: lenient(z.array(z.string())),
    })
    .nullish(),
});
export const modelsSchema = z.object({ models: z.array(z.unknown()) });
export const commandsSchema = z.object({ commands: z.array(z.object({ name: z.string(), source: z.string() })) });
export const compactedSchema = z.object({ usage: spentSchema });
export const handledSchema = z.object({ disposition: z.literal('handled') });

/** What the setup extension reports as Pi starts. */
export const reportSchema = z.object({
  hooksAreOff: z.boolean(),
  hadGuards: z.boolean(),
  /** The thread's model or the default model, if Pi has replaced it with another vendor's. */
  missingModel: z.string().optional(),
  untrustedCommands: z.array(z.string()),
});
export type Report = z.infer<typeof reportSchema>;

/** What the asking extension puts in its dialogs. `path` is absolute, as Pi will read it. */
export const askedCallSchema = z.object({
  tool: z.string(),
  input: inputSchema,
  path: z.string().optional(),
  isConfined: z.boolean().optional(),
});
export type AskedCall = z.infer<typeof askedCallSchema>;
