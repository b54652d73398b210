import * as z from 'zod';
import { transcriptEventSchema, type TranscriptEvent } from '../protocol/transcript.ts';
import type { Database, Statement } from './sqlite.ts';

/** Events written together. Stream pieces are joined, so `events` may be shorter than the seq range. */
export interface Batch {
  firstSeq: number;
  nextSeq: number;
  events: TranscriptEvent[];
}

const eventsSchema = z.array(transcriptEventSchema);

export function saveBatch(taskId: string, { firstSeq, nextSeq, events }: Batch): Statement {
  const sql = 'INSERT INTO transcripts (task_id, first_seq, next_seq, events) VALUES (?, ?, ?, ?)';
  return [sql, taskId, firstSeq, nextSeq, JSON.stringify(events)];
}

export function dropBatch(taskId: string, firstSeq: number): Statement {
  return ['DELETE FROM transcripts WHERE task_id = ? AND first_seq = ?', taskId, firstSeq];
}

/** The last batches of a task that hold about `maxBytes`, oldest first. */
export async function lastBatches(database: Database, taskId: string, maxBytes: number): Promise<Batch[]> {
  const rows = await database.all<{ first_seq: number; next_seq: number; events: string }>(
    `SELECT first_seq, next_seq, events FROM transcripts WHERE task_id = ?1 AND first_seq IN (
       SELECT first_seq FROM (
         SELECT first_seq, sum(octet_length(events)) OVER (ORDER BY first_seq DESC) - octet_length(events) AS after
         FROM transcripts WHERE task_id = ?1
       ) WHERE after < ?2
     ) ORDER BY first_seq`,
    taskId,
    maxBytes,
  );
  return rows.map((row) => ({
    firstSeq: row.first_seq,
    nextSeq: row.next_seq,
    events: database.parse(eventsSchema, row.events),
  }));
}

/** A task's events, or those of all the tasks of a meeting or a pipeline. SQLite filters them, so no long transcript is parsed. */
export async function eventsOfType<Type extends TranscriptEvent['type']>(
  database: Database,
  id: string,
  type: Type,
): Promise<Extract<TranscriptEvent, { type: Type }>[]> {
  const rows = await database.all<{ event: string }>(
    `SELECT json_remove(event.value, '$.diff') AS event
     FROM tasks JOIN transcripts ON task_id = tasks.id, json_each(events) AS event
     WHERE (tasks.id = ?1 OR flow_id = ?1) AND instr(events, ?2) AND event.value ->> 'type' = ?2
     ORDER BY seq, first_seq, event.key`,
    id,
    type,
  );
  return rows
    .map((row) => database.parse(transcriptEventSchema, row.event))
    .filter((event): event is Extract<TranscriptEvent, { type: Type }> => event.type === type);
}
