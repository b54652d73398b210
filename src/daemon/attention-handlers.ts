import * as z from 'zod';
import type { Alert, AttentionResults } from '../protocol/attention-requests.ts';
import type { Decision } from '../protocol/prompt.ts';
import { allowedByBosses } from '../store/allowed.ts';
import type { Supervisor } from './supervisor.ts';
import { abridged } from '../text/bytes.ts';
import type { Handlers } from './peer.ts';

/** Long enough for every open room to reconnect after a crash. */
const earlyAlertsMs = 30_000;
const commandInput = z.object({ command: z.string() });

export function attentionHandlers({ alerts, database }: Supervisor): Pick<Handlers, keyof AttentionResults> {
  // Only a control room watches alerts.
  const rooms = new Set<(alert: Alert) => void>();
  alerts.on('alert', (alert) => rooms.forEach((tell) => tell(alert)));
  let early = alerts.takeEarly();
  setTimeout(() => (early = []), earlyAlertsMs).unref();
  return {
    rooms: () => ({ open: rooms.size }),
    watch_alerts(_, peer) {
      const tell = (alert: Alert): void => void peer.notify('alert', alert);
      rooms.add(tell);
      early.forEach(tell);
      peer.setFeed('alerts', () => rooms.delete(tell));
      return null;
    },
    allowed_since: async ({ since }) =>
      (await allowedByBosses(database, since)).map((decision) => ({
        invocation_id: decision.taskId,
        summary: abridged(summaryOf(decision), 300),
        decided_at: decision.decided_at,
      })),
  };
}

function summaryOf({ tool_name = '', tool_input = '' }: Decision): string {
  try {
    return commandInput.parse(JSON.parse(tool_input)).command;
  } catch {
    return `${tool_name} ${tool_input}`;
  }
}
