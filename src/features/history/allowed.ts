import * as z from 'zod';
import type { Allowed } from '../../protocol/alert.ts';
import type { Decision } from '../../protocol/prompt.ts';
import { allowedByBosses } from '../../store/decisions.ts';
import type { Database } from '../../store/sqlite.ts';
import { abridged } from '../../text/bytes.ts';

const commandInput = z.object({ command: z.string() });

export async function allowedSince(database: Database, since: string): Promise<Allowed[]> {
  return (await allowedByBosses(database, since)).map(({ taskId, decision }) => ({
    invocation_id: taskId,
    summary: abridged(summaryOf(decision), 300),
    decided_at: decision.decided_at,
  }));
}

function summaryOf({ tool_name = '', tool_input = '' }: Decision): string {
  try {
    return commandInput.parse(JSON.parse(tool_input)).command;
  } catch {
    return `${tool_name} ${tool_input}`;
  }
}
