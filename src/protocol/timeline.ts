import * as z from 'zod';
import { idSchema } from './arguments.ts';
import type { MeetingMember, MeetingMessage, Round, SeatRun } from './meeting.ts';
import type { MeetingCard } from './room.ts';

export const timelineArguments = z.strictObject({ group_id: idSchema, since_round: z.number().int().min(0) });

/** What was said to the members: a task, a remark, a forward or instructions. */
export type Note = Pick<MeetingMessage, 'message_id' | 'kind' | 'round' | 'seat' | 'by' | 'author'>;

/** What some turns cost. `usd` is absent if none of them reported a cost. */
export interface Cost {
  usd?: number;
  /** Some turn is still running, or reported no cost. */
  is_partial: boolean;
}

/** A member's turn. Its time and cost are there once it has ended, if they are known. */
export interface Turn extends SeatRun {
  /** The start of its answer, as one line without Markdown. */
  gist?: string;
  elapsed_ms?: number;
  cost_usd?: number;
}

/** A round's place in what the person asked for. */
export const agendaSchema = z.object({
  /** How many rounds are to follow it by themselves. */
  rounds_left: z.number().optional(),
  /** Why those did not start, although it finished. */
  stopped: z.string().optional(),
  is_summary: z.boolean().optional(),
});
export type Agenda = z.infer<typeof agendaSchema>;

/** Its `entries` are the answers that are on the record. */
export interface TimelineRound extends Round, Agenda {
  seats: Turn[];
  /** Absent until a turn has started. It counts the tries that a retry replaced. */
  cost?: Cost;
}

/** A meeting without its texts, which are read by their `message_id`. */
export interface Timeline {
  card: MeetingCard;
  review: boolean;
  members: (MeetingMember & { seat_id: string })[];
  cost?: Cost;
  rounds: TimelineRound[];
  notes: Note[];
}
