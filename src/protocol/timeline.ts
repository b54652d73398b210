import * as z from 'zod';
import { idSchema } from './arguments.ts';
import type { MeetingMember, MeetingMessage, Round, SeatRun } from './meeting.ts';
import type { MeetingCard } from './room.ts';

export const timelineArguments = z.strictObject({ group_id: idSchema, since_round: z.number().int().min(0) });

/** A text that was sent to the members: a task, a remark, a forwarded message or instructions. */
export type Note = Pick<MeetingMessage, 'message_id' | 'kind' | 'round' | 'seat' | 'by' | 'author'>;

/** The cost of a set of turns. `usd` is absent if none of them reported a cost. */
export interface Cost {
  usd?: number;
  /** Some turn is still running, or reported no cost. */
  is_partial: boolean;
}

/** A member's turn. Its time and cost, if known, are set once it has ended. */
export interface Turn extends SeatRun {
  /** The start of its answer, as one line without Markdown. */
  gist?: string;
  elapsed_ms?: number;
  cost_usd?: number;
}

/** Where a round is in the series of rounds that the person asked for. */
export const agendaSchema = z.object({
  /** How many more rounds will start automatically. */
  rounds_left: z.number().optional(),
  /** Why the remaining rounds did not start, although this round finished. */
  stopped: z.string().optional(),
  is_summary: z.boolean().optional(),
});
export type Agenda = z.infer<typeof agendaSchema>;

/** Its `entries` are the answers that are on the record. */
export interface TimelineRound extends Round, Agenda {
  seats: Turn[];
  /** Absent until a turn has started. Includes the attempts that a retry replaced. */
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
