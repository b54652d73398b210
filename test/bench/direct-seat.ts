import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { on } from 'node:events';
import { createInterface } from 'node:readline';
import { scriptedSeat } from '../support/sandbox.ts';

/** The scripted seat without seatmux: the benchmark speaks to it over its stdio. */
export async function directSeat(cwd: string, env) {
  const child = spawn(scriptedSeat[0], scriptedSeat.slice(1), { cwd, env, stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = on(createInterface({ input: child.stdout }), 'line');
  async function request(method, params) {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    for (;;) {
      const { id, result, error } = JSON.parse((await lines.next()).value[0]);
      assert.equal(error, undefined);
      if (id === 1) return result;
    }
  }
  await request('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await request('session/new', { cwd, mcpServers: [] });
  return {
    turn: (text) => request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
    [Symbol.dispose]: () => child.kill(),
  };
}
