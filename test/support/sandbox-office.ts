import { once } from 'node:events';
import { createServer } from 'node:http';
import { onTestFinished } from 'vitest';
import { finishAnswering } from './boss.ts';
import { office } from './office.ts';
import type { OnEnd } from './shared.ts';

/** An office in the tier `sandbox`, whose tasks have these `defaults`. */
export async function sandboxOffice(defaults, settings = {}, onEnd?: OnEnd) {
  const box = await office({ tier: 'sandbox', ...settings }, undefined, onEnd);
  const { boss, project, json } = box;

  const finish = async (brief: string, more = {}, decision = 'deny') =>
    finishAnswering(boss, await boss.start(brief, { ...defaults, cwd: project, ...more }), decision);
  /** Calls that failed, and what the CLI wrote to its terminal about seatmux. */
  const troubles = async ({ invocation_id }) =>
    (await json('show', invocation_id)).transcript.filter(
      ({ type, ok, text }) => (type === 'tool_finished' && !ok) || (type === 'terminal' && text.includes('seatmux/')),
    );
  return { ...box, finish, troubles };
}

/** An HTTP server for the test. It avoids 127.0.0.1, which inside the sandbox is the command's private loopback. */
export async function webServer() {
  let connections = 0;
  const address = '127.0.0.2';
  const server = createServer((_, reply) => reply.end('served')).on('connection', () => connections++);
  await once(server.listen(0, address), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return { address, host: `${address}:${server.address().port}`, connections: () => connections };
}

export const fetchLine = ({ host }) => `curl -sS http://${host}/`;
