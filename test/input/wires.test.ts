import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import * as z from 'zod';
import { transcriptEventSchema } from '../../src/protocol/transcript.ts';
import { acpAgent } from '../../src/providers/acp-agent.ts';
import { builtInProviders } from '../../src/providers/built-in.ts';
import * as acp from '../../src/providers/wire/acp/messages.ts';
import * as appServer from '../../src/providers/wire/app-server/messages.ts';
import * as piRpc from '../../src/providers/wire/pi-rpc/messages.ts';
import * as streamJson from '../../src/providers/wire/stream-json/messages.ts';
import * as zcode from '../../src/providers/wire/zcode/messages.ts';
import { dialectMessages } from './dialect-messages.ts';
import { damaged, nearMisses } from './near-misses.ts';
import { runs } from './typing.ts';

const withId = (schema) => schema.and(z.object({ id: z.string() }));
const acpOption = z.object({ optionId: z.string(), name: z.string(), kind: z.enum(['allow_once', 'reject_once']) });
const acpMessages = z.union([
  z.object({ method: z.literal('session/update'), params: acp.notificationSchema }),
  z.object({
    id: z.string(),
    method: z.literal('session/request_permission'),
    params: z.object({ sessionId: z.string(), toolCall: acp.callSchema, options: z.array(acpOption) }),
  }),
]);
const schemas = {
  claude: streamJson.messageSchema,
  codex: z.union([appServer.notificationSchema, withId(appServer.requestSchema)]),
  pi: piRpc.messageSchema,
  zcode: z.union([zcode.notificationSchema, withId(zcode.requestSchema)]),
};
const known = { sessionId: ['s'], session_id: ['s'], threadId: ['s'], turnId: ['t'], parent_tool_use_id: [null] };
const words = ['a', 'b', 's', 't', 'Bash', 'Edit', 'execute', 'edit', 'completed', 'failed', 'content_block_delta'];

/** One reply that passes every protocol's handshake. The brief of an ACP turn stays open. */
function replyTo({ id, method, type, request_id }) {
  const ids = { sessionId: 's', thread: { id: 's' }, turn: { id: 't' }, session: { sessionId: 's' } };
  const result = { ...ids, protocolVersion: 1, messageCount: 0, model: undefined, models: [{}], data: [], layers: [] };
  if (type === 'control_request') return { type: 'control_response', response: { request_id } };
  if (id === undefined || method === 'session/prompt') return undefined;
  return method ? { jsonrpc: '2.0', id, result } : type && { type: 'response', id, success: true, data: result };
}

/** `sent` collects the lines that seatmux writes. */
async function eventsFor(provider, lines: string[], isYes: boolean, sent: string[] = []) {
  const [input, output] = [new PassThrough(), new PassThrough()];
  const events = [];
  createInterface({ input }).on('line', (line) => {
    sent.push(line);
    const reply = replyTo(JSON.parse(line));
    if (reply && output.writable) output.write(`${JSON.stringify(reply)}\n`);
  });
  const request = {
    cwd: '/project',
    tier: 'auto',
    access: 'write',
    options: {},
    tempFolders: ['/tmp'],
    filesFolder: '/f',
  };
  const thread = provider.connect({ input, output }, request, (event) => {
    events.push(event);
    if (event.type === 'prompt') queueMicrotask(() => thread.answer(event.key, answerTo(event.ask, isYes)));
  });
  thread.send('Hello');
  // OpenCode's handshake fails without this word from seatmux's plugin.
  if (['opencode', 'kilo'].includes(provider.id))
    output.write('{"jsonrpc":"2.0","method":"_seatmux/loaded","params":{}}\n');
  for (const line of [...Array(8).fill(''), ...lines, '', '']) {
    output.write(`${line}\n`);
    await setImmediate();
  }
  output.end();
  return events;
}

function answerTo({ questions }, isYes: boolean) {
  if (!isYes || !questions) return { decision: isYes ? 'allow' : 'deny' };
  return { decision: 'answer', answers: Object.fromEntries(questions.map(({ question }) => [question, ['a']])) };
}

const shown = new Set(['text', 'thinking', 'tool_started', 'tool_finished']);

test.for([...builtInProviders, acpAgent('acp', [])])(
  'whatever $id sends gives sound events, and at most one end',
  async (provider) => {
    // The ACP library prints each message that it refuses.
    vi.spyOn(console, 'error').mockImplementation(() => {});
    const message = nearMisses(schemas[provider.id] ?? acpMessages, known, words).map((fields) =>
      JSON.stringify({ jsonrpc: '2.0', ...fields }),
    );
    const line = fc.oneof({ weight: 20, arbitrary: message }, fc.json(), fc.string({ unit: 'binary' }));
    let shownCount = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(line, { minLength: 5, maxLength: 15 }), fc.boolean(), async (lines, isYes) => {
        const events = await eventsFor(provider, lines, isYes);
        const ends = events.filter(({ type }) => type === 'finished');
        expect(ends.length).toBeLessThanOrEqual(1);
        expect(JSON.stringify(ends)).not.toMatch(/could not be read|Cannot read|is not a function|is not iterable/);
        for (const event of events.filter(({ type }) => shown.has(type))) {
          transcriptEventSchema.parse(event);
          shownCount++;
        }
      }),
    );
    // Or the messages never got past the handshake.
    expect(shownCount).toBeGreaterThan(0);
  },
);

test.for(Object.entries(dialectMessages))(
  "whatever is damaged in %s's own messages, a command is never allowed while the answer is no",
  async ([id, samples]) => {
    vi.spyOn(console, 'error').mockImplementation(() => {});
    const provider = builtInProviders.find((each) => each.id === id);
    const message = fc.oneof(
      ...samples.map(({ params, ...rest }) =>
        damaged(params).map((each) => JSON.stringify({ jsonrpc: '2.0', ...rest, params: each })),
      ),
    );
    let denials = 0;
    await fc.assert(
      fc.asyncProperty(fc.array(message, { minLength: 3, maxLength: 8 }), async (lines) => {
        const sent = [];
        const events = await eventsFor(provider, lines, false, sent);
        expect(sent.join('\n')).not.toMatch(/"optionId":"yes"|"approved"|"result":\{\}|"params":\{"key":1\}/);
        denials += sent.filter((line) => line.includes('"optionId":"no"')).length;
        const ends = events.filter(({ type }) => type === 'finished');
        expect(JSON.stringify(ends)).not.toMatch(/could not be read|Cannot read|is not a function|is not iterable/);
        for (const event of events.filter(({ type }) => shown.has(type))) transcriptEventSchema.parse(event);
      }),
      { numRuns: runs / 4 },
    );
    expect(denials).toBeGreaterThan(0);
  },
);
