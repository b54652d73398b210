// What is particular to the ACP agents that are tested against a stand-in.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { agent as antigravityAgent } from './agents/antigravity.ts';
import { agent as deepseekAgent } from './agents/deepseek.ts';
import { agent as devinAgent } from './agents/devin.ts';
import { allow, test } from './seat.ts';

const [antigravity, deepseek, devin] = [antigravityAgent, deepseekAgent, devinAgent].map(({ provider }) => provider);
const launchError = (words) => ({ status: 'failed', code: 'launch_error', message: expect.stringMatching(words) });

test.for([antigravity, devin])('$id denies the writes of a read task unasked', async (provider, { box, open }) => {
  const seat = await open(provider, { access: 'read', tier: 'full' });
  const { asks, deniedTools } = await seat.turn('[[write new.txt text]]', allow);
  expect([asks, deniedTools.length]).toEqual([[], 1]);
  expect(existsSync(join(box.project, 'new.txt'))).toBe(false);
});

describe('Antigravity', () => {
  test.for(['1.4.0', '1.5.3'])('version %s is told to update', async (version, { open }) => {
    const seat = await open(antigravity, { env: { STAND_IN_VERSION: version } });
    expect((await seat.probe()).outcome).toEqual(launchError('Update agy'));
  });

  test.for([
    [{ effort: 'high' }, 'gemini-flash-high'],
    [{ model: 'gemini-pro' }, 'gemini-pro-medium'],
    [{ model: 'gemini-pro-high', effort: 'low' }, 'gemini-pro-low'],
  ])('%j is the model %s', async ([choice, model], { open }) => {
    const seat = await open(antigravity, choice);
    await seat.probe();
    expect(seat.session().model).toBe(model);
  });

  test('a call that asks twice is relayed twice, and shown once', async ({ open }) => {
    const seat = await open(antigravity);
    expect((await seat.turn('[[run echo a | cat]]', allow)).asks).toHaveLength(2);
    expect(seat.all('tool_finished')).toMatchObject([{ ok: true }]);
  });
});

describe('DeepSeek Harness', () => {
  test('a version without ACP is told to update', async ({ open }) => {
    const seat = await open(deepseek, { env: { STAND_IN_VERSION: '0.1.0' } });
    seat.thread.probe();
    await expect.poll(() => seat.all('finished')).toMatchObject([{ outcome: launchError('Update dsh') }]);
  });

  test('a model is looked for at the provider that is named', async ({ open }) => {
    const probe = async (provider) =>
      (await (await open(deepseek, { model: 'deepseek-v4-pro', options: { provider } })).probe()).outcome;
    expect(await probe('gateway')).toEqual({ status: 'succeeded' });
    expect(await probe('elsewhere')).toEqual(launchError(/from elsewhere.*deepseek-v4-pro \(gateway\)/));
  });
});

describe('Devin', () => {
  test('a bad key and a rate limit block the task', async ({ open }) => {
    const badKey = await open(devin, { tier: 'auto', env: { WINDSURF_API_KEY: 'wrong' } });
    expect((await badKey.probe()).outcome).toMatchObject({ status: 'blocked', code: 'invalid_api_key' });
    const seat = await open(devin, { tier: 'auto' });
    expect((await seat.turn('[[fail 429 rate]]')).outcome).toMatchObject({ code: 'insufficient_quota' });
  });

  test('a thread that is open elsewhere is not continued', async ({ open }) => {
    const holder = await open(devin, { tier: 'auto' });
    await holder.turn('Hello');
    const second = await open(devin, { tier: 'auto', resume: holder.session().sessionId });
    expect((await second.probe()).outcome).toEqual(launchError('open in another process'));
  });
});
