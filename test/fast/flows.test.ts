// What the engine gives to a kind of flow that the product has never heard of.
import { expect, test } from 'vitest';
import { days, minutes, office, refusal } from './support/office.ts';
import { TwoSteps } from './support/two-steps.ts';

async function withFlow() {
  let kind: TwoSteps;
  const opened = await office({ keep_warm_seconds: 0 }, (supervisor) => void (kind = new TwoSteps(supervisor)));
  async function open(pause = 0) {
    const id = await kind.open(opened.boss.caller, opened.project, pause);
    await opened.settle();
    return id;
  }
  return { ...opened, open };
}

test('a wait returns once, at the end of the whole flow', async () => {
  const { boss, agents, open } = await withFlow();
  const id = await open();
  expect(await boss.wait()).toMatchObject({ reason: 'wait_elapsed', pending_ids: [id] });
  const waiting = boss.wait({ wait_seconds: 600 });
  await agents.turn('Draft it').end('The draft');
  expect(agents.turn('Review it').brief).toContain('The draft');
  await agents.turn('Review it').end('The review');
  expect(await waiting).toMatchObject({ all_finished: true, updates: [{ output: 'The review' }] });
  expect((await boss.wait()).reason).toBe('nothing_pending');
  expect((await boss.wait({ ids: [id.slice(0, 8)] })).updates).toMatchObject([{ output: 'The review' }]);
});

test("a step's prompt wakes a wait for the flow", async () => {
  const { boss, agents, open } = await withFlow();
  const waiting = boss.wait({ ids: [await open()], wait_seconds: 600 });
  await agents.turn('Draft it').askToRun('make');
  expect(await waiting).toMatchObject({ reason: 'ready', updates: [{ prompts: [{ source: 'seat' }] }] });
});

test.for(['a step', 'the pause'])('cancel during %s ends the flow, and only its own boss may cancel', async (when) => {
  const { boss, otherBoss, agents, open, pass } = await withFlow();
  const id = await open(5 * minutes);
  if (when === 'the pause') await agents.turn('Draft it').end();
  expect(await refusal(otherBoss('second').request('cancel', { id }))).toBe('not_yours');
  expect((await boss.request('cancel', { id })).reply.invocation?.reason).toBe('finished');
  await pass(10 * minutes);
  expect([agents.working, agents.sent('Review it'), (await boss.wait()).reason]).toEqual([[], [], 'nothing_pending']);
});

test('a handover moves the flow and its later steps to the new boss', async () => {
  const { boss, otherBoss, agents, open } = await withFlow();
  const [id, heir] = [await open(), otherBoss('second')];
  const { workspace_id } = await boss.request('handover', { release: true });
  expect((await heir.request('handover', { workspace_id })).pending_ids).toEqual([id]);
  await agents.turn('Draft it').end();
  await agents.turn('Review it').end('The review');
  expect([(await boss.wait()).updates, (await heir.wait()).updates]).toMatchObject([[], [{ output: 'The review' }]]);
});

test("prune keeps a flow's tasks until its result has been received", async () => {
  const { boss, person, agents, open, pass } = await withFlow();
  const prune = async () => (await person.request('prune', { history: { days: 0, keep: 0 } })).history?.tasks;
  const id = await open(5 * minutes);
  await agents.turn('Draft it').end();
  await pass(1 * minutes);
  expect(await prune()).toBe(0);
  await pass(5 * minutes);
  await agents.turn('Review it').end();
  await pass(1 * days);
  expect([await prune(), (await boss.wait()).updates.length, await prune()]).toEqual([0, 1, 2]);
  expect(await refusal(boss.wait({ ids: [id] }))).toBe('not_found');
});

test('after an upgrade, the old supervisor stays for the pause and the second step', async () => {
  const { boss, agents, open, pass, upgrade } = await withFlow();
  await open(5 * minutes);
  const { hasMadeWay } = await upgrade();
  await agents.turn('Draft it').end();
  await pass(4 * minutes);
  expect([hasMadeWay(), agents.sent('Review it')]).toEqual([false, []]);
  await pass(2 * minutes);
  await agents.turn('Review it').end('The review');
  expect([hasMadeWay(), (await boss.wait()).updates]).toMatchObject([true, [{ output: 'The review' }]]);
});

test('a timer outlasts a crash', async () => {
  const { boss, agents, open, pass, crash } = await withFlow();
  await open(5 * minutes);
  await agents.turn('Draft it').end('The draft');
  await crash();
  await pass(4 * minutes);
  expect((await boss.wait()).reason).toBe('wait_elapsed');
  await pass(2 * minutes);
  expect(await boss.wait()).toMatchObject({ all_finished: true, updates: [{ output: 'The draft' }] });
});

test('a step that the store refuses is reported, and is taken once there is room', async () => {
  const { boss, agents, open, pass, failWrites } = await withFlow();
  await open(1 * minutes);
  await agents.turn('Draft it').end();
  failWrites();
  await pass(2 * minutes);
  expect(await boss.wait()).toMatchObject({ reason: 'ready', warnings: [expect.stringContaining('disk is full')] });
  failWrites(false);
  await pass(1 * minutes);
  await agents.turn('Review it').end('The review');
  expect((await boss.wait()).updates).toMatchObject([{ output: 'The review' }]);
});

test('a fault that has passed wakes no wait', async () => {
  const { boss, agents, open, pass, failWrites } = await withFlow();
  await open(1 * minutes);
  await agents.turn('Draft it').end();
  failWrites();
  await pass(2 * minutes);
  failWrites(false);
  await pass(1 * minutes);
  expect([agents.working.length, (await boss.wait()).reason]).toEqual([1, 'wait_elapsed']);
});
