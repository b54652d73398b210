// The part of Claude Code's stream-json output that seatmux reads. Anything else fails to parse, and is skipped.
import * as z from 'zod';
import { lenient } from '../parsing.ts';

const inputSchema = z.record(z.string(), z.unknown());
export type ToolInput = z.infer<typeof inputSchema>;

/** A list in which an unknown kind of block does not spoil the others. */
function blocks<Block extends z.ZodType>(block: Block): z.ZodType<(z.output<Block> | undefined)[]> {
  return z.array(lenient(block)).catch([]);
}

const textBlock = z.object({ type: z.literal('text'), text: z.string() });
const toolUse = z.object({ type: z.literal('tool_use'), id: z.string(), name: z.string(), input: inputSchema });
const toolResult = z.object({
  type: z.literal('tool_result'),
  tool_use_id: z.string(),
  is_error: z.boolean().nullish(),
  content: z.union([z.string(), blocks(textBlock)]).optional(),
});
export type ToolResult = z.infer<typeof toolResult>;

/** Set on a subagent's messages. */
const parent_tool_use_id = z.string().nullish();
const count = z.number().catch(0);

const tokensSchema = z.object({
  input_tokens: count,
  output_tokens: count,
  cache_read_input_tokens: count,
  cache_creation_input_tokens: count,
});
export type Tokens = z.infer<typeof tokensSchema>;
const usage = lenient(tokensSchema);

/** `utilization` runs from 0 to 1. */
const windowSchema = z.object({ utilization: lenient(z.number()), resetsAt: z.number().nullish() });
const rateLimitSchema = windowSchema.extend({
  status: z.string(),
  rateLimitType: lenient(z.string()),
  unifiedWindows: lenient(z.record(z.string(), lenient(windowSchema))),
});
export type RateLimit = z.infer<typeof rateLimitSchema>;

const resultSchema = z.object({
  type: z.literal('result'),
  subtype: z.string(),
  is_error: z.boolean(),
  result: z.string().nullish(),
  /** 0 when the model was not called: a hook blocked the message, or it was a command. */
  num_turns: z.number().optional(),
  /** Set when something other than a message of seatmux has woken the model. */
  origin: lenient(z.object({ kind: z.string() })),
  terminal_reason: z.string().nullish(),
  structured_output: z.unknown().optional(),
  errors: z.array(z.string()).catch([]),
  api_error_status: z.number().nullish(),
  permission_denials: z.array(z.object({ tool_name: z.string(), tool_use_id: z.string() })).catch([]),
  total_cost_usd: count,
  usage,
  model_usage_since_last_result: lenient(
    z.record(
      z.string(),
      z.object({
        inputTokens: count,
        outputTokens: count,
        cacheReadInputTokens: count,
        cacheCreationInputTokens: count,
        costUSD: count,
      }),
    ),
  ),
});
export type Result = z.infer<typeof resultSchema>;

const systemSchema = z.discriminatedUnion('subtype', [
  z.object({
    type: z.literal('system'),
    subtype: z.literal('init'),
    session_id: z.string(),
    model: z.string().optional(),
    capabilities: z.array(z.string()).catch([]),
  }),
  z.object({ type: z.literal('system'), subtype: z.literal('session_state_changed'), state: z.string() }),
  z.object({
    type: z.literal('system'),
    subtype: z.literal('api_retry'),
    attempt: z.number(),
    max_retries: z.number(),
    error_status: z.number().nullish(),
    error: z.string().catch('unknown'),
  }),
  z.object({ type: z.literal('system'), subtype: z.literal('task_started'), task_id: z.string() }),
  // A hook has blocked a message, or stopped the turn.
  z.object({
    type: z.literal('system'),
    subtype: z.literal('informational'),
    prevent_continuation: z.literal(true),
    content: z.string(),
  }),
]);
export type SystemMessage = z.infer<typeof systemSchema>;
export type Retry = Extract<SystemMessage, { subtype: 'api_retry' }>;

const toolCallSchema = z.object({ tool_name: z.string(), input: inputSchema, tool_use_id: z.string().optional() });
export type ToolCall = z.infer<typeof toolCallSchema>;

const hookInputSchema = z.discriminatedUnion('hook_event_name', [
  z.object({ hook_event_name: z.literal('UserPromptSubmit'), prompt: z.string(), prompt_id: z.string().optional() }),
  toolCallSchema.omit({ input: true }).extend({
    hook_event_name: z.literal('PreToolUse'),
    tool_input: inputSchema,
    agent_type: z.string().optional(),
    cwd: z.string().optional(),
  }),
]);

const controlRequestSchema = z.object({
  type: z.literal('control_request'),
  request_id: z.string(),
  // Undefined for a request of another kind, which still needs a reply.
  request: lenient(
    z.discriminatedUnion('subtype', [
      toolCallSchema.extend({ subtype: z.literal('can_use_tool') }),
      z.object({ subtype: z.literal('hook_callback'), input: hookInputSchema }),
    ]),
  ),
});
export type ControlRequest = z.infer<typeof controlRequestSchema>;

const controlResponseSchema = z.object({
  request_id: z.string(),
  response: z.unknown().optional(),
  error: z.string().optional(),
});
export type ControlResponse = z.infer<typeof controlResponseSchema>;

export const commandsSchema = z.object({
  commands: z.array(
    z.object({
      name: z.string(),
      aliases: z.array(z.string()).catch([]),
      builtin: z.boolean().optional(),
      source: z.string().optional(),
    }),
  ),
});
export const hooksListingSchema = z.object({ hooks: z.array(z.object({ event: z.string() })) });
export const usageReplySchema = z.object({
  session: z.object({ total_cost_usd: z.number() }),
  rate_limits_available: z.boolean().catch(false),
});
export const sideAnswerSchema = z.object({ response: z.string() });

export const messageSchema = z.discriminatedUnion('type', [
  systemSchema,
  resultSchema,
  controlRequestSchema,
  z.object({ type: z.literal('control_response'), response: controlResponseSchema }),
  z.object({ type: z.literal('control_cancel_request'), request_id: z.string() }),
  z.object({ type: z.literal('command_lifecycle'), command_uuid: z.string(), state: z.string() }),
  z.object({ type: z.literal('rate_limit_event'), rate_limit_info: rateLimitSchema }),
  z.object({
    type: z.literal('stream_event'),
    parent_tool_use_id,
    event: z.object({
      type: z.string(),
      delta: z
        .object({ text: z.string().optional(), thinking: z.string().optional(), stop_reason: lenient(z.string()) })
        .optional(),
      message: lenient(z.object({ id: z.string(), usage })),
      usage,
    }),
  }),
  z.object({
    type: z.literal('assistant'),
    parent_tool_use_id,
    error: z.string().nullish(),
    /** Set on the output of a slash command. */
    local_command_source: z.string().optional(),
    message: z.object({
      id: z.string().optional(),
      content: blocks(z.discriminatedUnion('type', [textBlock, toolUse])),
      usage,
    }),
  }),
  z.object({
    type: z.literal('user'),
    parent_tool_use_id,
    message: z.object({ content: blocks(toolResult) }),
    tool_use_result: z.unknown().optional(),
  }),
]);
export type Message = z.infer<typeof messageSchema>;
