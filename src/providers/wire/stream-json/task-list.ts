// Claude Code has no event for its plan, so the plan is pieced together from the results of its to-do tools.
import * as z from 'zod';
import type { PlanStep } from '../../../protocol/transcript.ts';
import { stepsOf, todosSchema } from '../plan.ts';
import { RecentCalls } from '../recent-calls.ts';
import type { ToolInput } from './messages.ts';

const taskSchema = z.object({ id: z.string(), subject: z.string(), status: z.string().default('pending') });
const oneSchema = z.object({ task: taskSchema });
const listSchema = z.object({ tasks: z.array(taskSchema) });
const changeSchema = z.object({ taskId: z.string(), subject: z.string().optional(), status: z.string().optional() });
const updatedSchema = z.object({ success: z.literal(true) });

export const planTools = new Set(['TodoWrite', 'TaskCreate', 'TaskGet', 'TaskList', 'TaskUpdate']);

/** Lasts as long as the process. After a resume, an earlier step reappears once the model has looked it up. */
export class TaskList {
  private readonly tasks = new RecentCalls<{ content: string; status: string }>();

  /** The whole plan after a successful call of one of `planTools`. Undefined if the call revealed nothing. */
  after(name: string, input: ToolInput, result: unknown): PlanStep[] | undefined {
    if (name === 'TodoWrite') return todosSchema.safeParse(input.todos).data;
    const told = name === 'TaskUpdate' ? this.updated(input, result) : this.listed(name, result);
    for (const { id, subject, status } of told ?? []) this.tasks.set(id, { content: subject, status });
    return told && stepsOf([...this.tasks.values()]);
  }

  private updated(input: ToolInput, result: unknown): z.infer<typeof taskSchema>[] | undefined {
    const change = updatedSchema.safeParse(result).success ? changeSchema.safeParse(input).data : undefined;
    const known = change && this.tasks.get(change.taskId);
    if (!known) return undefined;
    return [{ id: change.taskId, subject: change.subject ?? known.content, status: change.status ?? known.status }];
  }

  private listed(name: string, result: unknown): z.infer<typeof taskSchema>[] | undefined {
    const all = listSchema.safeParse(result).data?.tasks;
    const one = oneSchema.safeParse(result).data?.task;
    // Adding a step to a finished plan starts a new plan.
    const isFinished = (): boolean => stepsOf([...this.tasks.values()]).every(({ state }) => state === 'done');
    if (all ?? (one && name === 'TaskCreate' && isFinished())) this.tasks.clear();
    return all ?? (one && [one]);
  }
}
