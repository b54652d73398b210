import * as z from 'zod';
import type { PlanStep } from '../../protocol/transcript.ts';

const states = new Map<string, PlanStep['state']>([
  ['completed', 'done'],
  ['in_progress', 'current'],
  ['inProgress', 'current'],
]);

/** Omits cancelled and deleted steps. A step with an unknown status is shown as pending. */
export function stepsOf(todos: { content: string; status: string }[]): PlanStep[] {
  return todos
    .filter(({ status }) => status !== 'cancelled' && status !== 'deleted')
    .map(({ content, status }) => ({ text: content, state: states.get(status) ?? 'pending' }));
}

/** The form that ACP's plan and the to-do tools of most CLIs share. */
export const todosSchema = z.array(z.object({ content: z.string(), status: z.string() })).transform(stepsOf);
