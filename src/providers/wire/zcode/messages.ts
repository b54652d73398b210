import * as z from 'zod';
import { lenient, optionalText } from '../parsing.ts';

const modelSchema = z.object({ providerId: z.string(), modelId: z.string() });
export type Model = z.infer<typeof modelSchema>;

export const snapshotSchema = z.object({
  session: z.object({ sessionId: z.string() }),
  slashCommands: z.array(z.object({ name: z.string() })).catch([]),
  settings: z
    .object({
      model: z.object({ current: modelSchema.optional(), available: z.array(z.object({ ref: modelSchema })) }),
    })
    .catch({ model: { available: [] } }),
});

export const refusedSchema = z.object({ accepted: z.literal(false) });

const inputSchema = lenient(z.record(z.string(), z.unknown()));
export type ToolInput = NonNullable<z.infer<typeof inputSchema>>;

const errorSchema = z.object({ message: z.string(), code: optionalText, underlyingErrorMessage: optionalText });
export type ErrorDetail = z.infer<typeof errorSchema>;

const streamingSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.enum(['text_delta', 'reasoning_delta']), delta: z.string() }),
  z.object({ kind: z.literal('tool_call'), toolCallId: z.string(), toolName: optionalText, input: inputSchema }),
]);

const toolUpdateSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('scheduled'), toolCallId: z.string(), toolName: z.string(), input: inputSchema }),
  z.object({ kind: z.literal('started'), toolCallId: z.string() }),
  z.object({
    kind: z.literal('result'),
    toolCallId: z.string(),
    result: z.object({ success: z.boolean().catch(true), content: optionalText }).catch({ success: true }),
  }),
  z.object({ kind: z.literal('error'), toolCallId: z.string(), error: errorSchema.catch({ message: '' }) }),
]);
export type ToolNews =
  z.infer<typeof toolUpdateSchema> | Extract<z.infer<typeof streamingSchema>, { kind: 'tool_call' }>;

// A start or an end that could not be read would leave the turn open for ever, so these three take any payload.
const eventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('turn.started'), payload: z.object({ inputSource: optionalText }).catch({}) }),
  z.object({
    type: z.literal('turn.completed'),
    payload: z
      .object({
        resultType: z.string(),
        response: optionalText,
        usage: lenient(z.object({ inputTokens: z.number(), outputTokens: z.number() })),
      })
      .catch({ resultType: 'unknown' }),
  }),
  z.object({
    type: z.literal('turn.failed'),
    payload: z
      .object({ error: errorSchema })
      .catch({ error: { message: 'ZCode failed the turn and gave no reason.' } }),
  }),
  z.object({ type: z.literal('model.streaming'), payload: streamingSchema }),
  z.object({ type: z.literal('tool.updated'), payload: toolUpdateSchema }),
  z.object({
    type: z.enum(['permission.resolved', 'userInput.resolved']),
    payload: z.object({ requestId: z.string() }),
  }),
]);
export type SessionEvent = z.infer<typeof eventSchema>;

export const notificationSchema = z.discriminatedUnion('method', [
  z.object({ method: z.literal('session/event'), params: z.object({ sessionId: z.string() }).and(eventSchema) }),
  z.object({
    method: z.literal('state.updated'),
    params: z.object({ sessionId: z.string(), reason: z.enum(['prompt_completed', 'prompt_failed']) }),
  }),
]);

const questionSchema = z.object({
  question: z.string(),
  header: optionalText,
  multiSelect: z.boolean().optional(),
  options: z.array(z.object({ label: z.string(), value: optionalText, description: optionalText })).default([]),
});

export const requestSchema = z.discriminatedUnion('method', [
  z.object({
    method: z.literal('interaction/requestPermission'),
    params: z.object({ requestId: z.string(), toolName: z.string(), input: inputSchema }),
  }),
  z.object({
    method: z.literal('interaction/requestUserInput'),
    params: z.object({
      requestId: z.string(),
      prompt: optionalText,
      input: inputSchema,
      questions: z.array(questionSchema).min(1).optional(),
      schema: lenient(z.object({ interaction: z.string() })),
    }),
  }),
]);
export type Request = z.infer<typeof requestSchema>;
