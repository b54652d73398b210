// Claude Code has no event for its plan. The results of its to-do tools tell it, piece by piece.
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

/** It lasts as long as the process. After a resume, an earlier step is known again once the model has looked it up. */
export class TaskList {
  private readonly tasks = new RecentCalls<{ content: string; status: string }>();

  /** The whole plan after a call of one of `planTools` that worked, if that has told anything. */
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
    // A step that is added to a finished plan begins another.
    const isFinished = (): boolean => stepsOf([...this.tasks.values()]).every(({ state }) => state === 'done');
    if (all ?? (one && name === 'TaskCreate' && isFinished())) this.tasks.clear();
    return all ?? (one && [one]);
  }
}
