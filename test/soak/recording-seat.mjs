// The scripted seat with two changes. It adds each turn to the record that `record.ts` describes, and each turn reports
// a different usage, so that the audit notices if seatmux mixes up two turns.
import { randomInt, randomUUID } from 'node:crypto';
import { appendFileSync, existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { serve } from '../../fixtures/scripted-seat/rpc.mjs';
import * as threads from '../../fixtures/scripted-seat/threads.mjs';

const { SOAK_RECORD, SEATMUX_SEAT } = process.env;

/** Returns `broken` or `rough` if a file in work/ says so, and otherwise `good`. See `pipeline-project.ts`. */
function workIn(cwd) {
  const folder = join(cwd, 'work');
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.map((name) => readFileSync(join(folder, name), 'utf8')).find((text) => text !== 'good') ?? 'good';
}

/** ACP reports a thread's total cost. After a resume seatmux lacks the earlier total, so it cannot price one turn. */
function spend(thread) {
  const cents = randomInt(1, 100);
  const cost_usd = thread.isTotalKnown ? cents / 100 : undefined;
  Object.assign(thread, { cents: thread.cents + cents, isTotalKnown: true });
  // The plan `token limit` needs one turn to stay under 150 tokens, and two turns to pass that.
  return { input_tokens: randomInt(80, 120), output_tokens: randomInt(1, 20), cost_usd };
}

async function play({ sessionId, prompt }) {
  const thread = threads.threadOf(sessionId);
  const turn = randomUUID();
  const note = (facts) => appendFileSync(SOAK_RECORD, `${JSON.stringify({ type: 'turn', turn, ...facts })}\n`);
  let answer = '';
  const update = (change) => {
    if (change.sessionUpdate === 'tool_call') answer = '';
    if (change.sessionUpdate === 'agent_message_chunk') answer += change.content.text;
    threads.updateThread(thread, change);
  };

  note({ seat: SEATMUX_SEAT.split(':')[1], folder: realpathSync(thread.cwd), beganAt: Date.now() });
  const stopReason = await threads.promptThread(thread, prompt, { update }).catch((error) => {
    note({ failure: error.message, failedAt: Date.now() });
    throw error;
  });
  if (stopReason === 'cancelled') return { stopReason };

  const usage = spend(thread);
  note({ answer, usage, work: workIn(thread.cwd) });
  update({ sessionUpdate: 'usage_update', cost: { amount: thread.cents / 100, currency: 'USD' } });
  // `serve` writes the reply when this function returns. The callback of a later write shows that the reply has left.
  setImmediate(() => process.stdout.write('', () => note({ repliedAt: Date.now() })));
  return { stopReason, usage: { inputTokens: usage.input_tokens, outputTokens: usage.output_tokens } };
}

serve({
  initialize: () => ({
    protocolVersion: 1,
    agentCapabilities: { sessionCapabilities: { resume: {} }, _meta: { 'seatmux/reason': true } },
  }),
  'session/new': ({ cwd }) => ({
    sessionId: threads.createThread(randomUUID(), cwd, { cents: 0, isTotalKnown: true }).sessionId,
  }),
  'session/resume'({ sessionId, cwd }) {
    if (!threads.loadThread(sessionId, { cwd, cents: 0 })) throw new Error(`No such thread: ${sessionId}`);
    return {};
  },
  'session/prompt': play,
  'session/cancel': threads.cancelThread,
});
