import { expect, test } from 'vitest';
import type { Client } from './support/client.ts';
import { days, office, refusal } from './support/office.ts';

const eventsOf = async (client: Client, since?: string) => (await client.request('events', { since })).events;
const typesOf = async (client: Client, since?: string) => (await eventsOf(client, since)).map(({ type }) => type);

test("a task's life is told in order, and a cursor gives what came after it", async () => {
  const { boss, script, agents, step } = await office({ max_running: 1, rules: { allow: ['npm test'] } });
  const first = await boss.start('Job A', { check: 'npm test' });
  const second = await boss.start('Job B', { queue: true });
  await agents.turn('Job A').askToRun('make');
  await boss.answer('allow');
  await agents.turn('Job A').spend(10, 5, 0.25);
  await agents.turn('Job A').end();
  await step('npm test').end(1);

  const events = await eventsOf(script);
  const usage = { input_tokens: 10, output_tokens: 5, cost_usd: 0.25 };
  expect(events).toMatchObject([
    { type: 'task_accepted', invocation_id: first.invocation_id, kind: 'task', provider: 'ann', title: 'Job A' },
    { type: 'task_started', invocation_id: first.invocation_id },
    { type: 'task_accepted', invocation_id: second.invocation_id },
    { type: 'task_waiting', waiting: { on: 'slot' } },
    { type: 'prompt_opened', invocation_id: first.invocation_id, source: 'seat', summary: 'make' },
    { type: 'prompt_closed', prompt_id: events[4]!.prompt_id, decision: 'allow', by: 'boss' },
    { type: 'task_ended', status: 'succeeded', outcome: 'check_failed', usage },
    { type: 'task_started', invocation_id: second.invocation_id },
  ]);
  expect(events[0]).not.toHaveProperty('outcome');
  expect(await eventsOf(script, events[4]!.cursor)).toEqual(events.slice(5));
});

test('after a crash at any write, every task and prompt that began has ended exactly once', async () => {
  for (let write = 1, hasCrashed = true; hasCrashed; write++) {
    const { boss, script, agents, crashAtWrite, close } = await office();
    const crash = crashAtWrite(write);
    const start = () => boss.start('Work', { request_id: 'same' });
    await start().catch(start);
    await agents.working[0]?.askToRun('make');
    await boss.answer('deny').catch(() => {});
    await agents.working[0]?.end();
    hasCrashed = crash.hasHappened();
    crash.callOff();
    const events = await eventsOf(script);
    expect(events.map(({ type }) => type).join(' ')).toMatch(
      /^task_accepted (task_started (prompt_opened prompt_closed )?)?task_ended$/,
    );
    expect(events.at(-1)!.outcome).toBe((await boss.wait()).updates[0]!.outcome);
    await close();
  }
});

test('a prompt that the policy answers is no event', async () => {
  const { boss, script, agents } = await office({ rules: { allow: ['make'] } });
  await boss.start('Work');
  expect(await agents.turn('Work').askToRun('make')).toMatchObject({ answer: 'allow' });
  expect(await typesOf(script)).toEqual(['task_accepted', 'task_started']);
});

test("a round ends once, after its members' tasks", async () => {
  const { boss, script, agents, project } = await office();
  const members = [
    { id: 'ann', provider: 'ann' },
    { id: 'bob', provider: 'bob' },
  ];
  const { group_id } = await boss.request('round', { members, cwd: project, prompt: 'Topic', seats: ['ann', 'bob'] });
  const { cursor } = await script.request('events', { since: 'now' });
  for (const { id } of members) await agents.of(id).end();
  const round_id = `${group_id}-r1`;
  expect(await eventsOf(script, cursor)).toMatchObject([
    { type: 'task_ended', part_of: round_id, step: 'ann' },
    { type: 'task_ended', part_of: round_id, step: 'bob' },
    { type: 'round_ended', round_id, group_id, status: 'finished' },
  ]);
});

test('a pipeline is told apart from its parts, and a later review rewrites no event', async () => {
  const { boss, script, agents } = await office();
  const first = await boss.start('First');
  const { cursor } = await script.request('events', { since: 'now' });
  const { invocation_id } = await boss.start('Feature', { review: 'bob', after: [first.invocation_id] });
  await agents.turn('First').end();
  await agents.turn('Feature').end();
  await agents.of('bob').end('Verdict: fail');
  const events = await eventsOf(script, cursor);
  expect(events.filter((event) => event.invocation_id === invocation_id)).toMatchObject([
    { type: 'task_accepted', kind: 'pipeline' },
    { type: 'task_waiting', waiting: { on: 'dependency' } },
    { type: 'task_started' },
    { type: 'task_ended', outcome: 'review_failed' },
  ]);
  expect(events.filter(({ type, part_of }) => type === 'task_ended' && part_of)).toMatchObject([
    { kind: 'task', part_of: invocation_id, step: 'work', outcome: 'unchecked' },
    { kind: 'task', part_of: invocation_id, step: 'review' },
  ]);
});

test('prune removes events with their tasks, and refuses only a cursor that would miss some', async () => {
  const { boss, person, pass } = await office({ keep_warm_seconds: 0 });
  await boss.run('Old');
  const old = await eventsOf(person);
  await pass(10 * days);
  await boss.run('New');
  await person.request('prune', { history: { days: 5, keep: 10 } });
  const left = await eventsOf(person);
  expect(left.map(({ title }) => title)).toEqual(['New', 'New', 'New']);
  expect(await eventsOf(person, old.at(-1)!.cursor)).toEqual(left);
  expect(await refusal(eventsOf(person, old.at(-2)!.cursor))).toBe('cursor_expired');
});

test('a cursor that is malformed or from another history is refused', async () => {
  const other = await office();
  await other.boss.run('Elsewhere');
  const foreign = await eventsOf(other.script);
  await other.close();
  const { boss, script } = await office();
  await boss.start('Here');
  for (const { cursor } of foreign) expect(await refusal(eventsOf(script, cursor))).toBe('cursor_expired');
  for (const cursor of ['', '3', '0-00000000', 'yesterday'])
    expect(await refusal(eventsOf(script, cursor))).toBe('invalid_argument');
});
