import { expect, test } from 'vitest';
import { Refusal } from '../../src/protocol/refusal.ts';
import { stagedRoom } from './staged-room.ts';

const [next, previous, clear] = ['\x0e', '\x10', '\x15'];
const members = () => ({
  members: ['codex', 'pi'].map((provider) => ({ provider, model: '*', default: true })),
  permissions: { codex: 'auto', pi: 'auto' },
  orchestration: { seats: {} },
  review: {},
});
const list = {
  models: [{ model: 'big-1' }, { model: 'small', efforts: ['low'] }, { model: 'big-2' }],
  efforts: ['low', 'high'],
};

test('the form asks for a list only at the field, never waits for it, and takes a model that is not listed', async () => {
  let answer;
  const provider_models = ({ provider }) =>
    provider === 'pi'
      ? Promise.reject(new Refusal('provider_failed', 'Pi is signed out.', { next: 'Sign in.' }))
      : (answer ??= deferred()).promise;
  const start = () => ({ invocation_id: 'new', status: 'running' });
  const room = await stagedRoom({ replies: { members, provider_models, start } });
  const press = async (...keys) => {
    for (const each of keys) await room.press(each);
    await room.pass(120);
  };
  await press('c', 'Build', '\t', '\t');
  expect(answer).toBeUndefined();
  await press('\t', 'BIG');
  expect(room.text()).toContain('Asking codex…');
  answer.resolve(list);
  await press();
  expect(room.text()).toMatch(/│ +big-1 · big-2 +│/);
  await press(next, next);
  expect(room.text()).toMatch(/Model +big-2/);
  await press(clear, previous, previous, '\t');
  expect(room.text()).toMatch(/Model +small[^]*▸ Effort.*\n│ +low +│/);

  await press('\x1b[A', '\x1b[A', '\x1b[A', 'p', '\t', '\t', clear, 'unlisted');
  expect(room.text()).toContain('No list: Pi is signed out. Sign in.');
  await press('\t', 'max', '\r');
  expect(room.requests.at(-1)[1]).toMatchObject({
    provider: 'pi',
    provider_options: { model: 'unlisted', effort: 'max' },
  });
});

function deferred() {
  let resolve;
  const promise = new Promise((given) => (resolve = given));
  return { promise, resolve };
}

test("a provider's defaults are chosen from its list, starting at the one that it has", async () => {
  const card = { provider: 'codex', path: '/bin/codex', tier: 'auto', tiers: ['auto'], cooldowns: [] };
  const replies = { providers: () => [card], provider_version: () => ({}), provider_models: () => list };
  const room = await stagedRoom({ replies, settings: { providers: { codex: { task: { model: 'small' } } } } });
  await room.press('5');
  await room.pass(120);
  for (const keys of ['\r', '\t\t\t']) await room.press(keys);
  await room.pass(120);
  expect(room.text()).toMatch(/▸ Task model +small.*\n│ +small · big-1 · big-2/);
  await room.press(next);
  expect(room.text()).toMatch(/Task model +big-1/);
});
