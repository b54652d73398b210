// An ACP agent that answers each brief with the bytes of the file that it is given, and then ends its turn.
import { readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const results = {
  initialize: { protocolVersion: 1 },
  'session/new': { sessionId: 'replay' },
  'session/prompt': { stopReason: 'end_turn' },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method } = JSON.parse(line);
  if (method === 'session/prompt') process.stdout.write(`${readFileSync(process.argv[2], 'utf8')}\n`);
  if (method in results) process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', id, result: results[method] })}\n`);
}
