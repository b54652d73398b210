import * as z from 'zod';

/** Free text is always a valid answer, so a question may have no options. */
export const questionSchema = z.object({
  question: z.string(),
  header: z.string().optional(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  multi_select: z.boolean().optional(),
});
export type Question = z.infer<typeof questionSchema>;

/** Where a command would start, for a CLI that has a sandbox. */
export type Placement = 'inside' | 'outside' | 'unknown';

/** With this as its first line, a command asks to run outside the sandbox. It is a comment, so any shell takes it. */
export const leavingLine = '# outside the sandbox';

export function leavesSandbox(command: string): boolean {
  return command.trimStart().toLowerCase().startsWith(leavingLine);
}

/** What a permission would let a seat do, in the terms that the rules and the dialog share. */
export type Action =
  /**
   * `cwd` is where it really starts, if that is not the task's folder. `isConfined` means that, once allowed, it is
   * certain to run in a sandbox that keeps to the task's tier and access, and cannot leave that by itself.
   */
  | { type: 'command'; command: string; cwd?: string; sandbox?: Placement; isConfined?: boolean }
  /** `paths` names every file that is written, moved or deleted. `diff` has unified-diff lines. */
  | { type: 'edit'; paths: string[]; diff?: string }
  | { type: 'read'; paths: string[] }
  /** A command in the sandbox opens a connection. */
  | { type: 'connect'; host: string; port?: number }
  /** `spending` is set where the supervisor asks whether work may start past `daily_cost_usd`. */
  | { type: 'other'; spending?: DailySpending };

export interface DailySpending {
  limit_usd: number;
  spent_usd: number;
  /** Today's tasks that are not in `spent_usd`, because they reported no cost. */
  tasks_without_cost: number;
}

/** What a seat asks, unmasked. */
export type Ask =
  | { kind: 'permission'; tool_name: string; input: unknown; action: Action }
  | { kind: 'question'; questions: Question[] };

export const answersSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

/** `answers` is keyed by each question's text. A question can be denied too. */
export type Answer =
  | { decision: 'allow' }
  | { decision: 'deny'; reason?: string }
  | { decision: 'answer'; answers: Record<string, string[]> };

/** `supervisor` stands for a rule, such as the `auto` tier, or for a task that ended first. */
export const deciderSchema = z.enum(['user', 'boss', 'script', 'supervisor']);
export type Decider = z.infer<typeof deciderSchema>;

/** Only the person answers a prompt that is not a seat's own. */
export const promptSourceSchema = z.enum(['seat', 'check', 'widen', 'gate', 'budget']);
export type PromptSource = z.infer<typeof promptSourceSchema>;
/** The source of the prompt that asks whether a thread that the person cancelled may go on. */
export const restartSource = 'gate';

/** A prompt as a boss sees it, with secrets masked. */
export const promptSchema = z.object({
  prompt_id: z.string(),
  kind: z.enum(['permission', 'question']),
  tool_name: z.string().optional(),
  tool_input: z.string().optional(),
  tool_input_truncated: z.boolean().optional(),
  questions: z.array(questionSchema).optional(),
  created_at: z.string(),
  content_source: z.literal('subagent_data'),
  source: promptSourceSchema,
  answerable: z.boolean(),
});
export type Prompt = z.infer<typeof promptSchema>;

/** How a prompt was closed, as history keeps it. */
export const decisionSchema = promptSchema
  .pick({ prompt_id: true, kind: true, tool_name: true, tool_input: true, questions: true })
  .extend({
    decision: z.enum(['allow', 'deny', 'answer', 'withdrawn']),
    by: deciderSchema,
    /** With a denial, what the seat was told. With the supervisor's own yes, the setting that gave it. */
    reason: z.string().optional(),
    /** With the supervisor's own answer, the rule that gave it. */
    rule: z.string().optional(),
    answers: answersSchema.optional(),
    decided_at: z.string(),
  });
export type Decision = z.infer<typeof decisionSchema>;

/** An open prompt for the dialog and `seatmux prompts`. Only the person is given `ask` unmasked. */
export interface OpenPrompt {
  prompt_id: string;
  invocation_id: string;
  provider: string;
  role?: string;
  cwd: string;
  machine?: string;
  created_at: string;
  source: PromptSource;
  ask: Ask;
  /** The folder in which the person can allow this command, or this host, for good. */
  always_in?: string;
  /** The allow rules that the person is offered. With them, this command would pass unasked. */
  patterns?: string[];
}
