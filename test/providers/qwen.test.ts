// Where Qwen Code differs from what the conformance suite covers.
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test as plainTest } from 'vitest';
import { qwen } from '../../src/providers/qwen.ts';
import { tell } from '../screens/programs.ts';
import { office } from '../support/office.ts';
import { png } from '../support/png.ts';
import { openTerminal } from '../support/terminal.ts';
import { configure } from './agents/qwen.ts';
import { allow, modelCalls, test, tool } from './seat.ts';
import { putFile } from './settings-files.ts';

const helper = { description: 'Help', subagent_type: 'general-purpose' };

test("it keeps the person's deny rules, names a command's folder, tells its plan, and has no subagent", async ({
  box,
  open,
}) => {
  configure(box, { permissions: { deny: ['Bash(touch *)'] }, tools: { todoWrite: { enabled: true } } });
  const settings = readFileSync(join(box.home, '.qwen/settings.json'), 'utf8');
  const directory = join(box.project, 'sub');
  mkdirSync(directory);
  const seat = await open(qwen, { model: 'gpt-5.5', effort: 'low' });
  const script = [
    '[[run touch denied]]',
    tool('run_shell_command', { command: 'ls', directory }),
    tool('todo_write', { todos: [{ id: '1', content: 'Fix', status: 'in_progress' }] }),
    tool('agent', { ...helper, prompt: '[[write made text]]' }),
  ];
  const { asks, text } = await seat.turn(script.join(' '), allow);
  expect(asks.map(({ action }) => action)).toEqual([{ type: 'command', command: 'ls', cwd: directory }]);
  expect(existsSync(join(box.project, 'denied'))).toBe(false);
  expect(seat.all('tool_finished').at(-1)).toMatchObject({
    ok: true,
    exit_code: 0,
    output: expect.not.stringContaining('PGID'),
  });
  expect(text).toContain('no "agent" tool');
  expect(seat.all('plan').at(-1)?.steps).toEqual([{ text: 'Fix', state: 'current' }]);
  expect(seat.all('context').at(-1)).toEqual({ type: 'context', used: 100, size: 272_000 });
  expect(readFileSync(join(box.home, '.qwen/settings.json'), 'utf8')).toBe(settings);

  const spent = await seat.turn('[[fail 429 quota exhausted and will reset tomorrow]]');
  expect(spent.outcome).toMatchObject({ status: 'blocked', code: 'insufficient_quota' });
});

test('in the full tier a subagent runs in the foreground, and counts, on a model that only variables set up', async ({
  box,
  open,
}) => {
  putFile(box.home, '.qwen/settings.json', { $version: 4 });
  const env = { OPENAI_API_KEY: 'dummy-key', OPENAI_BASE_URL: `${box.model.url}/v1`, OPENAI_MODEL: 'mock-model' };
  const seat = await open(qwen, { tier: 'full', model: 'gpt-5.5', env });
  const brief = (name: string) => ({ ...helper, prompt: `[[run touch ${name}]] [[say Touched.]]` });
  const script = tool('agent', brief('later')) + tool('agent', { ...brief('now'), run_in_background: false });
  const { outcome, text, usage } = await seat.turn(`${script} [[say Done.]]`);
  expect(outcome).toMatchObject({ status: 'succeeded' });
  expect(text).toMatch(/foreground[^]*Done\.$/);
  expect(text).not.toContain('Touched.');
  expect(['later', 'now'].map((name) => existsSync(join(box.project, name)))).toEqual([false, true]);
  expect(usage).toEqual({ input_tokens: 500, output_tokens: 50 });
  expect(seat.session().model).toBe('gpt-5.5');
  // Qwen Code does not tell whether such a model can see.
  seat.send('[[say Seen.]]', undefined, [{ mimeType: 'image/png', data: png(100).toString('base64') }]);
  expect((await seat.finished()).outcome).toMatchObject({ code: 'unsupported' });
  await seat.end();

  const resumed = await open(qwen, { resume: seat.session().sessionId, model: 'third-model', env });
  expect(await resumed.turn('[[run touch unasked]]')).toMatchObject({ asks: [{ kind: 'permission' }] });
  expect(modelCalls(box).at(-1).model).toBe('third-model');
});

plainTest("the person's thread is listed as open, and can be continued through a link to its folder", async () => {
  const { boss, json, env, project } = await office();
  const screen = openTerminal(['qwen'], { env, cwd: project, rows: 50 });
  await screen.shows('Type your message');
  await tell(screen, 'Plan the coupons [[say hand-made]]');
  await screen.shows(/hand-made(?!\])/);
  const { sessions } = await json('sessions', 'qwen');
  expect(sessions).toMatchObject([{ open: 'yes', first_words: 'Plan the coupons [[say hand-made]]' }]);
  const request = { provider: 'qwen', cwd: project, session_id: sessions[0].session_id };

  await tell(screen, '/quit');
  await screen.exited;
  expect(await boss.run('[[history]]', request)).toMatchObject({ output: expect.stringContaining('Plan the coupons') });
});
