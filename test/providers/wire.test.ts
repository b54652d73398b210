import { setImmediate } from 'node:timers/promises';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { acpAgent } from '../../src/providers/acp-agent.ts';
import { claude } from '../../src/providers/claude.ts';
import { codex } from '../../src/providers/codex.ts';
import { handshakeMs, strayOutputMs } from '../../src/providers/wire/channel.ts';
import { blockCodeOf } from '../../src/providers/wire/failure.ts';
import { fakePeer } from './fake-peer.ts';
import { test } from './seat.ts';

function stopTheClock() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
}

describe.for([claude, codex, acpAgent('acp', [])])('$id', (provider) => {
  const launchError = (words: string) => ({
    type: 'finished',
    outcome: { status: 'failed', code: 'launch_error', message: expect.stringContaining(words) },
  });

  test('a program that prints garbage and exits is quoted', async ({ open }) => {
    const seat = await open({ ...provider, command: ['sh', '-c', 'echo "Usage: frobnicate"', 'sh'] });
    seat.send('Hello');
    expect(await seat.first('finished')).toEqual(launchError('Usage: frobnicate'));
  });

  test.for(['Welcome!\n', 'Password: ', '{"hello":1}\n'])('one that prints %j and stays is quoted', async (garbage) => {
    stopTheClock();
    const peer = fakePeer(provider);
    peer.thread.send('Hello');
    peer.output.write(garbage);
    await setImmediate();
    vi.advanceTimersByTime(strayOutputMs);
    expect(peer.events).toEqual([launchError(garbage.trim())]);
  });

  test('a handshake that never comes fails in the end, even before the brief', () => {
    stopTheClock();
    const peer = fakePeer(provider);
    vi.advanceTimersByTime(handshakeMs);
    expect(peer.events).toEqual([]);
    peer.thread.send('Hello');
    expect(peer.events).toEqual([launchError('handshake')]);
  });

  // In pieces this small, a reader that scanned the line again for each would not finish.
  test('a line past the limit ends the turn', async () => {
    const peer = fakePeer(provider);
    peer.thread.send('Hello');
    const piece = Buffer.alloc(512, 'x');
    for (let sent = 0; sent <= limits.lineBytes; sent += piece.length) peer.output.write(piece);
    expect((await peer.event('finished')).outcome).toMatchObject({ code: 'output_limit_exceeded' });
  });
});

test('a banner before the handshake is harmless, and silence after it is never failure', async () => {
  stopTheClock();
  const peer = fakePeer(claude);
  peer.thread.send('Hello');
  peer.output.write('An update is available.\n');
  peer.write({ type: 'system', subtype: 'init', session_id: 's' });
  await setImmediate();
  vi.advanceTimersByTime(10 * handshakeMs);
  expect(peer.events).toEqual([{ type: 'taken' }, { type: 'session', sessionId: 's' }]);
});

test('an older Claude Code ends a turn at its result, and is denied what it asks afterwards', async () => {
  const peer = fakePeer(claude);
  for (const total_cost_usd of [0.5, 0.75]) {
    peer.events.length = 0;
    peer.thread.send('Hello');
    peer.write({ type: 'system', subtype: 'init', session_id: 's' });
    peer.write({
      type: 'result',
      subtype: 'success',
      is_error: false,
      result: 'Hi',
      total_cost_usd,
      usage: { input_tokens: 1 },
    });
    expect((await peer.event('finished')).outcome).toEqual({ status: 'succeeded', output: 'Hi' });
  }
  expect((await peer.event('usage')).usage.cost_usd).toBe(0.25);
  peer.write({
    type: 'control_request',
    request_id: 'r',
    request: { subtype: 'can_use_tool', tool_name: 'Bash', input: {} },
  });
  expect((await peer.heard({ type: 'control_response' })).response.response.behavior).toBe('deny');
});

describe('a request from Codex', () => {
  async function codexAtWork() {
    const peer = fakePeer(codex, { filesFolder: '/files' });
    peer.thread.send('Hello');
    await peer.reply('initialize', {});
    await peer.reply('hooks/list', { data: [] });
    await peer.reply('config/read', { layers: [] });
    await peer.reply('thread/start', { thread: { id: 't' } });
    await peer.reply('turn/start', { turn: { id: 'u' } });
    const send = (method, params, id?) => peer.write({ id, method, params: { threadId: 't', turnId: 'u', ...params } });
    const changes = [{ path: '/project/a', kind: { type: 'add' }, diff: 'a' }];
    send('item/started', { item: { type: 'fileChange', id: 'patch', changes } });
    return { ...peer, send };
  }

  test.for([
    ['item/fileChange/requestApproval', { itemId: 'patch', grantRoot: '/' }],
    ['item/fileChange/requestApproval', { itemId: 'unannounced' }],
    ['item/commandExecution/requestApproval', { command: 'ls', additionalPermissions: { network: { enabled: true } } }],
    ['item/commandExecution/requestApproval', { command: 'python', kind: 'writeStdin' }],
    ['item/permissions/requestApproval', { permissions: { network: { enabled: true } } }],
    [
      'mcpServer/elicitation/request',
      { serverName: 'db', requestedSchema: { properties: {} }, _meta: { tool_name: 'drop' } },
    ],
  ])('%s with %j is neither a plain edit nor a plain command', async ([method, params]) => {
    const peer = await codexAtWork();
    peer.send(method, params, 'ask');
    expect((await peer.event('prompt')).ask.action).toEqual({ type: 'other' });
  });

  test('is declined when it belongs to an earlier turn, and gets an error when it is unknown', async () => {
    const peer = await codexAtWork();
    peer.send('item/commandExecution/requestApproval', { command: 'ls', turnId: 'earlier' }, 'stale');
    peer.send('item/teleport', {}, 'unknown');
    expect((await peer.heard({ id: 'stale' })).result).toEqual({ decision: 'decline' });
    expect((await peer.heard({ id: 'unknown' })).error.code).toBe(-32601);
  });
});

test.for([
  ['Unauthorized (401) from the gateway', 'authentication_failed'],
  ['Incorrect API key provided', 'invalid_api_key'],
  ['API error (status 402)', 'billing_error'],
  ['Quota exceeded. Check your plan and billing details.', 'insufficient_quota'],
  ['Could not reach 127.0.0.1:401', undefined],
  ['Syntax fault on line 429', undefined],
])('%j is %s', ([message, code]) => {
  expect(blockCodeOf(message)).toBe(code);
});

describe('Claude Code in mid-turn', () => {
  function working(capabilities: string[]) {
    const peer = fakePeer(claude);
    peer.thread.send('Hello');
    peer.write({ type: 'system', subtype: 'init', session_id: 's', capabilities });
    const call = (id: string) => {
      const usage = { input_tokens: 1, cache_read_input_tokens: 99, output_tokens: 10 };
      // Each block of a reply repeats the token counts of the whole reply.
      for (let block = 0; block < 2; block++) peer.write({ type: 'assistant', message: { id, content: [], usage } });
      peer.write({ type: 'user', message: { content: [] } });
    };
    const reports = () => peer.events.flatMap(({ usage }) => usage ?? []);
    return { peer, call, reports };
  }

  test('is not asked for the cost where an interrupt would wait for the reply', async () => {
    const { call, reports } = working([]);
    call('first');
    await expect.poll(reports).toEqual([{ input_tokens: 100, output_tokens: 10 }]);
  });

  test('is asked for the cost sparingly on a subscription', async () => {
    const { peer, call, reports } = working(['get_usage_detached_v1']);
    call('first');
    const asked = async () => (await peer.heard({ type: 'control_request' })).request;
    await expect.poll(asked).toEqual({ subtype: 'get_usage', skip_behaviors: true, detached: true });
    const { request_id } = await peer.heard({ type: 'control_request' });
    const response = { session: { total_cost_usd: 0.5 }, rate_limits_available: true };
    peer.write({ type: 'control_response', response: { request_id, response } });
    await peer.event('usage');
    call('second');
    await expect.poll(reports).toEqual([
      { input_tokens: 100, output_tokens: 10, cost_usd: 0.5 },
      { input_tokens: 200, output_tokens: 20, cost_usd: 0.5 },
    ]);
  });

  test('passes on the meters that have a utilisation', async () => {
    const { peer } = working([]);
    const rate_limit_info = {
      status: 'allowed_warning',
      rateLimitType: 'seven_day_opus',
      utilization: 0.75,
      unifiedWindows: { five_hour: { utilization: 0.25, resetsAt: 2000 }, seven_day: { resetsAt: 3000 } },
    };
    peer.write({ type: 'rate_limit_event', rate_limit_info });
    expect((await peer.event('quota')).meters).toEqual([
      { window: '7d opus', usedPercent: 75 },
      { window: '5h', usedPercent: 25, resetsAt: 2_000_000 },
    ]);
  });
});
