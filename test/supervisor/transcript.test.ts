import { setImmediate } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { Transcript } from '../../src/core/tasks/transcript.ts';
import { feedTranscript } from '../../src/daemon/viewers/transcript-feed.ts';
import { EventEmitter } from 'node:events';
import { office } from '../support/office.ts';

test('past its limit a stored transcript loses its middle, says so, and the task goes on', async () => {
  const { boss, json } = await office();
  const result = await boss.run('[[say first]] [[big 12000000]] [[pretend Last tool | x]] [[say last]]');
  expect(result).toMatchObject({ status: 'succeeded', output: 'last' });
  const { transcript } = await json('show', result.invocation_id);
  expect(transcript.map((event) => event.type)).toEqual([
    'brief',
    'text',
    'notice',
    'text',
    'tool_started',
    'tool_finished',
    'text',
    'context',
    'ended',
  ]);
  expect(transcript[1].text.startsWith('first')).toBe(true);
  expect(JSON.stringify(transcript).length).toBeGreaterThan(limits.transcriptBytes * 0.9);
  expect(JSON.stringify(transcript).length).toBeLessThan(limits.transcriptBytes);
});

test('a viewer that lags gets a new snapshot in place of all that it missed', async () => {
  const events = new EventEmitter();
  const transcript = new Transcript('task', (seq, event) => events.emit('transcript', 'task', seq, event));
  const updates = [];
  let finishReading;
  feedTranscript({ tasks: { live: new Map([['task', { transcript }]]) }, events }, 'task', (update) => {
    updates.push(update);
    return new Promise((resolve) => (finishReading = resolve));
  });
  const received = (count) => expect.poll(() => updates.length).toBe(count);

  await received(1);
  for (const text of ['a', 'b']) transcript.add({ type: 'text', text });
  finishReading();
  await received(2);
  expect(updates[1]).toMatchObject({ reset: false, next_seq: 2, events: [{ text: 'ab' }] });

  transcript.add({ type: 'text', text: `${'x'.repeat(5_000_000)}end` });
  finishReading();
  await received(3);
  expect(updates[2].reset).toBe(true);
  expect(updates[2].events.at(-1).text.endsWith('end')).toBe(true);
  expect(JSON.stringify(updates[2]).length).toBeLessThan(2 * limits.snapshotBytes);
});

test('pieces of a stream wait for each other, and never hold back or fall behind what follows them', async () => {
  const events = new EventEmitter();
  const transcript = new Transcript('task', (seq, event) => events.emit('transcript', 'task', seq, event));
  const sent = [];
  const parts = { tasks: { live: new Map([['task', { transcript }]]) }, events };
  feedTranscript(parts, 'task', async (update) => void sent.push(update.events));
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => void vi.runAllTimers().useRealTimers());
  await setImmediate();

  for (const event of [
    { type: 'text', text: 'a' },
    { type: 'text', text: 'b' },
    { type: 'ended', status: 'succeeded' },
  ]) {
    transcript.add(event);
    await setImmediate();
  }
  expect(sent).toEqual([
    [],
    [
      { type: 'text', text: 'ab' },
      { type: 'ended', status: 'succeeded' },
    ],
  ]);
});
