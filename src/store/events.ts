// The log behind `seatmux events`. The triggers of format 4 write it. Most of an event's fields come from its task.
import * as z from 'zod';
import { eventTypes } from '../protocol/events.ts';
import { decisionSchema, promptSchema } from '../protocol/prompt.ts';
import type { Database, Statement } from './sqlite.ts';
import { recordSchema } from './tasks.ts';

export interface Place {
  seq: number;
  mark: string;
}

const factsSchema = recordSchema.pick({ waiting: true }).extend({
  review: recordSchema.shape.review.nullable(),
  prompt: promptSchema.pick({ prompt_id: true, source: true }).extend({ summary: z.string() }).optional(),
  closed: decisionSchema.pick({ decision: true, by: true }).optional(),
  round: z.object({ round_id: z.string(), status: z.string(), conversation_id: z.string() }).optional(),
});

const rowSchema = z.object({
  seq: z.number(),
  mark: z.string(),
  at: z.number(),
  /** Null where the event was pruned. */
  type: z.enum(eventTypes).nullable(),
  work_id: z.string().nullable(),
  facts: factsSchema.nullable(),
  task: recordSchema.nullable(),
});
export type EventRow = z.infer<typeof rowSchema>;

export function savePromptOpened(
  taskId: string,
  prompt: NonNullable<z.infer<typeof factsSchema>['prompt']>,
): Statement {
  return ['INSERT INTO open_prompts VALUES (?, ?, ?)', prompt.prompt_id, taskId, JSON.stringify({ prompt })];
}

/** The rows from `seq` on. One query reads both the cursor's row and the later rows, so no prune can run in between. */
export function eventsFrom(database: Database, seq: number, limit: number): Promise<EventRow[]> {
  const row = `json_object('seq', events.seq, 'mark', mark, 'at', at, 'type', type, 'work_id', work_id,
    'facts', json(facts), 'task', json_remove(record, '$.files_changed', '$.baseline'))`;
  const from = 'events LEFT JOIN tasks ON tasks.id = work_id WHERE events.seq >= ? ORDER BY events.seq LIMIT ?';
  return database.records(rowSchema, `(SELECT ${row} AS record FROM ${from})`, seq, limit);
}

export async function lastPlace(database: Database): Promise<Place> {
  return (await database.one<Place>('SELECT seq, mark FROM events ORDER BY seq DESC LIMIT 1'))!;
}

/**
 * Removes every event up to the last event of `goingWork`, so that the log has no gaps. That last event stays as an
 * empty row, so a cursor that points to it is still valid.
 */
export function pruneEvents(goingWork: string): Statement[] {
  return [
    [
      `UPDATE events SET type = NULL, work_id = NULL, facts = NULL
       WHERE seq = (SELECT max(seq) FROM events WHERE work_id IN ${goingWork})`,
    ],
    ['DELETE FROM events WHERE seq < (SELECT max(seq) FROM events WHERE type IS NULL)'],
  ];
}
