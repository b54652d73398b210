// Where Gemini CLI differs from what the conformance suite covers.
import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { gemini } from '../../src/providers/gemini.ts';
import { geminiDialect } from '../../src/providers/wire/acp/gemini-dialect.ts';
import { geminiSettings } from '../support/clis/gemini.ts';
import { farOffice } from '../machines/far-office.ts';
import { allow, lastModelCall, modelCalls, test, tool } from './seat.ts';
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

  // Usage arrives in mid-turn, so a limit can act on it. Only the final reply separates input from output tokens.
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

const rule = (decision: string, priority: number, lines: string) =>
  `[[rule]]\ndecision = "${decision}"\npriority = ${priority}\n${lines}\n`;
const shell = 'toolName = "run_shell_command"';
const commandsOf = (asks) => asks.map(({ action }) => action.command ?? action.type);

test("a call that the person's policies deny is no request, and a call that they allow still is", async ({
  box,
  open,
}) => {
  const denied = rule('deny', 10, 'toolName = "*"\ndenyMessage = "Not \\"here\\" \\u007f"');
  const annotated = rule('deny', 20, 'toolName = "*"\nmcpName = "db"\ntoolAnnotations = { "read only" = false }');
  putFile(box.home, '.gemini/policies/a.toml', denied + annotated + denying('write_file', 'locked'));
  const allowed = rule('allow', 50, 'toolName = ["read_file", "write_file"]');
  putFile(box.home, '.gemini/policies/b.toml', allowed + rule('allow', 50, `${shell}\ncommandPrefix = "git"`));
  const seat = await open(gemini, { tier: 'auto' });
  const commands = '[[run touch made]] [[run git status]] [[run git status && touch chained]]';
  const read = tool('read_file', { file_path: 'README.md' });
  const { asks } = await seat.turn(`${commands} [[write locked x]] [[write free x]] ${read}`, allow);
  expect(commandsOf(asks)).toEqual(['git status', 'edit']);
  expect(['made', 'chained', 'locked', 'free'].filter((name) => existsSync(join(box.project, name)))).toEqual(['free']);
  expect(JSON.stringify(modelCalls(box))).toContain('# Project');
});

test('the policies that settings name deny too, and a project cannot lift a denial', async ({ box, open }) => {
  const paths = { policyPaths: ['~/mine'], adminPolicyPaths: ['$HOME/admin.toml'] };
  const tools = { core: ['read_file', 'run_shell_command(echo)'] };
  putFile(box.home, '.gemini/settings.json', `// Mine\n${JSON.stringify({ ...geminiSettings, ...paths, tools })}`);
  const echo = (decision, priority, word) => rule(decision, priority, `${shell}\ncommandPrefix = "echo ${word}"`);
  putFile(box.home, 'mine/a.toml', echo('deny', 500, 'mine') + echo('allow', 900, 'admin'));
  putFile(box.home, 'mine/b.toml', rule('deny', 500, 'toolName = "read_file"\nargsPattern = "README"'));
  putFile(box.home, 'admin.toml', echo('deny', 1, 'admin'));
  putFile(box.project, '.gemini/settings.json', { policyPaths: ['team.toml'] });
  putFile(box.project, 'team.toml', echo('deny', 500, 'team') + echo('allow', 900, 'mine'));
  const seat = await open(gemini, { access: 'read' });
  const script = ['echo mine', 'echo admin', 'echo team', 'ls', 'echo free'].map((command) => `[[run ${command}]]`);
  const { asks } = await seat.turn(`${script.join(' ')} ${tool('read_file', { file_path: 'README.md' })}`, allow);
  expect(commandsOf(asks)).toEqual(['echo free']);
  expect(JSON.stringify(modelCalls(box))).not.toContain('# Project');
});

test.for([
  ['policies/own.toml', '[[rule]\n', /own\.toml could not be read: \w+/],
  ['policies/own.toml', rule('deny', 1, `${shell}\nmodes = ["never"]`), /own\.toml could not be read: rule\.0\.modes/],
  ['settings.json', '{ "policyPaths": [', /settings\.json could not be read/],
  ['settings.json', '{ "policyPaths": ["$UNSET/a"] }', /settings\.json could not be read: .*\$UNSET/],
  ['settings.json', '{ "policyPaths": ["~/loop"] }', /loop could not be read: .*symbolic links/],
  ['settings.json', '{ "policyPaths": ["/a,b"] }', /comma/],
])('no seat starts while %s holds %j', async ([name, text, message], { box, open }) => {
  symlinkSync('loop', join(box.home, 'loop'));
  putFile(box.home, `.gemini/${name}`, text);
  await expect(open(gemini).then(() => 'started')).rejects.toThrow(message);
});

test('on another machine, the tier auto grants no denied edit, and a broken policy fails the task', async () => {
  const { boss, configure, far, via, there } = await farOffice('env');
  const [home, project] = [join(far.root, 'moved'), far.project];
  // Only that machine knows of this variable.
  configure({ machines: { big: { via: [...via, `GEMINI_CLI_HOME=${home}`] } } });
  putFile(home, '.gemini/settings.json', geminiSettings);
  const task = { provider: 'gemini', ...there };
  putFile(home, '.gemini/policies/own.toml', denying('write_file', 'locked'));
  expect(await boss.run('[[write locked x]] [[write free x]]', task)).toMatchObject({ status: 'succeeded' });
  expect(['locked', 'free'].filter((name) => existsSync(join(project, name)))).toEqual(['free']);

  putFile(home, '.gemini/policies/own.toml', '[[rule]');
  expect(await boss.run('[[write locked x]]', task)).toMatchObject({
    status: 'failed',
    error: { code: 'launch_error', message: expect.stringContaining('own.toml could not be read') },
  });
});

test('with only an API key, a new process continues a thread and leaves the settings alone', async ({ box, open }) => {
  // Gemini CLI treats this variable as a choice of sign-in method, so redirect its calls through `fetch` instead.
  const url = box.env.GOOGLE_GEMINI_BASE_URL;
  delete box.env.GOOGLE_GEMINI_BASE_URL;
  const redirect = `const real = fetch; globalThis.fetch = (to, init) => real(String(to).replace(/^https:..[^/]+/, '${url}'), init);`;
  putFile(box.root, 'redirect.cjs', redirect);
  const env = { NODE_OPTIONS: `--require ${join(box.root, 'redirect.cjs')}` };
  // A deprecated key makes Gemini CLI save the file.
  putFile(box.home, '.gemini/settings.json', { ...geminiSettings, security: {}, tools: { approvalMode: 'default' } });
  const first = await open(gemini, { env });
  expect((await first.turn('Remember the walrus.')).outcome).toMatchObject({ status: 'succeeded' });
  await first.end();
  const second = await open(gemini, { env, resume: first.session().sessionId });
  expect((await second.turn('Go on.')).outcome).toEqual({ status: 'succeeded' });
  expect(JSON.stringify(lastModelCall(box))).toMatch(/walrus.*Go on/);
  expect(readFileSync(join(box.home, '.gemini/settings.json'), 'utf8')).not.toContain('selectedType');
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
