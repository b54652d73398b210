// The lines that `seatmux events` prints. As with the MCP tools, later releases only add types and fields.
import type { Decision, Prompt } from './prompt.ts';
import type { Invocation } from './task.ts';

export const eventTypes = [
  'task_accepted',
  'task_started',
  'task_waiting',
  'task_ended',
  'prompt_opened',
  'prompt_closed',
  'round_ended',
] as const;

/** A special cursor that skips all past events. */
export const fromNow = 'now';

type OfTask = 'invocation_id' | 'conversation_id' | 'provider' | 'cwd' | 'machine' | 'waiting';
type OfEnd = 'outcome' | 'error' | 'usage' | 'landed' | 'cancelled_by';

export interface HistoryEvent
  extends
    Partial<Pick<Invocation, OfTask | OfEnd>>,
    Partial<Pick<Prompt, 'prompt_id' | 'source'>>,
    Partial<Pick<Decision, 'decision' | 'by'>> {
  cursor: string;
  at: string;
  type: (typeof eventTypes)[number];
  /** `task` if a seat runs the task. Otherwise the task's job: `pipeline` or `landing`. */
  kind?: string;
  /** The pipeline, round or landing that the task belongs to. `step` says which part the task is. */
  part_of?: string;
  step?: string;
  title?: string;
  status?: string;
  /** What a prompt is about, in one line. */
  summary?: string;
  round_id?: string;
  group_id?: string;
}

export interface EventPage {
  events: HistoryEvent[];
  /** Where the next page begins. */
  cursor: string;
}
