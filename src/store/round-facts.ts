// What the Meetings view needs of the stored rounds, beside their records.
import * as z from 'zod';
import { agendaSchema, type Agenda, type Cost } from '../protocol/timeline.ts';
import { roundRecord } from './meetings.ts';
import type { Database } from './sqlite.ts';

/** The agenda is stored inside the round's record. Its fields are optional, as rounds before format 5 have none. */
export const plannedRound = roundRecord.extend(agendaSchema.shape);
export type PlannedRound = z.infer<typeof plannedRound>;

/** By round id, from the round `first` on. */
export async function agendasOf(database: Database, meetingId: string, first: number): Promise<Map<string, Agenda>> {
  const rows = 'rounds WHERE meeting_id = ? AND number >= ?';
  const found = await database.records(agendaSchema.extend({ id: z.string() }), rows, meetingId, first);
  return new Map(found.map(({ id, ...agenda }) => [id, agenda]));
}

/** By round id. A turn that never started cost nothing, and is left out. */
export async function costsOf(database: Database, meetingId: string): Promise<Map<string, Cost>> {
  const rows = await database.all<{ id: string; usd: number | null; unknown: number }>(
    `SELECT record ->> '$.owner.part_of' AS id, sum(record ->> '$.usage.cost_usd') AS usd,
       sum(record ->> '$.usage.cost_usd' IS NULL OR record ->> 'ended_at' IS NULL) AS unknown
     FROM tasks WHERE meeting_id = ? AND record ->> 'started_at' IS NOT NULL GROUP BY 1`,
    meetingId,
  );
  return new Map(rows.map(({ id, usd, unknown }) => [id, { usd: usd ?? undefined, is_partial: unknown > 0 }]));
}
