// The requests by which the person looks through history.
import * as z from 'zod';
import { idSchema, listArguments } from './arguments.ts';
import type { Minutes } from './meeting.ts';
import type { Decision } from './prompt.ts';
import type { MeetingCard, TaskCard } from './room.ts';
import type { Invocation, Usage } from './task.ts';
import type { TranscriptEvent } from './transcript.ts';

export const queryLimits = { characters: 500, terms: 16 } as const;

export const historyBounds = z.strictObject({ days: z.number().int().min(0), keep: z.number().int().min(0) });
export type HistoryBounds = z.infer<typeof historyBounds>;

export interface PrunedHistory {
  /** How many went. A meeting's turns go with it, uncounted. */
  tasks: number;
  meetings: number;
  /** How many are past the bounds, and stay. */
  in_use: number;
  freed_bytes?: number;
  warning?: string;
}

export const historyRequests = {
  cards: listArguments.pick({ limit: true }),
  /** The latest task on the seat of this one. */
  seat_card: z.strictObject({ invocation_id: idSchema }),
  meeting_cards: listArguments.pick({ limit: true }),
  /** A task or a meeting. `masked` is for an export. */
  show: z.strictObject({ id: idSchema, include_private: z.boolean().optional(), masked: z.boolean().optional() }),
  /** Tasks and meetings, newest first: those that hold the query, or all of them when it is blank. */
  search: z.strictObject({
    query: z.string(),
    /** The `next` of the page before. */
    before: z.number().int().positive().optional(),
    limit: z.number().int().min(1).max(1000),
  }),
  /** As `show`, with no transcript and only the start of a long text. */
  preview: z.strictObject({ id: idSchema }),
};

export interface TaskDetails {
  invocation: Invocation;
  title: string;
  prompt: string;
  decisions: Decision[];
  transcript: TranscriptEvent[];
}

/** One masked line around a match. */
export interface Snippet {
  in: 'title' | 'brief' | 'answer' | 'tools' | 'entry' | 'private';
  text: string;
  /** Where the query's words stand in `text`, in order. */
  marks: [start: number, end: number][];
}

export type Hit = (TaskCard | MeetingCard) & { snippet?: Snippet };

export interface SearchReply {
  hits: Hit[];
  /** Absent on the last page. */
  next?: number;
}

/** A meeting's usage and decisions are those of all its turns. */
export type Preview = { decisions: Extract<TranscriptEvent, { type: 'decision' }>[]; usage?: Usage } & (
  { invocation: Invocation; prompt: string; prompt_truncated: boolean } | { minutes: Minutes }
);

export interface HistoryResults {
  cards: TaskCard[];
  seat_card: TaskCard;
  meeting_cards: MeetingCard[];
  show: TaskDetails | Minutes;
  search: SearchReply;
  preview: Preview;
}
