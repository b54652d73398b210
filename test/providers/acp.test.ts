import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { acpAgent } from '../../src/providers/acp-agent.ts';
import { codebuddyDialect } from '../../src/providers/wire/acp/codebuddy-ai.ts';
import { AcpThread } from '../../src/providers/wire/acp/thread.ts';
import { retell } from '../../src/text/retold/retell.ts';
import { scriptedSeat } from '../support/sandbox.ts';
import { fakePeer } from './fake-peer.ts';
import { allow, test } from './seat.ts';

const scripted = acpAgent('scripted', scriptedSeat);

describe('the scripted seat', () => {
  test('a request that it withdraws can no longer be allowed', async ({ box, open }) => {
    const seat = await open(scripted);
    seat.send('[[withdraw 10 touch late]] [[run true]]');
    seat.thread.answer((await seat.first('prompt_withdrawn')).key, allow);
    await expect.poll(() => seat.all('prompt')).toHaveLength(2);
    seat.thread.answer(seat.all('prompt')[1].key, allow);
    await seat.finished();
    expect(existsSync(join(box.project, 'late'))).toBe(false);
  });

  test('a stray line is skipped, and a long answer arrives whole', async ({ open }) => {
    const seat = await open(scripted);
    const { text, asks } = await seat.turn('[[garbage]] [[read README.md]] [[pretend ls | a]] [[big 3000000]]', allow);
    expect(text).toHaveLength(3_000_000);
    expect(asks).toMatchObject([{ action: { type: 'read', paths: [expect.stringMatching(/README.md$/)] } }]);
    expect(seat.all('tool_finished')).toMatchObject([{ output: '# Project\n' }, { output: 'a' }]);
  });

  test('a death in mid-turn is left to the supervisor to report', async ({ open }) => {
    const seat = await open(scripted);
    await expect(seat.turn('[[type so far]] [[tty Oh no]] [[exit 7]]')).rejects.toThrow('code 7: Oh no');
    expect(seat.events.map(({ type }) => type)).toEqual(['session', 'taken', 'text', 'text']);
  });

  test.for([
    [{ model: 'huge' }, 'small, large'],
    [{ effort: 'high' }, 'no choice of effort'],
  ])('%o, which it does not offer, fails the launch', async ([choice, words], { open }) => {
    const seat = await open(scripted, choice);
    expect((await seat.turn('Hello')).outcome).toEqual({
      status: 'failed',
      code: 'launch_error',
      message: expect.stringContaining(words),
    });
  });
});

describe('other agents', () => {
  const options = ['allow_always', 'allow_once', 'reject_once'].map((kind) => ({
    optionId: `id-${kind}`,
    kind,
    name: kind,
  }));

  async function agent(request = {}, { hello = {}, session = {}, dialect = {} } = {}) {
    const connect = (pipes, whole, emit) => new AcpThread(pipes, whole, emit, dialect);
    const peer = fakePeer({ ...scripted, connect }, request, { jsonrpc: '2.0' });
    await peer.reply('initialize', { protocolVersion: 1, ...hello });
    if (!request.resume && !hello.protocolVersion) await peer.reply('session/new', { sessionId: 's', ...session });
    const update = (update, sessionId = 's') => peer.write({ method: 'session/update', params: { sessionId, update } });
    const ask = (toolCall) =>
      peer.write({
        id: 'ask',
        method: 'session/request_permission',
        params: { sessionId: 's', options, toolCall: { toolCallId: 'c', ...toolCall } },
      });
    return { ...peer, update, ask };
  }
  const chunk = (text) => ({ sessionUpdate: 'agent_message_chunk', content: { type: 'text', text } });

  // Real CodeBuddy sends the first of these for the turn after a cancel that came just as a command started.
  test.for([
    [{ 'codebuddy.ai/finishReason': 'stop' }, 'succeeded'],
    [{ 'codebuddy.ai/finishReason': 'length' }, 'failed'],
    [{}, 'failed'],
  ])('a turn that CodeBuddy calls cancelled with %j has %s', async ([meta, status]) => {
    const peer = await agent({}, { dialect: codebuddyDialect(false) });
    peer.thread.send('Hello');
    await peer.heard({ method: 'session/prompt' });
    peer.update(chunk('Done.'));
    const _meta = { ...meta, 'codebuddy.ai/outcome': 'CANCELLED' };
    await peer.reply('session/prompt', { stopReason: 'cancelled', _meta });
    expect((await peer.event('finished')).outcome.status).toBe(status);
  });

  test.for([
    [
      { kind: 'execute', rawInput: { command: ['rm', 'a b'] } },
      { type: 'command', command: "rm 'a b'" },
    ],
    [{ kind: 'execute', title: 'ls' }, { type: 'other' }],
    [{ kind: 'execute', rawInput: { command: 'git', args: ['push'] } }, { type: 'other' }],
    [{ kind: 'edit', locations: [{ path: '/a' }], rawInput: { command: 'rm -r .' } }, { type: 'other' }],
    [{ kind: 'edit' }, { type: 'other' }],
    [{ kind: 'move', locations: [{ path: '/a' }] }, { type: 'other' }],
    [
      { kind: 'move', locations: [{ path: '/a' }], rawInput: { destination: '/b' } },
      { type: 'edit', paths: ['/a', '/b'] },
    ],
    [
      { kind: 'edit', rawInput: { patch: '*** Update File: /a\n*** Move to: /b' } },
      { type: 'edit', paths: ['/a', '/b'] },
    ],
  ])('a request that only points at the call %j is %j', async ([call, action]) => {
    const peer = await agent();
    peer.thread.send('Go');
    await peer.heard({ method: 'session/prompt' });
    peer.update({ sessionUpdate: 'tool_call', toolCallId: 'c', title: 'Tool', ...call });
    peer.ask({});
    const { key, ask } = await peer.event('prompt');
    expect(ask.action).toEqual(action);
    peer.thread.answer(key, allow);
    expect((await peer.heard({ id: 'ask' })).result.outcome.optionId).toBe('id-allow_once');
  });

  test("a request between turns is denied, and another thread's text is not shown", async () => {
    const peer = await agent();
    await peer.event('session');
    peer.update(chunk('stale'));
    peer.ask({ kind: 'execute' });
    expect((await peer.heard({ id: 'ask' })).result.outcome.optionId).toBe('id-reject_once');
    peer.thread.send('Go');
    await peer.heard({ method: 'session/prompt' });
    peer.update(chunk('subagent'), 'other');
    peer.update({ sessionUpdate: 'from_the_future' });
    peer.update(chunk('mine'));
    await peer.reply('session/prompt', { stopReason: 'max_tokens' });
    expect((await peer.event('finished')).outcome).toMatchObject({
      status: 'failed',
      message: expect.stringContaining('max_tokens'),
    });
    expect(peer.events.slice(1, -1)).toEqual([{ type: 'taken' }, { type: 'text', text: 'mine' }]);
  });

  test('a command that ran unasked is reported, if the agent was set up to ask', async () => {
    const peer = await agent({}, { dialect: { asksFirst: true } });
    peer.thread.send('Go');
    await peer.heard({ method: 'session/prompt' });
    const ran = (toolCallId, command) =>
      peer.update({
        sessionUpdate: 'tool_call',
        toolCallId,
        kind: 'execute',
        status: 'completed',
        rawInput: { command },
      });
    peer.ask({});
    peer.thread.answer((await peer.event('prompt')).key, allow);
    ran('c', 'make');
    ran('d', 'make install');
    const { text } = await peer.event('warning');
    expect(text).toContain('`make install` ran without a prompt');
    expect(retell(text, 'zh').replace(/`.*`|CLI|seatmux/g, '')).not.toMatch(/[a-z]/i);
  });

  test('a form becomes questions, and their answers take the types of its fields', async () => {
    const peer = await agent();
    peer.thread.send('Go');
    await peer.heard({ method: 'session/prompt' });
    const properties = {
      size: { type: 'integer' },
      sure: { type: 'boolean' },
      tags: { type: 'array', items: { type: 'string', enum: ['a', 'b'] } },
    };
    const params = { sessionId: 's', mode: 'form', message: 'Set up', requestedSchema: { type: 'object', properties } };
    peer.write({ id: 'form', method: 'elicitation/create', params });
    const { key, ask } = await peer.event('prompt');
    const given = [['3'], ['Yes'], ['a', 'b']];
    const answers = Object.fromEntries(ask.questions.map(({ question }, index) => [question, given[index]]));
    peer.thread.answer(key, { decision: 'answer', answers });
    expect((await peer.heard({ id: 'form' })).result).toEqual({
      action: 'accept',
      content: { size: 3, sure: true, tags: ['a', 'b'] },
    });
  });

  test('a read task takes the read-only mode that an agent offers', async () => {
    const availableModes = [
      { id: 'auto', name: 'Auto' },
      { id: 'ro', name: 'Read Only' },
    ];
    const peer = await agent({ access: 'read' }, { session: { modes: { currentModeId: 'auto', availableModes } } });
    expect((await peer.heard({ method: 'session/set_mode' })).params.modeId).toBe('ro');
  });

  test.for([true, false])(
    'a loaded thread counts only if it replays history (%s), which is not shown',
    async (replays) => {
      const peer = await agent({ resume: 's' }, { hello: { agentCapabilities: { loadSession: true } } });
      peer.thread.send('Go');
      await peer.heard({ method: 'session/load' });
      if (replays) peer.update(chunk('old answer'));
      await peer.reply('session/load', {});
      if (replays) await peer.reply('session/prompt', { stopReason: 'end_turn' });
      expect((await peer.event('finished')).outcome.status).toBe(replays ? 'succeeded' : 'failed');
      expect(peer.events.filter(({ type }) => type === 'text')).toEqual([]);
    },
  );

  test.for([
    [{ resume: 's' }, {}, 'cannot continue'],
    [{}, { protocolVersion: 9 }, 'version 9'],
  ])('%j with the greeting %j fails the launch', async ([request, hello, words]) => {
    const peer = await agent(request, { hello });
    peer.thread.send('Go');
    expect((await peer.event('finished')).outcome).toMatchObject({
      code: 'launch_error',
      message: expect.stringContaining(words),
    });
  });

  test('an agent that is signed out blocks the turn', async () => {
    const peer = fakePeer(scripted, {}, { jsonrpc: '2.0' });
    await peer.reply('initialize', { protocolVersion: 1 });
    peer.write({
      id: (await peer.heard({ method: 'session/new' })).id,
      error: { code: -32000, message: 'Who are you?' },
    });
    peer.thread.send('Go');
    expect((await peer.event('finished')).outcome).toEqual({
      status: 'blocked',
      code: 'authentication_failed',
      message: 'Who are you?',
    });
  });
});
