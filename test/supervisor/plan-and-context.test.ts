import { expect, test } from 'vitest';
import { eventsOf, Transcript } from '../../src/core/tasks/transcript.ts';
import { limits } from '../../src/protocol/limits.ts';
import { office } from '../support/office.ts';

const plan = (state) => ({ type: 'plan', steps: [{ text: 'Fix', state }] });

test('the snapshot of a long task still has its brief, its latest plan and its context use, once each', () => {
  const transcript = new Transcript('task', () => {});
  const standing = [{ type: 'brief', text: 'Go.' }, plan('current'), { type: 'context', used: 5000 }];
  for (const event of [standing[0], plan('pending'), ...standing.slice(1)]) transcript.add(event);
  for (let round = 0; round < 40; round++) {
    transcript.add({ type: 'text', text: 'x'.repeat(limits.snapshotBytes / 10) });
    const events = eventsOf(transcript.snapshot());
    expect(events[0]).toEqual(standing[0]);
    expect(events.filter(({ type }) => type !== 'text' && type !== 'notice')).toHaveLength(3);
    expect(events).toEqual(expect.arrayContaining(standing));
    expect(events.filter(({ type }) => type === 'text')).toHaveLength(1);
  }
});

test('viewers hear of the context only as it changes visibly, and a batch stores the last reading', () => {
  const published = [];
  const transcript = new Transcript('task', (_, event) => published.push(event));
  for (let used = 1; used <= 10_000; used++) transcript.add({ type: 'context', used, size: 100_000 });
  expect(published).toHaveLength(11);
  expect(eventsOf(transcript.snapshot())).toEqual([published.at(-1)]);
});

test('the plan of a long task reaches the room, show and an export, masked and once', async () => {
  const { boss, json, script, room } = await office();
  const secret = `sk-ant-api03-${'a1B2'.repeat(12)}`;
  const { invocation_id: id, output } = await boss.run(
    `[[plan x Read | > Use ${secret}]] [[context 50000]] [[big 900000]] [[pretend Read a | x]] [[say one]] [[context 90000]] [[say two]]`,
  );
  expect(output).toBe('one\ntwo');
  const { transcript } = await json('show', id);
  expect(transcript.filter(({ type }) => type === 'plan' || type === 'brief')).toHaveLength(2);
  expect(transcript.findLast(({ type }) => type === 'text').text).toBe('one\ntwo');
  expect(transcript.findLast(({ type }) => type === 'context')).toMatchObject({ used: 90_000, size: 200_000 });
  expect(JSON.stringify(transcript)).not.toContain(secret);
  for (const command of ['show', 'export']) {
    const { stdout } = await script([command, id]);
    expect(stdout.match(/^Plan:\n {2}\[x\] Read\n {2}\[>\] Use /gm)).toHaveLength(1);
  }
  await (await room()).shows('Plan 1/2');
});
