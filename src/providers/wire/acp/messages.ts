// The parts of an agent's updates and replies that seatmux reads. Unknown parts are dropped, and the rest is kept.
import * as z from 'zod';
import { lenient, optionalText } from '../parsing.ts';
import { todosSchema } from '../plan.ts';

function knownOf<Item>(item: z.ZodType<Item>): z.ZodCatch<z.ZodOptional<z.ZodType<Item[]>>> {
  return lenient(z.array(lenient(item)).transform((items) => items.filter((each) => each !== undefined)));
}

const meta = lenient(z.record(z.string(), z.unknown()));
const textBlock = z.object({ type: z.literal('text'), text: z.string() });

export type Meta = Record<string, unknown>;

export const callSchema = z.object({
  toolCallId: z.string(),
  name: optionalText,
  title: optionalText,
  kind: optionalText,
  status: optionalText,
  locations: knownOf(z.object({ path: z.string() })),
  content: knownOf(
    z.discriminatedUnion('type', [
      z.object({ type: z.literal('content'), content: textBlock }),
      z.object({ type: z.literal('diff'), path: z.string(), oldText: z.string().nullish(), newText: z.string() }),
    ]),
  ),
  rawInput: z.unknown().optional(),
  rawOutput: z.unknown().optional(),
  _meta: meta,
});
export type CallUpdate = z.infer<typeof callSchema>;

const commandSchema = z.object({ name: z.string(), _meta: meta });
export type OfferedCommand = z.infer<typeof commandSchema>;

export const notificationSchema = z.object({
  sessionId: z.string(),
  update: z.discriminatedUnion('sessionUpdate', [
    z.object({
      sessionUpdate: z.enum(['user_message_chunk', 'agent_message_chunk', 'agent_thought_chunk']),
      content: lenient(textBlock),
      _meta: meta,
    }),
    z.object({ sessionUpdate: z.literal('plan'), entries: todosSchema, _meta: meta }),
    // CodeBuddy's extension: marks the end of work that has no reply.
    z.object({ sessionUpdate: z.literal('session_end'), _meta: meta }),
    z.object({ sessionUpdate: z.literal('session_info_update'), _meta: meta }),
    callSchema.extend({ sessionUpdate: z.enum(['tool_call', 'tool_call_update']) }),
    z.object({
      sessionUpdate: z.literal('available_commands_update'),
      availableCommands: knownOf(commandSchema),
      _meta: meta,
    }),
    z.object({
      sessionUpdate: z.literal('usage_update'),
      used: lenient(z.number().positive()),
      size: lenient(z.number().positive()),
      cost: lenient(z.object({ amount: z.number(), currency: z.literal('USD') })),
      _meta: meta,
    }),
  ]),
});
export type Update = z.infer<typeof notificationSchema>['update'];

const count = z.number().catch(0);

/** The reply to `session/prompt`. Its `usage` is not in ACP's stable schema, but widely sent. */
export const replySchema = z
  .object({
    stopReason: z.string(),
    usage: lenient(
      z.object({
        inputTokens: count,
        outputTokens: count,
        thoughtTokens: count,
        cachedReadTokens: count,
        cachedWriteTokens: count,
      }),
    ),
    _meta: meta,
  })
  .catch({ stopReason: 'no reason given' });
export type Reply = z.infer<typeof replySchema>;

/** The input of the ask-the-user tool that several agents have in common. */
export const questionsSchema = z
  .object({
    questions: z.array(
      z.object({
        question: z.string(),
        header: optionalText,
        options: z.array(z.object({ label: z.string(), description: optionalText })).catch([]),
        multiSelect: lenient(z.boolean()),
      }),
    ),
  })
  .transform(({ questions }) => questions.map(({ multiSelect, ...rest }) => ({ ...rest, multi_select: multiSelect })));
