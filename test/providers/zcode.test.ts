// ZCode cannot be installed, so these tests use a stand-in, or act as the CLI themselves.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { followUpMs } from '../../src/providers/wire/zcode/thread.ts';
import { zcode } from '../../src/providers/zcode.ts';
import { fakePeer } from './fake-peer.ts';
import { allow, lastModelCall, test, tool } from './seat.ts';

test('a request that is sent again stays one prompt', async ({ box, open }) => {
  const seat = await open(zcode);
  let heard = '';
  seat.output.on('data', (chunk) => (heard += chunk));
  seat.send('[[run touch made]]');
  const { key } = await seat.first('prompt');
  await vi.waitUntil(() => heard.split('interaction/requestPermission').length > 2, { timeout: 30_000 });
  seat.thread.answer(key, allow);
  expect((await seat.finished()).asks).toHaveLength(1);
  expect(existsSync(join(box.project, 'made'))).toBe(true);
});

test('a resumed thread takes the new tier and access, not its old ones', async ({ box, open }) => {
  const first = await open(zcode, { tier: 'full' });
  expect((await first.turn('[[run true]]')).asks).toEqual([]);
  const resume = first.session().sessionId;
  expect((await (await open(zcode, { resume })).turn('[[run true]]')).asks).toHaveLength(1);
  await (await open(zcode, { resume, access: 'read', tier: 'full' })).turn('Hello');
  expect(lastModelCall(box).tools.map((each) => each.function.name)).toEqual(['Read']);
});

test('leaving the mode plan is a permission', async ({ open }) => {
  const seat = await open(zcode, { options: { permission_mode: 'plan' } });
  const leave = `${tool('ExitPlanMode', { plan: 'Rewrite it' })} [[result]]`;
  expect(await seat.turn(leave)).toMatchObject({
    asks: [{ kind: 'permission', input: { plan: 'Rewrite it' } }],
    text: 'The mode is plan.',
  });
  expect((await seat.turn(leave, allow)).text).toBe('The mode is build.');
});

test('the mode edit counts as full, since it writes anywhere, and auto is refused', async ({ box, open }) => {
  const options = { permission_mode: 'edit' } as const;
  await (await open(zcode, { options })).turn(`[[write ${box.home}/outside text]]`);
  expect([existsSync(join(box.home, 'outside')), zcode.tierOf(options)]).toEqual([true, 'full']);
  await expect(open(zcode, { options: { permission_mode: 'auto' } })).rejects.toThrow('not implemented');
});

test('a bare model name has to be unique', async ({ box, open }) => {
  const seat = await open(zcode, { model: 'other-model', effort: 'low' });
  await seat.turn('Hello');
  expect(seat.session().model).toBe('mock/other-model');
  expect(lastModelCall(box)).toMatchObject({ model: 'other-model', reasoning_effort: 'low' });
  expect((await (await open(zcode, { model: 'twin' })).turn('Hello')).outcome).toMatchObject({
    code: 'launch_error',
    message: expect.stringContaining('mock/twin, account/twin'),
  });
});

test('an account plan is blocked as a login', async ({ open }) => {
  const { outcome } = await (await open(zcode, { model: 'account/twin' })).turn('Hello');
  expect(outcome).toMatchObject({ status: 'blocked', code: 'authentication_failed' });
});

async function openedPeer() {
  const peer = fakePeer(zcode, { options: {} });
  const { id } = await peer.heard({ method: 'workspace/updateInteractionPreferences' });
  peer.write({ id, error: { code: -32601, message: 'Method not found' } });
  await peer.reply('session/create', { session: { sessionId: 's' }, slashCommands: [{ name: 'greet' }] });
  await peer.reply('session/subscribe', {});
  await peer.event('session');
  const tell = (type, payload, sessionId = 's') =>
    peer.write({ method: 'session/event', params: { sessionId, type, payload } });
  return { ...peer, tell, outcome: async () => (await peer.event('finished')).outcome };
}

const background = { inputSource: 'background_task' };
const done = (response) => ({ resultType: 'success', response });

test("a background task's turn is not taken for the brief's, which is sent again after it", async () => {
  const peer = await openedPeer();
  peer.thread.send('Go');
  const { id } = await peer.heard({ method: 'session/send' });
  peer.tell('turn.started', background);
  peer.write({ id, error: { message: 'A turn is running.' } });
  peer.tell('model.streaming', { kind: 'text_delta', delta: 'The build is done.' });
  peer.tell('turn.completed', done('The build is done.'));
  await peer.heard({ method: 'session/send', id: id + 1 });
  peer.tell('turn.started', {});
  peer.tell('something.new', {});
  peer.tell('turn.completed', done('A subagent'), 'another');
  peer.tell('turn.completed', done('Mine'));
  expect(await peer.outcome()).toEqual({ status: 'succeeded', output: 'Mine' });
  expect(peer.events.map(({ type }) => type)).toEqual(['session', 'finished']);
});

test('a turn that a background task starts between tasks is stopped', async () => {
  const peer = await openedPeer();
  peer.tell('turn.started', background);
  expect((await peer.heard({ method: 'session/stop' })).params).toEqual({ sessionId: 's' });
});

test('a command that ZCode lists is refused', async () => {
  const peer = await openedPeer();
  peer.thread.send('Your task: /greet', { name: 'greet', line: '/greet' });
  expect(await peer.outcome()).toMatchObject({ status: 'failed', code: 'unsupported' });
});

test.for([
  {
    words: 'lost the brief',
    play: (peer) => [peer.tell('turn.started', background), peer.tell('turn.completed', done(''))],
  },
  {
    words: 'gave no reason',
    play: (peer) => peer.write({ method: 'state.updated', params: { sessionId: 's', reason: 'prompt_failed' } }),
  },
])('a turn that will never end fails, saying that ZCode $words', async ({ words, play }) => {
  const peer = await openedPeer();
  peer.thread.send('Go');
  await peer.reply('session/send', { accepted: true });
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  play(peer);
  await vi.advanceTimersByTimeAsync(followUpMs);
  expect(await peer.outcome()).toMatchObject({ status: 'failed', message: expect.stringContaining(words) });
});

test('a prompt that ZCode settles by itself is withdrawn', async () => {
  const peer = await openedPeer();
  peer.thread.send('/compact');
  expect((await peer.heard({ method: 'session/send' })).params.content).toMatch(/^[^/]+\/compact$/);
  peer.write({ id: 'a', method: 'interaction/requestUserInput', params: { requestId: 'r', prompt: 'Why?' } });
  const { key, ask } = await peer.event('prompt');
  expect(ask.questions).toMatchObject([{ question: 'Why?' }]);
  peer.tell('userInput.resolved', { requestId: 'r' });
  expect((await peer.event('prompt_withdrawn')).key).toBe(key);
});
