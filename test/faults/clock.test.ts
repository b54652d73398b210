import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';
import { office, spawnMcpServers } from '../support/office.ts';
import { superviseWith } from '../support/supervisor.ts';

spawnMcpServers();

const yearMs = 365 * 86_400_000;
const preload = fileURLToPath(new URL('shifted-clock.cjs', import.meta.url));

async function officeWithClock() {
  const opened = await office();
  const CLOCK_SHIFT = join(opened.root, 'shift');
  function shiftClock(ms: number) {
    writeFileSync(`${CLOCK_SHIFT}.new`, `${ms}`);
    renameSync(`${CLOCK_SHIFT}.new`, CLOCK_SHIFT);
  }
  shiftClock(0);
  const pid = await superviseWith(['--require', preload], { ...opened.env, CLOCK_SHIFT });
  return { ...opened, shiftClock, pid };
}

test.for([
  ['forward', yearMs],
  ['back', -yearMs],
])('a clock that jumps a year %s ends no task, wait or prompt, and keeps history in order', async ([, shift]) => {
  const { boss, decisions, shiftClock, supervisorPid, pid } = await officeWithClock();
  const first = await boss.start('[[run true]] [[say first]]');
  const prompt = await boss.prompt(first);
  const waiting = boss.call('wait', { wait_seconds: 50 });
  shiftClock(shift);
  await boss.call('answer_prompt', { ...prompt.ids, decision: 'allow' });
  const [ended] = (await waiting).updates;
  expect(ended).toMatchObject({ status: 'succeeded', output: 'first' });
  expect(ended.elapsed_ms).toBeGreaterThanOrEqual(0);
  const [{ decided_at }] = await decisions(first);
  expect((Date.parse(decided_at) - Date.now()) / shift).toBeCloseTo(1);

  const second = await boss.run('[[say second]]', { session_id: ended.session_id });
  const listed = (await boss.call('list')).invocations.map(({ invocation_id }) => invocation_id);
  expect(listed).toEqual([second.invocation_id, first.invocation_id]);
  expect(await supervisorPid()).toBe(pid);
});

test('a cooldown does not last a year longer because the clock went back', async () => {
  const { boss, shiftClock } = await officeWithClock();
  await boss.run('[[fail 402]]');
  expect((await boss.refusal('start_agent', boss.task('x'))).code).toBe('provider_cooling_down');
  shiftClock(-yearMs);
  expect((await boss.run('[[say fine]]')).output).toBe('fine');
});
