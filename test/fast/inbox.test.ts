import { expect, test } from 'vitest';
import { minutes, office, refusal, seconds } from './support/office.ts';

test('a wait ends at its deadline or with news, and only one wait gets a result', async () => {
  const { boss, agents, pass } = await office();
  const { invocation_id } = await boss.start('Work');
  const [short, ...long] = [60, 600, 600].map((wait_seconds) => boss.wait({ wait_seconds }));
  await pass(1 * minutes);
  expect(await short).toMatchObject({ reason: 'wait_elapsed', pending_ids: [invocation_id] });
  await agents.turn('Work').end();
  expect((await Promise.all(long)).map(({ reason }) => reason).sort()).toEqual(['nothing_pending', 'ready']);
});

test('a result comes back until it is acknowledged: after a refusal, a lapsed lease or a crash', async () => {
  const { boss, agents, pass, crash } = await office();
  await boss.start('Work');
  await agents.turn('Work').end();
  const take = async () => (await boss.request('wait', { wait_seconds: 0 }, { acknowledge: false })).delivery;
  await boss.request('acknowledge', { delivery: await take(), received: false });
  expect(await take()).toBeDefined();
  await pass(9 * seconds);
  expect(await take()).toBeUndefined();
  await pass(1 * seconds);
  expect(await take()).toBeDefined();
  await crash();
  expect((await boss.wait()).updates).toMatchObject([{ output: 'Done.' }]);
  await crash();
  expect(await take()).toBeUndefined();
});

test('a prompt wakes a wait once', async () => {
  const { boss, agents } = await office();
  await boss.start('Work');
  await agents.turn('Work').askToRun('make');
  expect(await boss.wait()).toMatchObject({ reason: 'ready', updates: [{ prompts: [{ answerable: true }] }] });
  expect((await boss.wait()).reason).toBe('wait_elapsed');
});

test("a boss is reminded of what it has not received, such as the person's cancel, but not of its own", async () => {
  const { boss, person } = await office();
  const [own, theirs] = [await boss.start('Job A'), await boss.start('Job B')];
  await boss.cancel(own);
  await person.cancel(theirs);
  await person.result(theirs);
  expect((await boss.start('Job C')).unreceived).toMatchObject([{ id: theirs.invocation_id, status: 'cancelled' }]);
});

test('results that do not fit one reply wait for the next', async () => {
  const { boss, agents } = await office();
  for (const brief of ['Job A', 'Job B']) await boss.start(brief);
  for (const turn of agents.working) await turn.end('word '.repeat(1000));
  for (const left of [1, 0]) {
    const reply = await boss.wait({ max_bytes: 3000 });
    expect([reply.updates[0]?.output_truncated, reply.pending_ids.length]).toEqual([true, left]);
    expect(JSON.stringify(reply).length).toBeLessThanOrEqual(3000);
  }
});

test('another boss may read a task, but not act on it', async () => {
  const { boss, otherBoss } = await office();
  const other = otherBoss('second');
  const task = await boss.start('Work');
  const { invocation_id, conversation_id } = task;
  const acts = [
    other.result(task),
    other.cancel(task),
    other.request('steer', { invocation_id, message: 'Stop' }),
    other.start('Mine', { conversation_id }),
  ];
  expect(await Promise.all(acts.map(refusal))).toEqual(Array(4).fill('not_yours'));
  const nextSteps = await Promise.all(acts.map((act) => act.catch((error) => error.next)));
  for (const [index, command] of ['wait', 'cancel', 'steer'].entries())
    expect(nextSteps[index]).toContain(`seatmux ${command} ${invocation_id}`);
  for (const next of nextSteps) {
    expect(next).toMatch(/manager_session_id.*`handover` tool/);
    expect(next).toContain(`seatmux handover ${conversation_id}`);
  }
  expect((await other.request('read', { conversation_id })).tasks).toMatchObject([{ prompt: 'Work' }]);
  expect((await other.wait()).reason).toBe('nothing_pending');
});
