import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { Agent } from './support/agents.ts';
import { office, refusal } from './support/office.ts';

const minute = 60_000;
const detailsOf = async (client, provider = 'ann', more = {}) =>
  (await client.request('members', { provider, ...more })).provider_details;
const select = (category, values) => ({
  id: category,
  category,
  currentValue: values[0] ?? '',
  options: values.map((value) => ({ value, name: '' })),
});

/** Until the test ends, every agent opens its thread with these config options. */
function offering(...configOptions) {
  const spy = vi.spyOn(Agent.prototype as never, 'choices').mockReturnValue({ configOptions });
  onTestFinished(() => spy.mockRestore());
}

test('one start of the CLI serves all who ask for an hour, also after the supervisor has gone', async () => {
  const { boss, person, agents, pass, crash, home } = await office();
  await boss.request('members', {});
  expect(agents.processes).toEqual([]);

  const models = [{ model: 'small' }, { model: 'large' }];
  const both = await Promise.all([detailsOf(boss), person.request('provider_models', { provider: 'Ann' })]);
  expect(both).toMatchObject([{ models }, { models }]);
  await crash();
  await pass(59 * minute);
  expect(await detailsOf(boss)).toMatchObject({ models, efforts: [] });
  expect([agents.processes.length, agents.alive, agents.turns, readdirSync(home.scratch)]).toEqual([1, [], [], []]);

  await pass(2 * minute);
  await detailsOf(boss);
  expect(agents.processes).toHaveLength(2);
  writeFileSync(join(home.folder, 'models/ann.json'), '{"key":');
  expect(await detailsOf(boss)).toMatchObject({ models });
});

test('another account has another list, and its key is not kept', async () => {
  const { boss, agents, env, home } = await office();
  await detailsOf(boss);
  env.TERM_PROGRAM = 'another';
  await detailsOf(boss);
  expect(agents.processes).toHaveLength(1);
  env.ANN_API_KEY = 'second-account';
  await detailsOf(boss);
  expect(agents.processes.map(({ child }) => child.command.env.ANN_API_KEY)).toEqual([undefined, 'second-account']);
  expect(readFileSync(join(home.folder, 'models/ann.json'), 'utf8')).not.toContain('second-account');
});

test('the list follows the allowed models at once, and a default that the CLI lacks does not hide it', async () => {
  const { boss, configure } = await office({ providers: { ann: { task: { model: 'retired' } } } });
  expect((await detailsOf(boss)).models).toHaveLength(2);
  await configure({ providers: { ann: { models: ['LARGE', 'unlisted'] } } });
  expect((await detailsOf(boss)).models).toEqual([{ model: 'large' }]);
});

test('a slow CLI holds a boss for ten seconds, and its late list is kept; a silent one is ended', async () => {
  const { boss, person, agents, pass, settle } = await office();
  const held = vi.spyOn(Agent.prototype, 'send').mockImplementation(() => {});
  onTestFinished(() => held.mockRestore());
  const [slow, silent] = [detailsOf(boss), person.request('provider_models', { provider: 'bob' }).catch((e) => e)];
  await settle();
  await pass(10_000);
  expect(await slow).toMatchObject({ permitted: true, models_error: expect.stringContaining('Call again') });

  const ann = agents.processes.find(({ provider }) => provider === 'ann');
  const [greeting] = held.mock.calls[held.mock.contexts.indexOf(ann)];
  held.mockRestore();
  ann.send(greeting);
  await pass(25_000);
  expect(await silent).toMatchObject({ code: 'provider_failed', message: expect.stringContaining('30 seconds') });
  expect((await detailsOf(boss)).models).toHaveLength(2);
  expect([agents.processes.length, agents.alive]).toEqual([2, []]);
});

test('where there is no list the reply says why, and a seat gets no CLI started', async () => {
  const { boss, person, nested, agents } = await office({
    providers: { bob: { enabled: false }, cat: { protocol: 'terminal' } },
  });
  const why = async (...asked) => (await detailsOf(...asked)).models_error;
  expect(await why(boss, 'codex')).toMatch(/not an executable on your PATH\. Install Codex/);
  expect(await why(boss, 'bob')).toContain('turned off');
  expect(await why(boss, 'cat')).toContain('cannot list its models');
  expect(await refusal(person.request('provider_models', { provider: 'cat' }))).toBe('unsupported');
  expect(await why(nested)).toContain('A seat cannot');
  expect(agents.processes).toEqual([]);
  offering();
  expect(await why(boss)).toContain('ann lists no models');
});

test('what a CLI lists is cleaned and cut to size', async () => {
  const unfit = ['--help', '', 'a\x1b[2Jb', 'one\ntwo', 'a\u202eb', '*', 'x'.repeat(201), 'first'];
  const many = Array.from({ length: 1500 }, (_, index) => `vendor/model-${index}`);
  offering(select('model', ['first', ...unfit, ...many]), select('thought_level', ['Low', 'low', '$(x)', 'high']));
  const { boss, person } = await office();
  const { models, efforts } = await person.request('provider_models', { provider: 'ann' });
  expect(models.map(({ model }) => model)).toEqual(['first', ...many.slice(0, 999)]);
  expect(efforts).toEqual(['low', 'high']);
  expect(await detailsOf(boss)).toMatchObject({ models: { length: 200 }, efforts, models_total: 1000 });

  const small = await boss.request('members', { provider: 'ann', max_bytes: 2000 });
  expect(JSON.stringify(small).length).toBeLessThanOrEqual(2000);
  expect(small).toMatchObject({ members: [{ provider: 'ann' }], provider_details: { models_total: 1000 } });
});

test('installed CLIs come first, and the rest are named even where their entries do not fit', async () => {
  const { boss, person } = await office();
  const ids = (entries) => entries.map(({ provider }) => provider);
  const { members, not_installed } = await boss.request('members', {});
  expect(ids(members)).toEqual(['ann', 'bob', 'cat', ...builtInIds]);
  expect(members.at(-1).error).toBe('not an executable on your PATH');
  expect(ids(await person.request('providers'))).toEqual(ids(members));

  const cut = await boss.request('members', { max_bytes: 2000 });
  expect(ids(cut.members).slice(0, 3)).toEqual(['ann', 'bob', 'cat']);
  expect([not_installed, cut.not_installed]).toEqual([builtInIds, builtInIds]);
});
