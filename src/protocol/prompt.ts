import * as z from 'zod';

/** Free text is always a valid answer, so a question may have no options. */
export const questionSchema = z.object({
  question: z.string(),
  header: z.string().optional(),
  options: z.array(z.object({ label: z.string(), description: z.string().optional() })),
  multi_select: z.boolean().optional(),
});
export type Question = z.infer<typeof questionSchema>;

/** Whether a command would start inside or outside the sandbox, for a CLI that has one. */
export type Placement = 'inside' | 'outside' | 'unknown';

/** A command that begins with this line asks to run outside the sandbox. It is a comment, so any shell accepts it. */
export const leavingLine = '# outside the sandbox';

export function leavesSandbox(command: string): boolean {
  return command.trimStart().toLowerCase().startsWith(leavingLine);
}

/** What a permission would let a seat do. The rules and the prompt dialog both use this form. */
export type Action =
  /**
   * `cwd` is the folder where the command starts, if that is not the task's folder. `isConfined` means that the
   * command, once allowed, is certain to run in a sandbox that enforces the task's tier and access, and that the
   * command cannot leave.
   */
  | { type: 'command'; command: string; cwd?: string; sandbox?: Placement; isConfined?: boolean }
  /** `paths` names every file that is written, moved or deleted. `diff` has unified-diff lines. */
  | { type: 'edit'; paths: string[]; diff?: string }
  | { type: 'read'; paths: string[] }
  /** A command in the sandbox opens a connection. */
  | { type: 'connect'; host: string; port?: number }
  /** `spending` is set when the supervisor asks whether work may start although `daily_cost_usd` is reached. */
  | { type: 'other'; spending?: DailySpending };

export interface DailySpending {
  limit_usd: number;
  spent_usd: number;
  /** Today's tasks that are not in `spent_usd`, because they reported no cost. */
  tasks_without_cost: number;
}

/** What a seat asks, with secrets not masked. */
export type Ask =
  | { kind: 'permission'; tool_name: string; input: unknown; action: Action }
  | { kind: 'question'; questions: Question[] };

export const answersSchema = z.record(z.string(), z.union([z.string(), z.array(z.string())]));

/** `answers` is keyed by each question's text. A question can be denied too. */
export type Answer =
  | { decision: 'allow' }
  | { decision: 'deny'; reason?: string }
  | { decision: 'answer'; answers: Record<string, string[]> };

/** `supervisor` means that a rule such as the `auto` tier decided, or that the task ended before anyone answered. */
export const deciderSchema = z.enum(['user', 'boss', 'script', 'supervisor']);
export type Decider = z.infer<typeof deciderSchema>;

/** Only the person can answer a prompt whose source is not `seat`. */
export const promptSourceSchema = z.enum(['seat', 'check', 'widen', 'gate', 'budget']);
export type PromptSource = z.infer<typeof promptSourceSchema>;
/** The source of the prompt that asks whether a thread that the person cancelled may start again. */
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
    /** For a denial, the reason that the seat was given. For an automatic approval, the setting that allowed it. */
    reason: z.string().optional(),
    /** For an automatic answer, the rule that decided it. */
    rule: z.string().optional(),
    answers: answersSchema.optional(),
    decided_at: z.string(),
  });
export type Decision = z.infer<typeof decisionSchema>;

/** An open prompt, for the dialog and `seatmux prompts`. Secrets in `ask` are masked for everyone but the person. */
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
  /** The project folder for which the person can permanently allow this command or network host. */
  always_in?: string;
  /** Allow rules to offer to the person. With these rules, the command would run without a prompt. */
  patterns?: string[];
}
