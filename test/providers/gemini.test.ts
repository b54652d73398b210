// Where Gemini CLI differs from what the conformance suite covers.
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { gemini } from '../../src/providers/gemini.ts';
import { geminiDialect } from '../../src/providers/wire/acp/gemini-dialect.ts';
import { allow, modelCalls, test, tool } from './seat.ts';
import { putFile } from './settings-files.ts';

const denying = (toolName: string, argsPattern: string) =>
  `[[rule]]\ntoolName = "${toolName}"\nargsPattern = "${argsPattern}"\ndecision = "deny"\npriority = 100\n`;

test("on its default model it asks about every command, names the command's folder, and keeps a rule against a read", async ({
  box,
  open,
}) => {
  putFile(box.home, '.gemini/policies/own.toml', denying('read_file', 'secret'));
  writeFileSync(join(box.project, 'secret.txt'), 'words of the secret');
  mkdirSync(join(box.project, 'sub'));
  const seat = await open(gemini, { model: 'auto' });
  const inFolder = (dir_path: string) => tool('run_shell_command', { command: 'ls', dir_path, description: 'Look' });
  const script = [
    '[[run ls]]',
    inFolder('sub'),
    inFolder('sub] (x/../sub'),
    tool('read_file', { file_path: 'secret.txt' }),
    tool('read_file', { file_path: 'README.md' }),
    tool('invoke_agent', { agent_name: 'generalist', prompt: '[[run touch made]]' }),
  ];
  const { asks, text } = await seat.turn(script.join(' '), allow);
  expect(asks.map(({ action }) => action)).toEqual([
    { type: 'command', command: 'ls' },
    { type: 'command', command: 'ls', cwd: 'sub' },
    { type: 'other' },
  ]);
  expect(text).toContain('no "invoke_agent" tool');
  expect(JSON.stringify(modelCalls(box))).toContain('# Project');
  expect(JSON.stringify(modelCalls(box))).not.toContain('words of the secret');
  expect(seat.all('context').at(-1)).toEqual({ type: 'context', used: 110, size: 1_048_576 });

  // A limit can act in mid-turn, though only the reply tells input from output.
  seat.send('[[run true]] [[run true]] [[sleep 600000]]', allow);
  await expect.poll(() => seat.all('usage').at(-1)?.usage).toEqual({ input_tokens: 220, output_tokens: 0 });
  seat.thread.interrupt();
  expect(await seat.finished()).toMatchObject({ outcome: { status: 'cancelled' }, usage: { input_tokens: 220 } });
  expect((await seat.turn('[[run true]]', allow)).usage).toEqual({ input_tokens: 200, output_tokens: 20 });
});

test("the full tier works in an untrusted folder, on build files too, and keeps the person's deny rules", async ({
  box,
  open,
}) => {
  putFile(box.home, '.gemini/policies/own.toml', denying('run_shell_command', 'touch denied'));
  const seat = await open(gemini, { tier: 'full' });
  const { asks } = await seat.turn('[[write package.json {}]] [[run touch $(echo made)]] [[run touch denied]]');
  expect(asks).toEqual([]);
  expect(readFileSync(join(box.project, 'package.json'), 'utf8')).toBe('{}');
  expect(['made', 'denied'].map((name) => existsSync(join(box.project, name)))).toEqual([true, false]);
});

test('a turn that ends after retries of an empty reply is no success', async () => {
  const dialect = geminiDialect();
  const reply = { stopReason: 'end_turn' };
  const content = { type: 'text', text: '_[Stream interrupted. Retrying response...]_' };
  const retry = { sessionUpdate: 'agent_thought_chunk', content, _meta: { retry: true } };
  const called = { sessionUpdate: 'usage_update', used: 100 };
  const failureAfter = async (updates) => {
    for (const update of updates) dialect.updated(update);
    await dialect.settle(undefined, reply);
    return dialect.failure(reply);
  };
  expect(await failureAfter([called, retry, called])).toMatchObject({ status: 'failed', code: 'provider_error' });
  expect(
    await failureAfter([called, retry, { sessionUpdate: 'agent_message_chunk', content }, called]),
  ).toBeUndefined();
});

test('a policy that it could not load is refused', () => {
  const request = { cwd: '/', tier: 'ask', access: 'write', options: {}, tempFolders: [], filesFolder: '/a,b' };
  expect(() => gemini.launch(request)).toThrow(/comma/);
});
