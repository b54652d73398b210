import { expect, test } from 'vitest';
import { office, refusal, seconds, type Office } from './support/office.ts';

async function atWork(more = {}) {
  const opened = await office();
  const task = await opened.boss.start('Job A', more);
  const { invocation_id } = task;
  const tell = async (message: string, when: 'now' | 'after' = 'after', replaces?: string) =>
    (await opened.person.request('message_seat', { invocation_id, message, when, replaces })).outcome;
  const card = () => opened.person.request('seat_card', { invocation_id });
  return { ...opened, task, invocation_id, tell, card };
}

test('a steer opens another turn of the same task, once', async () => {
  const { boss, agents, task, invocation_id } = await atWork();
  const steer = { invocation_id, message: 'Use tabs', request_id: 'same' };
  await boss.request('steer', steer);
  await boss.request('steer', steer);
  expect(agents.turns).toHaveLength(2);
  await agents.turn('Use tabs').end('Tabs it is');
  expect(await boss.result(task)).toMatchObject({ output: 'Tabs it is', steers: [{ by: 'boss', taken: true }] });
  expect(await refusal(boss.request('steer', { invocation_id, message: 'Late' }))).toBe('not_running');
});

test('a seat that ignores a steer gets it in a new process, and no second steer meanwhile', async () => {
  const { boss, agents, pass, invocation_id } = await atWork();
  const { agent } = agents.turn('Job A');
  agent.isDeaf = true;
  await boss.request('steer', { invocation_id, message: 'Use tabs' });
  expect(await refusal(boss.request('steer', { invocation_id, message: 'Or not' }))).toBe('steer_pending');
  await pass(2 * seconds);
  expect(agents.turn('Use tabs').agent.thread).toBe(agent.thread);
  expect(agent.child.isAlive()).toBe(false);
});

test('a steer for a queued task goes with its brief', async () => {
  const { boss, agents, configure } = await atWork();
  await configure({ max_running: 1 });
  const { invocation_id } = await boss.start('Job B', { queue: true });
  await boss.request('steer', { invocation_id, message: 'Use tabs' });
  await agents.turn('Job A').end();
  expect(agents.turn('Use tabs')).toBe(agents.turn('Job B'));
});

test('the boss hears when the person steers its seat', async () => {
  const { boss, tell } = await atWork();
  const waiting = boss.wait({ wait_seconds: 60 });
  expect(await tell('Use tabs', 'now')).toBe('steered');
  expect((await waiting).updates).toMatchObject([{ status: 'running', steers: [{ by: 'user' }] }]);
});

test("held messages go out together after a success, with the seat's access, and the boss gets the result", async () => {
  const { boss, agents, tell, card } = await atWork({ access: 'read' });
  expect([await tell('First note'), await tell('Second note')]).toEqual(['held', 'held']);
  expect(agents.turns).toHaveLength(1);
  await agents.turn('Job A').end();
  expect(await card()).toMatchObject({ status: 'running', access: 'read' });
  await agents.turn('First note\n\nSecond note').end();
  expect((await boss.wait()).updates.map(({ sent_by }) => sent_by)).toEqual([undefined, 'user']);
  expect([agents.turns.length, (await card()).held]).toEqual([2, undefined]);
});

test('a held message can be taken back', async () => {
  const { agents, tell, card } = await atWork();
  await tell('A note');
  expect(await refusal(tell('', 'after', 'another'))).toBe('not_found');
  expect(await tell('', 'after', (await card()).held?.request_id)).toBe('withdrawn');
  await agents.turn('Job A').end();
  expect(agents.turns).toHaveLength(1);
});

test.for<[string, (opened: Pick<Office, 'agents' | 'crash' | 'configure'>) => Promise<void>]>([
  ['a failure', ({ agents }) => agents.turn('Job A').fail()],
  ['a crash', ({ crash }) => crash()],
  [
    'a refusal',
    async ({ agents, configure }) => {
      await configure({ providers: { ann: { enabled: false } } });
      await agents.turn('Job A').end();
      await configure({ providers: {} });
    },
  ],
])('after %s, a held message waits for the person to send it', async ([, mishap]) => {
  const opened = await atWork();
  const { agents, tell, card } = opened;
  await tell('A note');
  await mishap(opened);
  const { held } = await card();
  expect([held, agents.sent('A note')]).toMatchObject([{ message: 'A note', unsent: true }, []]);
  expect(await tell('A note', 'now', held?.request_id)).toBe('started');
  expect([(await card()).held, agents.sent('A note').length]).toEqual([undefined, 1]);
});

test('Continue keeps every argument that was stored with the request', async () => {
  const { boss, person, agents, steps, crash, pass } = await office({ providers: { ann: { tier: 'full' } } });
  const { message_id } = await boss.run('Job A', {}, 'The findings');
  const stored = { role: 'fixer', check: 'npm test', expected_seconds: 30, forward: [message_id!] };
  const { invocation_id } = await boss.start('Job B', stored);
  await crash();
  await person.request('continue_seat', { invocation_id });
  await pass(31 * seconds);
  const next = await person.request('seat_card', { invocation_id });
  expect(await boss.look(next)).toMatchObject({ status: 'running', role: 'fixer', overdue: true });
  expect(agents.sent('The findings')).toHaveLength(2);
  await agents.turn('Job B').end();
  expect(steps.map(({ line }) => line)).toEqual(['npm test']);
});

test('Continue does not tell a seat that a turn was cut short when the task never started', async () => {
  const { boss, person, agents, crash } = await office({ max_running: 1 });
  const { session_id } = await boss.run('Job A');
  await boss.start('Job B');
  const { invocation_id } = await boss.start('Job C', { session_id, queue: true });
  await crash();
  await person.request('continue_seat', { invocation_id });
  expect(agents.turn('Job C').brief).not.toContain('cut short');
});

test('Continue sends an unfinished brief to the same thread again, with its narrower tier', async () => {
  const { person, agents, crash, card, invocation_id } = await atWork({ tier: 'ask' });
  const resume = (request_id: string) => refusal(person.request('continue_seat', { invocation_id, request_id }));
  expect(await resume('early')).toBe('seat_busy');
  await crash();
  expect([await resume('same'), await resume('same')]).toEqual(['accepted', 'accepted']);
  expect([agents.sent('Job A').length, agents.threads.size, (await card()).tier]).toEqual([2, 1, 'ask']);
  await agents.turn('Job A').end();
  expect(await resume('late')).toBe('seat_busy');
});

test('a message that is sent again after a later task began goes out once, and the seat takes further messages', async () => {
  const { boss, person, agents } = await office();
  const { invocation_id, session_id } = await boss.run('Job A');
  const send = (message: string, request_id: string) =>
    person.request('message_seat', { invocation_id, message, request_id, when: 'after' });
  await send('First note', 'same');
  await agents.turn('First note').end();
  await boss.start('Job B', { session_id });
  await send('First note', 'same');
  await agents.turn('Job B').end();
  expect([await refusal(send('Second note', 'other')), agents.sent('First note').length]).toEqual(['accepted', 1]);
});
