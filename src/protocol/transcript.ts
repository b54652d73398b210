import * as z from 'zod';
import { decisionSchema, deciderSchema } from './prompt.ts';
import { authorSchema, outcomeSchema, statusSchema, taskErrorSchema } from './task.ts';

const toolKindSchema = z.enum(['read', 'search', 'edit', 'command', 'other']);
export type ToolKind = z.infer<typeof toolKindSchema>;

const planStepSchema = z.object({ text: z.string(), state: z.enum(['done', 'current', 'pending']) });
export type PlanStep = z.infer<typeof planStepSchema>;

/** The tokens in the model's context, and how many fit, if the CLI says. */
const contextUseSchema = z.object({ used: z.number(), size: z.number().optional() });
export type ContextUse = z.infer<typeof contextUseSchema>;

/** What a pane shows and history keeps. Every string in it is untrusted. */
export const transcriptEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('brief'), text: z.string() }),
  z.object({ type: z.literal('steer'), by: authorSchema, text: z.string() }),
  // `text`, `thinking` and `terminal` are chunks of a stream: adjacent events of the same type are joined.
  z.object({ type: z.literal('text'), text: z.string() }),
  z.object({ type: z.literal('thinking'), text: z.string() }),
  // What the seat's processes wrote to their PTY, including escape sequences.
  z.object({ type: z.literal('terminal'), text: z.string() }),
  // `summary` is one line, such as the command or the path.
  z.object({
    type: z.literal('tool_started'),
    id: z.string(),
    name: z.string(),
    kind: toolKindSchema.optional(),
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
  // A later `plan` or `context` replaces the earlier one. Neither interrupts a stream.
  z.object({ type: z.literal('plan'), steps: z.array(planStepSchema) }),
  contextUseSchema.extend({ type: z.literal('context') }),
  // A message from the supervisor, such as that the CLI is retrying or that part of the transcript was dropped.
  z.object({ type: z.literal('notice'), text: z.string() }),
  z.object({
    type: z.literal('ended'),
    status: statusSchema,
    outcome: outcomeSchema.optional(),
    error: taskErrorSchema.optional(),
  }),
]);
export type TranscriptEvent = z.infer<typeof transcriptEventSchema>;

const kindsByName: [ToolKind, RegExp][] = [
  ['command', /^(bash|powershell|shell|monitor|execute|run|run_terminal_(cmd|command)|check|setup|git)$/i],
  ['edit', /^(write|(multi|notebook)?edit|apply_patch|search_replace|delete|move)$/i],
  ['read', /^(read|read_file|view_image)$/i],
  ['search', /^(grep|glob|find|ls|list_dir|search|web_?search)$/i],
];

/**
 * Guesses a missing kind from the tool's name. Calls stored by earlier releases have no kind, and some CLIs give none.
 */
export function kindOfCall({ kind, name, diff }: { kind?: ToolKind; name: string; diff?: string }): ToolKind {
  return kind ?? (diff ? 'edit' : (kindsByName.find(([, names]) => names.test(name))?.[0] ?? 'other'));
}

/**
 * Whether two readings differ on screen. They are shown in whole percents, or in thousands of tokens if `size` is
 * unknown.
 */
export function differsVisibly(one: ContextUse | undefined, other: ContextUse | undefined): boolean {
  const shown = ({ used, size }: ContextUse): number => Math.round(size ? (100 * used) / size : used / 1000);
  return one && other ? one.size !== other.size || shown(one) !== shown(other) : one !== other;
}
