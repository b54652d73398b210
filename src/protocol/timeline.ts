import * as z from 'zod';
import { idSchema } from './arguments.ts';
import type { MeetingMember, MeetingMessage, Round } from './meeting.ts';
import type { MeetingCard } from './room.ts';

export const timelineArguments = z.strictObject({ group_id: idSchema, since_round: z.number().int().min(0) });

/** What was said to the members: a task, a remark, a forward or instructions. */
export type Note = Pick<MeetingMessage, 'message_id' | 'kind' | 'round' | 'seat' | 'by' | 'author'>;

/** A meeting without any of its texts, which are read by their `message_id`. */
export interface Timeline {
  card: MeetingCard;
  review: boolean;
  members: (MeetingMember & { seat_id: string })[];
  rounds: Round[];
  notes: Note[];
}
