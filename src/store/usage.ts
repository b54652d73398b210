import type { UsageRow } from '../protocol/seat.ts';
import type { Database } from './sqlite.ts';

const field = (path: string): string => `json_extract(tasks.record, '$.${path}')`;

const mostRows = 100;

const groupings = {
  providers: { key: field('provider'), name: field('provider') },
  workspaces: { key: 'workspace_id', name: 'workspace_id' },
  seats: {
    key: 'seat_id',
    name: `${field('provider')} || ' · ' || coalesce((SELECT name FROM seats WHERE id = seat_id),
      iif(meeting_id IS NULL, '', ${field('owner.step')} || ' · ') || ${field('title')})`,
  },
};

/** The usage of tasks that ran and ended since `since`, costliest first. A workspace is named by its id. */
export async function usageBy(database: Database, by: keyof typeof groupings, since: number): Promise<UsageRow[]> {
  const { key, name } = groupings[by];
  // Beside max(), SQLite takes the name from the group's latest task.
  const rows = await database.all<Required<UsageRow> & { latest?: number }>(
    `SELECT ${name} AS name, max(seq) AS latest, count(*) AS tasks,
       count(${field('usage')}) AS with_tokens, count(${field('usage.cost_usd')}) AS with_cost,
       total(${field('usage.input_tokens')}) AS input_tokens, total(${field('usage.output_tokens')}) AS output_tokens,
       total(${field('usage.cost_usd')}) AS cost_usd
     FROM tasks WHERE ended_at >= ? AND ${field('started_at')} IS NOT NULL AND ${field('job')} IS NULL
     GROUP BY ${key} ORDER BY cost_usd DESC, input_tokens DESC, latest DESC LIMIT ?`,
    since,
    mostRows,
  );
  return rows.map((row) => ({ ...row, latest: undefined, cost_usd: row.with_cost > 0 ? row.cost_usd : undefined }));
}
