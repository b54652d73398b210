import * as z from 'zod';
import { decisionSchema, deciderSchema } from './prompt.ts';
import { authorSchema, outcomeSchema, statusSchema, taskErrorSchema } from './task.ts';

/** What a pane shows and history keeps. Every string in it is untrusted. */
export const transcriptEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('brief'), text: z.string() }),
  z.object({ type: z.literal('steer'), by: authorSchema, text: z.string() }),
  // `text`, `thinking` and `terminal` are pieces of a stream: neighbours of one type join up.
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('thinking'), text: z.string() }),
  // What the seat's processes wrote to their PTY, escape sequences and all.
  z.object({ type: z.literal('terminal'), text: z.string() }),
  // `summary` is one line, such as the command or the path.
  z.object({
    type: z.literal('tool_started'),
    id: z.string(),
    name: z.string(),
    summary: z.string(),
    diff: z.string().optional(),
  }),
  z.object({
    type: z.literal('tool_finished'),
    id: z.string(),
    ok: z.boolean(),
    output: z.string(),
    exit_code: z.number().optional(),
  }),
  z.object({
    type: z.literal('decision'),
    summary: z.string(),
    decision: decisionSchema.shape.decision,
    by: deciderSchema,
    reason: z.string().optional(),
    rule: z.string().optional(),
  }),
  // The supervisor's own word: the CLI is retrying, or part of the transcript was dropped.
  z.object({ type: z.literal('notice'), text: z.string() }),
  z.object({
    type: z.literal('ended'),
    status: statusSchema,
    outcome: outcomeSchema.optional(),
    error: taskErrorSchema.optional(),
  }),
]);
export type TranscriptEvent = z.infer<typeof transcriptEventSchema>;
