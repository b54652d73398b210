// What the person sees when they look through history.
import * as z from 'zod';
import type { Minutes } from './meeting.ts';
import type { Decision } from './prompt.ts';
import type { MeetingCard, TaskCard } from './room.ts';
import type { Invocation, Usage } from './task.ts';
import type { TranscriptEvent } from './transcript.ts';

export const queryLimits = { characters: 500, terms: 16 } as const;

export const historyBounds = z.strictObject({ days: z.number().int().min(0), keep: z.number().int().min(0) });
export type HistoryBounds = z.infer<typeof historyBounds>;

export interface PrunedHistory {
  /** How many tasks were removed. A meeting's turns are removed with the meeting, and are not counted here. */
  tasks: number;
  meetings: number;
  /** How many items are old enough to remove, but were kept because they are still in use. */
  in_use: number;
  freed_bytes?: number;
  warning?: string;
}

export interface TaskDetails {
  invocation: Invocation;
  title: string;
  part_of?: TaskCard['part_of'];
  prompt: string;
  decisions: Decision[];
  transcript: TranscriptEvent[];
}

/** One masked line around a match. */
export interface Snippet {
  in: 'title' | 'brief' | 'answer' | 'tools' | 'entry' | 'private';
  text: string;
  /** The positions of the query's words in `text`, in order. */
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
