import { sumOfRows, type UsageRow } from '../../protocol/seat.ts';
import { counted } from '../../text/counted.ts';
import { dayOf } from '../../text/days.ts';
import { dollars } from '../../text/dollars.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';
import { table } from '../print/table.ts';

interface Flags extends JsonFlag {
  since?: number;
  by: 'provider' | 'project' | 'day';
}

export async function usage(context: Context, { since, by, json }: Flags): ExitCode {
  const grouping = by === 'day' ? 'quarter_hour' : by;
  const found = await connect(context).request('usage_totals', { since: since ?? 0, by: grouping });
  const rows = by === 'day' ? byDay(found) : found.sort(costliestFirst);
  const total = sumOfRows(rows);
  const report = {
    since: since === undefined ? null : new Date(since).toISOString(),
    by,
    rows: rows.map((row) => ({ [by]: row.name, ...jsonOf(row) })),
    total: jsonOf(total),
  };
  const headings = [by.toUpperCase(), 'TASKS', 'TOKENS IN', 'TOKENS OUT', 'COST'];
  const text = table([headings, ...[...rows, { ...total, name: 'total' }].map(cellsOf)]) + noteOn(total);
  print(
    context,
    { json },
    report,
    rows.length > 0 ? text : `No task has run${since === undefined ? '' : ' since then'}.\n`,
  );
}

function costliestFirst(a: UsageRow, b: UsageRow): number {
  return (b.cost_usd ?? 0) - (a.cost_usd ?? 0) || b.input_tokens - a.input_tokens;
}

/** Oldest first. */
function byDay(quarterHours: UsageRow[]): UsageRow[] {
  const days = new Map<string, UsageRow>();
  for (const row of quarterHours.sort((a, b) => Number(a.name) - Number(b.name))) {
    const name = dayOf(new Date(Number(row.name)));
    days.set(name, { ...sumOfRows([days.get(name) ?? [], row].flat()), name });
  }
  return [...days.values()];
}

/**
 * `cost_usd` is null unless every task reported a cost, so that a script cannot mistake a partial sum for the total.
 */
function jsonOf(row: UsageRow): object {
  const { tasks, with_tokens, with_cost, input_tokens, output_tokens, cost_usd = null } = sumOfRows([row]);
  return {
    tasks,
    input_tokens,
    output_tokens,
    cost_usd: with_cost === tasks ? (cost_usd ?? 0) : null,
    known_cost_usd: cost_usd,
    tasks_without_cost: tasks - with_cost,
    tasks_without_tokens: tasks - with_tokens,
  };
}

function cellsOf({
  name = '',
  tasks,
  with_tokens,
  with_cost,
  input_tokens,
  output_tokens,
  cost_usd = 0,
}: UsageRow): string[] {
  const marked = (text: string, known: number): string => (known === 0 ? 'unknown' : known < tasks ? `${text}+` : text);
  const tokens = [input_tokens, output_tokens].map((count) => marked(count.toLocaleString('en'), with_tokens));
  return [name, String(tasks), ...tokens, marked(dollars(cost_usd), with_cost)];
}

function noteOn({ tasks, with_cost }: UsageRow): string {
  if (with_cost === tasks) return '';
  return `${counted(tasks - with_cost, 'task')} reported no cost. A figure with + is at least that much.\n`;
}
