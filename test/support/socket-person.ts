import { randomUUID } from 'node:crypto';
import { expect } from 'vitest';
import { socketClient } from './socket-client.ts';

/**
 * Acts as the person, by sending the requests that the control room's keys send. To name a seat, pass any of its tasks.
 */
export function socketPerson(env) {
  const client = socketClient(env, { caller: { kind: 'user' } });
  const act = (method, params) => client.request(method, { request_id: randomUUID(), ...params });
  /** The latest task on a seat. */
  const card = ({ invocation_id }) => client.request('seat_card', { invocation_id });

  return {
    card,
    /** Waits until exactly one prompt is open, and returns it. */
    async prompt() {
      let open;
      await expect.poll(async () => (open = await client.request('prompts', {}))).toHaveLength(1);
      return open[0];
    },
    allow: ({ prompt_id }) => act('answer', { prompt_id, decision: 'allow' }),
    /** Sends a message that waits for the seat's task to end. Returns `held`, or `started` if the seat was idle. */
    message: async ({ invocation_id }, message) =>
      (await act('message_seat', { invocation_id, message, when: 'after' })).outcome,
    rename: ({ invocation_id }, name) => client.request('rename_seat', { invocation_id, name }),
    /** Continues the seat, and returns the card of the new task. */
    async continue(task) {
      await act('continue_seat', { invocation_id: task.invocation_id });
      return card(task);
    },
  };
}
