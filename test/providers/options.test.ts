import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { builtInProviders } from '../../src/providers/built-in.ts';
import { allow, test } from './seat.ts';

const providers = Object.fromEntries(builtInProviders.map((provider) => [provider.id, provider]));
const request = { cwd: '/', tier: 'ask', access: 'write', tempFolders: [], filesFolder: '/' };

test.for([
  ['grok', { permission_mode: 'acceptEdits' }, 'unsupported'],
  ['grok', { agent: 'mine', max_turns: 2 }, 'unsupported'],
  ['codebuddy', { fallback_model: 'other' }, 'unsupported'],
  ['deepseek', { stored_credentials: false }, 'unsupported'],
  ['deepseek', { provider: 'gateway' }, 'invalid_argument'],
  ['antigravity', { project: 'shop' }, 'unsupported'],
])('%s refuses %j, which it could only imitate', ([id, options, code]) => {
  expect(() => providers[id].launch({ ...request, options })).toThrow(expect.objectContaining({ code }));
});

test.for([
  ['grok', { permission_mode: 'auto' }],
  ['codebuddy', { permission_mode: 'acceptEdits' }],
  ['deepseek', { permission_mode: 'workspace-write' }],
  ['antigravity', { mode: 'auto' }],
  ['devin', { permission_mode: 'smart' }],
])('%s with %j does more unasked than the tier auto allows', ([id, options]) => {
  expect(providers[id].tierOf(options)).toBe('full');
});

test('Grok stops at max_turns, and says so', async ({ box, open }) => {
  const seat = await open(providers.grok, { options: { max_turns: 1 } });
  const { outcome } = await seat.turn('[[run cp README.md a]] [[run cp README.md b]] [[run cp README.md c]]', allow);
  expect(outcome).toMatchObject({ status: 'failed', message: expect.stringContaining('max_turns') });
  expect(existsSync(join(box.project, 'c'))).toBe(false);
});

test('a Grok thread that was read-only gets its tools back with write access', async ({ box, open }) => {
  const reader = await open(providers.grok, { access: 'read' });
  await reader.turn('Hello');
  await reader.end();
  const writer = await open(providers.grok, { resume: reader.session().sessionId });
  await writer.turn('[[run cp README.md made]]', allow);
  expect(existsSync(join(box.project, 'made'))).toBe(true);
});
