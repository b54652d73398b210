import { expect, test } from 'vitest';
import type { Client } from './support/client.ts';
import { days, minutes, office } from './support/office.ts';

const titles = async (client: Client) => (await client.request('cards')).map(({ title }) => title).sort();

test('prune removes what is too old or past the count, and a dry run removes nothing', async () => {
  const { boss, person, pass } = await office({ keep_warm_seconds: 0 });
  for (const brief of ['Job A', 'Job B', 'Job C']) {
    await boss.run(brief);
    await pass(10 * days);
  }
  const dry = await person.request('prune', { history: { days: 0, keep: 0 }, dry_run: true });
  expect(dry.history?.tasks).toBe(3);
  await person.request('prune', { history: { days: 25, keep: 10 } });
  expect(await titles(person)).toEqual(['Job B', 'Job C']);
  await person.request('prune', { history: { days: 25, keep: 1 } });
  expect(await titles(person)).toEqual(['Job C']);
});

test('a result that was not received stays for a week, however few days are asked for', async () => {
  const { boss, person, agents, pass } = await office({ keep_warm_seconds: 0 });
  await boss.start('Unreceived');
  await agents.turn('Unreceived').end();
  const prune = async () => (await person.request('prune', { history: { days: 0, keep: 0 } })).history?.tasks;
  await pass(6 * days);
  expect(await prune()).toBe(0);
  await pass(2 * days);
  expect([await prune(), (await boss.wait()).reason]).toEqual([1, 'nothing_pending']);
});

test('prune spares what is unreceived, forwarded, under review, or on a seat that works or holds a message', async () => {
  const { boss, person, agents, project, pass } = await office();
  await boss.run('Spent');
  await boss.start('Unreceived');
  await agents.turn('Unreceived').end();
  const [earlier, forwarded] = [await boss.run('Earlier'), await boss.run('Forwarded')];
  await boss.start('Running', { session_id: earlier.session_id, forward: [forwarded.message_id!] });
  const holding = await boss.start('Holding');
  await person.request('message_seat', { invocation_id: holding.invocation_id, message: 'A note', when: 'after' });
  await boss.cancel(holding);
  const members = ['bob', 'cat'].map((id) => ({ id, provider: id }));
  await boss.request('round', { members, cwd: project, review: true, prompt: 'Topic', seats: ['bob'] });
  await agents.of('bob').end();
  await pass(1 * minutes);

  const before = await titles(person);
  const { history } = await person.request('prune', { history: { days: 0, keep: 0 } });
  expect(history).toMatchObject({ tasks: 1, meetings: 0, in_use: 5 });
  expect(await titles(person)).toEqual(before.filter((title) => title !== 'Spent'));
});
