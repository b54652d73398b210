import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { limits } from '../../src/protocol/limits.ts';
import { office, spawnMcpServers } from '../support/office.ts';
import { living, notingPids, pidsIn } from '../support/processes.ts';
import { superviseWith } from '../support/supervisor.ts';

spawnMcpServers();

const unrulySeat = fileURLToPath(new URL('unruly-seat.mjs', import.meta.url));

/** The supervisor's heap is smaller than a flood, so it dies if it keeps one. */
async function officeWithUnruly(way: string) {
  const opened = await office();
  const [started, done] = ['started', 'done'].map((name) => join(opened.root, name));
  const command = notingPids(started, [process.execPath, unrulySeat, way, done]);
  opened.configure({ providers: { unruly: { protocol: 'acp', command } } });
  const pid = await superviseWith(['--max-old-space-size=80'], opened.env);
  return {
    ...opened,
    untilDone: () => pidsIn(done),
    async expectNoHarm() {
      expect((await opened.boss.run('[[say fine]]')).output).toBe('fine');
      expect(await opened.supervisorPid()).toBe(pid);
    },
    expectSeatGone: async () => expect(await living(await pidsIn(started))).toEqual([]),
  };
}

test.for(['thinking', 'tools', 'garbage', 'stderr'])(
  'a seat that floods with %s harms no other task, is stored within the limit, and can be cancelled',
  async (way) => {
    const { boss, json, untilDone, expectNoHarm, expectSeatGone } = await officeWithUnruly(way);
    const { invocation_id } = await boss.start('x', { provider: 'unruly' });
    await expectNoHarm();
    await untilDone();
    expect((await boss.call('cancel', { id: invocation_id })).invocation.status).toBe('cancelled');
    await expectSeatGone();
    await expectNoHarm();
    expect(JSON.stringify(await json('show', invocation_id)).length).toBeLessThan(1.1 * limits.transcriptBytes);
  },
);

test.for(['text', 'prompts', 'requests'])('a seat that floods with %s is ended at a limit', async (way) => {
  const { boss, expectNoHarm, expectSeatGone } = await officeWithUnruly(way);
  const task = await boss.start('x', { provider: 'unruly' });
  await expect.poll(() => boss.look(task)).toMatchObject({ status: 'failed' });
  expect((await boss.result(task)).error.code).toBe('output_limit_exceeded');
  await expectSeatGone();
  await expectNoHarm();
});

test('a seat that never reads its brief harms no other task, and can be cancelled', async () => {
  const { boss, untilDone, expectNoHarm, expectSeatGone } = await officeWithUnruly('deaf');
  const { invocation_id } = await boss.start('word '.repeat(600_000), { provider: 'unruly' });
  await untilDone();
  await expectNoHarm();
  expect((await boss.call('cancel', { id: invocation_id })).invocation.status).toBe('cancelled');
  await expectSeatGone();
});
