import { sumOfRows, type UsageGrouping, type UsageRow } from '../protocol/seat.ts';
import type { Database } from './sqlite.ts';

const field = (path: string): string => `json_extract(tasks.record, '$.${path}')`;

const mostRows = 100;
const quarterHourMs = 900_000;

const sums = `count(*) AS tasks, count(${field('usage')}) AS with_tokens, count(${field('usage.cost_usd')}) AS with_cost,
  total(${field('usage.input_tokens')}) AS input_tokens, total(${field('usage.output_tokens')}) AS output_tokens,
  total(${field('usage.cost_usd')}) AS cost_usd`;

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
  // With max() in the query, SQLite takes the bare name column from the group's latest task.
  const rows = await database.all<Required<UsageRow> & { latest?: number }>(
    `SELECT ${name} AS name, max(seq) AS latest, ${sums}
     FROM tasks WHERE ended_at >= ? AND ${field('started_at')} IS NOT NULL AND ${field('job')} IS NULL
     GROUP BY ${key} ORDER BY cost_usd DESC, input_tokens DESC, latest DESC LIMIT ?`,
    since,
    mostRows,
  );
  return rows.map((row) => ({ ...row, latest: undefined, cost_usd: row.with_cost > 0 ? row.cost_usd : undefined }));
}

const totalKeys: Record<UsageGrouping, string> = {
  provider: field('provider'),
  project: `coalesce(${field('machine')} || ':', '')
    || coalesce(${field('checkout.repository')}, ${field('origin.repository')}, ${field('cwd')})`,
  quarter_hour: `CAST(coalesce(ended_at, ?2) / ${quarterHourMs} AS INTEGER) * ${quarterHourMs}`,
};

// Omits jobs, whose usage is that of their parts. Also omits tasks that never had a turn, which must not count as an
// unknown cost.
const hadTurn = `${field('job')} IS NULL AND ${field('stage')} NOT IN ('admit', 'prepare') AND ${field('result_from')} IS NULL`;

/**
 * The sum over the tasks that have ended since `since` or still run. A task counts once it has reported usage, or has
 * ended a turn with none. So `with_cost` is below `tasks` only if something was used at an unknown cost.
 */
export async function usageInAll(database: Database, since: number): Promise<UsageRow> {
  const hasUsed = `${field('usage.input_tokens')} + ${field('usage.output_tokens')} > 0 OR ${field('usage.cost_usd')} IS NOT NULL`;
  const wasTurnedAway = `${field('output_bytes')} IS NULL AND (${field('status')} = 'blocked' OR ${field('error.code')} IS 'launch_error')`;
  const rows = await database.all<Required<UsageRow>>(
    `SELECT ${sums} FROM tasks WHERE (ended_at >= ? OR ended_at IS NULL) AND ${hadTurn}
       AND (${hasUsed} OR (ended_at IS NOT NULL AND NOT (${wasTurnedAway})))`,
    since,
  );
  return sumOfRows(rows);
}

/** The total usage of tasks that have ended since `since` or still run. A running task is counted at the time `now`. */
export async function usageTotals(
  database: Database,
  by: UsageGrouping,
  since: number,
  now: number,
): Promise<UsageRow[]> {
  const rows = await database.all<Required<UsageRow>>(
    `SELECT CAST(${totalKeys[by]} AS TEXT) AS name, ${sums} FROM tasks
     WHERE (ended_at >= ?1 OR (ended_at IS NULL AND ?2 >= ?1)) AND ${hadTurn}
     GROUP BY 1`,
    since,
    now,
  );
  return rows.map((row) => ({ ...row, cost_usd: row.with_cost > 0 ? row.cost_usd : undefined }));
}
