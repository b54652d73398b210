import type { RoomUpdate, TaskCard } from '../../../src/protocol/room.ts';
import { missing } from './agents.ts';
import type { Client } from './client.ts';

/**
 * Subscribes to the control room's updates. A client's earlier subscription stays active, so call this only once for
 * each client and supervisor.
 */
export async function watching(client: Client, only?: string[]) {
  const from = client.notifications.length;
  await client.request('watch', { only });
  const updates = (): RoomUpdate[] =>
    client.notifications.slice(from).flatMap(({ name, params }) => (name === 'room' ? [params as RoomUpdate] : []));
  const cards = (): TaskCard[] => updates().flatMap(({ tasks }) => tasks);
  return {
    updates,
    cards,
    /** The latest card that was sent for this task. */
    card: ({ invocation_id }: { invocation_id?: string }): TaskCard =>
      cards().findLast((card) => card.invocation_id === invocation_id) ?? missing(`${invocation_id} has no card.`),
    today: () => updates().findLast(({ today }) => today)?.today,
  };
}
