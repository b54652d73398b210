import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { vi } from 'vitest';
import type { Provider, SeatRequest } from '../../src/providers/provider.ts';

/**
 * Lets the test act as the CLI, to send messages that no real CLI can be made to send. The fields of `envelope` are
 * added to each message.
 */
export function fakePeer(provider: Provider, request: Partial<SeatRequest> = {}, envelope = {}) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const events = [];
  const messages = [];
  createInterface({ input }).on('line', (line) => messages.push(JSON.parse(line)));
  const whole = {
    cwd: '/project',
    tier: 'ask',
    access: 'write',
    options: {},
    tempFolders: ['/tmp'],
    ...request,
  } as const;
  const thread = provider.connect({ input, output }, whole, (event) => events.push(event));

  const find = (list, fields) =>
    vi.waitUntil(() => list.findLast((item) => Object.entries(fields).every(([key, value]) => item[key] === value)), {
      timeout: 30_000,
      interval: 2,
    });
  const heard = (fields: object) => find(messages, fields);
  const write = (message: object) => output.write(`${JSON.stringify({ ...envelope, ...message })}\n`);
  return {
    thread,
    events,
    output,
    write,
    heard,
    event: (type: string) => find(events, { type }),
    reply: async (method: string, result: object) => write({ id: (await heard({ method })).id, result }),
  };
}
