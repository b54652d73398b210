import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import type { Turn } from './support/agents.ts';
import { days, minutes, office, seconds } from './support/office.ts';
import { watching } from './support/watcher.ts';

const tick = 2 * seconds;

describe('a thread', () => {
  test('keeps its first title in the room, and History shows the title of each task', async () => {
    const { boss, person } = await office();
    const first = await boss.run('Refactor the git layer');
    const second = await boss.run('Keep the old export', { session_id: first.session_id });
    const room = await watching(person);
    const third = await boss.start('Add a test', { session_id: first.session_id });
    const earlier = [first.invocation_id, second.invocation_id];
    expect(room.card(third)).toMatchObject({ title: 'Refactor the git layer', earlier });
    expect(room.card(first).earlier).toBeUndefined();
    const attached = await person.request('seat_card', { invocation_id: first.invocation_id });
    expect(attached).toMatchObject({ title: 'Refactor the git layer', earlier });
    const titles = (await person.request('cards')).map(({ title }) => title);
    expect(titles).toEqual(['Refactor the git layer', 'Keep the old export', 'Add a test']);

    await person.request('rename_seat', { invocation_id: third.invocation_id, name: 'Git' });
    expect(room.card(third).title).toBe('Git');
  });

  test("keeps a pipeline's title and the name that the person gave it, also under a later pipeline", async () => {
    const { boss, person, agents } = await office();
    const room = await watching(person);
    const head = await boss.run('Migrate orders', { keep_going: true });
    const { session_id } = head;
    const plain = await boss.run('Index them', { session_id });
    expect(room.card(plain).title).toBe('Migrate orders');
    const later = await boss.start('Drop the table', { session_id, keep_going: true });
    expect(room.card(later).title).toBe('Migrate orders');

    await person.request('rename_seat', { invocation_id: later.invocation_id, name: 'Orders' });
    expect(room.card(later).title).toBe('Orders');
    await agents.turn('Drop the table').end();
    expect(room.card(await boss.start('Once more', { session_id })).title).toBe('Orders');
  });

  test('lists only its last fifty earlier tasks', async () => {
    const { boss, person } = await office();
    const all = [await boss.run('Turn')];
    while (all.length < 53) all.push(await boss.run('Turn', { session_id: all[0]!.session_id }));
    const { earlier } = (await watching(person)).card(all.at(-1)!);
    expect(earlier).toEqual(all.slice(2, -1).map(({ invocation_id }) => invocation_id));
  });
});

test.for([{}, { keep_going: true }])('a card has its check once that has run: %o', async (more) => {
  const { boss, person, agents, step } = await office({ tier: 'full' });
  const room = await watching(person);
  const task = await boss.start('Fix it', { check: 'make', ...more });
  await agents.turn('Fix it').end();
  expect(room.card(task).check).toBeUndefined();
  await step('make').end(2, 'long output');
  expect(room.card(task).check).toEqual({ command: 'make', exit_code: 2 });
});

describe('what a seat is doing', () => {
  const call = (turn: Turn, toolCallId: string, more: object) =>
    turn.agent.update({ sessionUpdate: 'tool_call', toolCallId, status: 'in_progress', ...more });
  const finish = (turn: Turn, toolCallId: string) =>
    turn.agent.update({ sessionUpdate: 'tool_call_update', toolCallId, status: 'completed' });

  test.for([{}, { keep_going: true }])('follows its tools, its text and its check: %o', async (more) => {
    const { boss, person, agents, project, pass, step } = await office({ tier: 'full' });
    const room = await watching(person);
    const task = await boss.start('Work', { check: 'make test', ...more });
    const turn = agents.turn('Work');
    const doing = async () => {
      await pass(tick);
      const { kind, subject } = room.card(task).doing ?? {};
      return [kind, subject].filter(Boolean).join(' ');
    };
    call(turn, 'a', { kind: 'edit', locations: [{ path: join(project, 'db/schema.sql') }] });
    finish(turn, 'a');
    expect(await doing()).toBe('editing db/schema.sql');
    call(turn, 'b', { kind: 'execute', rawInput: { command: 'npm\n  test' } });
    call(turn, 'c', { kind: 'read', locations: [{ path: '/etc/hosts' }] });
    expect(await doing()).toBe('reading /etc/hosts');
    finish(turn, 'c');
    expect(await doing()).toBe('running npm test');
    finish(turn, 'b');
    expect(await doing()).toBe('thinking');
    call(turn, 'd', { kind: 'fetch', title: 'The manual' });
    expect(await doing()).toBe('calling fetch');
    await turn.say('Nearly');
    expect(await doing()).toBe('writing');
    await turn.end();
    expect(await doing()).toBe('checking make test');
    await step('make test').end();
    expect(await doing()).toBe('');
  });

  test('is in the snapshot with its last sign of life, masked and short, and no script with `only` gets it', async () => {
    const { boss, person, script, agents, pass } = await office();
    const task = await boss.start('Work');
    const command = `deploy --key sk-ant-api03-${'a1B2'.repeat(10)} ${'x '.repeat(100)}`;
    call(agents.turn('Work'), 'a', { kind: 'execute', rawInput: { command } });
    const at = Date.now();
    await pass(11 * minutes);
    const { doing } = (await watching(person)).card(task);
    expect(doing).toEqual({ kind: 'running', subject: expect.stringMatching(/^deploy --key \[masked\].{1,110}$/), at });

    const narrow = await watching(script, [task.invocation_id]);
    await agents.turn('Work').say('Back');
    await pass(minutes);
    expect(narrow.updates()).toHaveLength(1);
    expect([narrow.card(task).doing, narrow.today()]).toEqual([undefined, undefined]);
  });

  test('costs one update a tick however many seats are busy, and two a minute while they only write', async () => {
    const { boss, person, agents, pass } = await office();
    const room = await watching(person);
    for (const name of ['A', 'B', 'C', 'D']) {
      await boss.start(`Work ${name}`);
      await agents.turn(`Work ${name}`).say('Hello');
      await pass(7 * seconds);
    }
    const updatesIn = async (ms: number, act: (turn: Turn, time: number) => unknown) => {
      const before = room.updates().length;
      for (let time = 0; time < ms; time += 500) {
        for (const turn of agents.working) await act(turn, time);
        await pass(500);
      }
      return room.updates().length - before;
    };
    await updatesIn(4 * seconds, (turn) => turn.say('more'));
    expect(await updatesIn(minutes, (turn) => turn.say('more'))).toBe(2);
    const busy = await updatesIn(10 * seconds, (turn, time) => {
      call(turn, `${time}`, { kind: 'execute', rawInput: { command: `step ${time}` } });
      return turn.spend(1, 1, 0.25);
    });
    expect(busy).toBe(5);
    await pass(tick);
    expect(room.cards().at(-1)).toMatchObject({ usage: { cost_usd: 5 }, doing: { subject: 'step 9500' } });
    expect(await updatesIn(minutes, () => {})).toBe(0);
  });
});

describe("today's usage", () => {
  test('counts running tasks and a pipeline once, and is exact until a task reports no cost', async () => {
    const { boss, person, agents, pass, useGit } = await office({ tier: 'full' });
    useGit();
    await boss.start('Land it', { worktree: true, land: true });
    agents.turn('Land it').write('a.txt');
    await agents.turn('Land it').spend(10, 5, 1);
    await agents.turn('Land it').end();
    await boss.start('Has used nothing');
    const room = await watching(person);
    expect(room.updates()[0]!.today).toMatchObject({ tasks: 1, with_cost: 1, cost_usd: 1 });

    await boss.start('Running');
    await agents.turn('Running').spend(10, 5, 0.5);
    await pass(tick);
    expect(room.today()).toMatchObject({ tasks: 2, with_cost: 2, cost_usd: 1.5 });
    await agents.turn('Has used nothing').end();
    await pass(tick);
    expect(room.today()).toMatchObject({ tasks: 3, with_cost: 2, cost_usd: 1.5 });
    expect((await person.request('usage', { since: 0 })).total).toEqual(room.today());
  });

  test('starts again at midnight', async () => {
    const { boss, person, agents, pass } = await office();
    await pass(new Date().setHours(23, 59, 50) - Date.now());
    await boss.start('Late');
    await agents.turn('Late').spend(10, 5, 1);
    await agents.turn('Late').end();
    const room = await watching(person);
    expect(room.today()).toMatchObject({ cost_usd: 1 });
    await pass(10 * seconds + tick);
    expect(room.today()).toMatchObject({ tasks: 0, with_cost: 0 });
    expect((await person.request('usage', { since: Date.now() - days })).total).toMatchObject({ cost_usd: 1 });
  });
});
