// A head's transcript, with one line for each thing that the pipeline did. The parts' transcripts have the details.
import { stepOf } from '../../core/tasks/heads.ts';
import { endEventOf, outcomeOf } from '../../core/tasks/outcome.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Lane, Move, State } from './state.ts';

const beginnings: Record<Move['to'], string> = {
  begin: 'works on it',
  fix: 'fixes what failed',
  review: 'reviews the work',
  ask_again: 'is asked once more for a verdict',
  land: 'lands the work',
  resume: 'resumes where it was interrupted',
  restart: 'cannot resume its thread, and continues in a new one',
  hand_over: 'takes over',
};

export const notice = (text: string): TranscriptEvent => ({ type: 'notice', text });

export function tellOfStart({ move, attempts }: Lane, { id, provider, job }: TaskRecord): TranscriptEvent {
  const attempt = move.to === 'fix' ? `Attempt ${attempts}: ` : '';
  return notice(`${attempt}${job ? 'seatmux' : provider} ${beginnings[move.to]} (task ${id}).`);
}

export function tellOfEnd({ review, fixing, end }: Lane, part: TaskRecord): TranscriptEvent {
  const { id, status, landed, error } = part;
  if (landed) return notice(`It has landed on ${landed.branch}, as ${landed.commit}.`);
  if (stepOf(part) === 'review' && status === 'succeeded')
    return notice(`The verdict of task ${id}: ${review?.verdict ?? 'unclear'}.`);
  const isIdle = end && status === 'succeeded' && stepOf(part) === 'work' && fixing?.has_changed === false;
  const cause = error ? ` ${error.message.split('\n')[0]}` : isIdle ? ' It changed nothing.' : '';
  return notice(`Task ${id} ended as ${outcomeOf(part)?.replace('_', ' ')}.${cause}`);
}

/** The events for a change in the head itself: it has begun to wait, or has ended. */
export function tellOfHead(before: TaskRecord, head: TaskRecord, { after }: State): TranscriptEvent[] {
  const { waiting } = head;
  if (head.ended_at !== undefined) return [endEventOf(head)];
  if (!waiting || (waiting.on === before.waiting?.on && waiting.until === before.waiting.until)) return [];
  if (waiting.until !== undefined) return [notice(`The task continues at ${new Date(waiting.until).toISOString()}.`)];
  if (waiting.on === 'dependency') return [notice(`The task waits for ${after.map(({ id }) => id).join(', ')}.`)];
  if (waiting.on === 'seat') return [notice('The task waits until its thread is free.')];
  if (waiting.on === 'settings') return [notice('The task waits for the settings file to be fixed.')];
  return [
    notice(
      'The task waits for a client to supply an environment. `seatmux wait`, the control room or its boss supplies one.',
    ),
  ];
}
