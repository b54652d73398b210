// An ACP agent that opens a thread, and then misbehaves in the way that its argument names.
import { appendFileSync, writeSync } from 'node:fs';
import { createInterface } from 'node:readline';

const sessionId = `thread-${process.pid}`;
const line = (message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;
const update = (fields) => line({ method: 'session/update', params: { sessionId, update: fields } });
const content = { type: 'text', text: 'All work and no play. '.repeat(40) };
const options = [
  { optionId: 'yes', name: 'Yes', kind: 'allow_once' },
  { optionId: 'no', name: 'No', kind: 'reject_once' },
];

const floods = {
  text: () => update({ sessionUpdate: 'agent_message_chunk', content }),
  thinking: () => update({ sessionUpdate: 'agent_thought_chunk', content }),
  tools: (id) => update({ sessionUpdate: 'tool_call', toolCallId: `${id}`, title: content.text, status: 'completed' }),
  garbage: () => `${content.text}\n`,
  stderr: () => `${content.text}\n`,
  prompts: (id) =>
    line({
      id,
      method: 'session/request_permission',
      params: { sessionId, options, toolCall: { toolCallId: `${id}`, title: `Call ${id}` } },
    }),
  requests: (id) => line({ id: `${id} ${content.text}`, method: 'no/such_method' }),
};

const [way, doneFile] = process.argv.slice(2);
const floodBytes = 100 * 2 ** 20;

/** Never returns. From here on, the process reads no input and ignores SIGTERM, so it takes SIGKILL to end it. */
function misbehave() {
  process.on('SIGTERM', () => {});
  for (let id = 1, bytes = 0; way in floods && bytes < floodBytes; id++)
    bytes += writeSync(way === 'stderr' ? 2 : 1, floods[way](id));
  appendFileSync(doneFile, `${process.pid}\n`);
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

createInterface({ input: process.stdin }).on('line', (text) => {
  const { id, method } = JSON.parse(text);
  if (method === 'initialize') writeSync(1, line({ id, result: { protocolVersion: 1 } }));
  if (method === 'session/new') writeSync(1, line({ id, result: { sessionId } }));
  if (method === (way === 'deaf' ? 'session/new' : 'session/prompt')) misbehave();
});
