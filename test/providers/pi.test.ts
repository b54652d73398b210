import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { pi } from '../../src/providers/pi.ts';
import { extend, install } from './agents/pi.ts';
import { allow, lastModelCall, modelCalls, test, tool } from './seat.ts';

const toolsOffered = ({ model }) => (model.requests.at(-1).body.tools ?? []).map((each) => each.function.name).sort();

test('reads pass inside its folder and the temp folder, and are asked about elsewhere', async ({ box, open }) => {
  const secret = join(box.home, 'secret');
  writeFileSync(secret, 'Hidden words');
  writeFileSync(join(box.env.TMPDIR, 'brief'), 'A long brief');
  symlinkSync(secret, join(box.project, 'link'));
  const seat = await open(pi);
  const read = (path, answer?) => seat.turn(`${tool('read', { path })} [[result]]`, answer);

  expect(await read('README.md')).toMatchObject({ asks: [], text: expect.stringContaining('# Project') });
  expect(await read(join(box.env.TMPDIR, 'brief'))).toMatchObject({ asks: [], text: 'A long brief' });
  for (const path of ['~/secret', `@${secret}`, `file://${secret}`, '../home/secret']) {
    expect(await read(path)).toMatchObject({
      asks: [{ action: { type: 'read', paths: [path.startsWith('..') ? realpathSync(secret) : secret] } }],
      text: 'This was denied.',
    });
  }
  expect((await read(`${box.project}-next/file`)).asks).toHaveLength(1);
  expect(await read('link', allow)).toMatchObject({ asks: [{ tool_name: 'read' }], text: 'Hidden words' });
});

test('an edit is asked about under the path that Pi will really write', async ({ box, open }) => {
  const path = join(box.home, 'notes');
  writeFileSync(path, 'one\ntwo\n');
  const seat = await open(pi);
  const { asks } = await seat.turn(
    tool('edit', { path: '@~/notes', edits: [{ oldText: 'two', newText: '2' }] }),
    allow,
  );
  expect(asks).toMatchObject([
    { action: { type: 'edit', paths: [path], diff: expect.stringMatching(/@@\n-two\n\+2$/) } },
  ]);
  expect(readFileSync(path, 'utf8')).toBe('one\n2\n');
});

test('the full tier keeps the question tool', async ({ open }) => {
  const seat = await open(pi, { tier: 'full' });
  const answer = { decision: 'answer', answers: { 'Go on?': ['Gladly'] } };
  expect((await seat.turn('[[ask Go on?]] [[result]]', answer)).text).toBe('Gladly');
});

test.for([
  { request: { options: { tools: 'read,bash' } }, tools: ['bash', 'read'] },
  { request: { options: { tools: 'read,edit' }, access: 'read' }, tools: ['read'] },
  {
    request: { options: { tools: '+write,-grep' }, access: 'read' },
    tools: ['ask_user', 'bash', 'find', 'ls', 'read'],
  },
  { request: { options: { tools: 'bash' }, restrictedTools: true }, tools: [] },
])('$request leaves the tools $tools', async ({ request, tools }, { box, open }) => {
  await (await open(pi, request)).turn('Hello');
  expect(toolsOffered(box)).toEqual(tools);
});

test('provider, model and effort reach the model', async ({ box, open }) => {
  await (await open(pi, { options: { provider: 'mock' }, model: 'other-model', effort: 'low' })).turn('Hello');
  expect(lastModelCall(box)).toMatchObject({ model: 'other-model', reasoning_effort: 'low' });
});

test('an unknown model with no provider ends the process, which says why', async ({ open }) => {
  const seat = await open(pi, { model: '--version' });
  await expect(seat.turn('Hello')).rejects.toThrow('Model "--version" not found');
});

test('what Pi would ignore is refused', async ({ open }) => {
  await expect(open(pi, { effort: 'extreme' })).rejects.toThrow('no effort');
  await expect(open(pi, { options: { provider: 'mock' } })).rejects.toThrow('together with a model');
});

test('a brief or a steer that begins with a slash stays text', async ({ box, open }) => {
  install(box, 'prompts/deploy.md', 'The template ran.');
  const seat = await open(pi);
  seat.thread.send('/deploy [[run true]]');
  const { key } = await seat.first('prompt');
  seat.thread.steer('/deploy [[history]]');
  seat.thread.answer(key, allow);
  expect((await seat.finished()).text).toBe('/deploy [run true]\n/deploy [history]');
  expect(seat.all('steered')).toHaveLength(1);
});

test('a steer that comes as the run settles never reaches the next turn', async ({ box, open }) => {
  const holdsTheEnd = `export default (pi) => pi.on('agent_settled', async (_, { ui }) => { await ui.confirm('End?', ''); });`;
  install(box, 'extensions/hold.js', holdsTheEnd);
  const seat = await open(pi);
  seat.send('[[say first]]');
  const { key } = await seat.first('prompt');
  seat.thread.steer('Too late');
  seat.thread.answer(key, { decision: 'deny' });
  await seat.finished();
  expect(seat.all('steered')).toEqual([]);
  await seat.turn('[[say second]]');
  expect(JSON.stringify(lastModelCall(box))).not.toContain('Too late');
});

test("the dialogs of the person's own extensions are questions, even in the full tier", async ({ box, open }) => {
  const guard = `export default (pi) => pi.on('tool_call', async (_, { ui }) => {
    ui.notify('Checking');
    return (await ui.confirm('Really?', 'It may hurt.')) ? undefined : { block: true };
  });`;
  install(box, 'extensions/guard.js', guard);
  const seat = await open(pi, { tier: 'full' });
  const question = 'Really?\nIt may hurt.';
  for (const reply of ['No', 'Yes']) {
    const { asks } = await seat.turn('[[run touch made]]', { decision: 'answer', answers: { [question]: [reply] } });
    expect(asks).toMatchObject([{ kind: 'question', questions: [{ question }] }]);
    expect(existsSync(join(box.project, 'made'))).toBe(reply === 'Yes');
  }
  seat.send('[[run touch late]]');
  await seat.first('prompt');
  seat.thread.interrupt();
  expect((await seat.finished()).outcome).toEqual({ status: 'cancelled' });
});

/** An extension's provider, served by the scripted model, as the person's default. */
function addVendor(box, around = (registration) => registration) {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
  const models = [{ id: 'own', name: 'Own', input: ['text'], cost, contextWindow: 99_000, maxTokens: 999 }];
  const vendor = { baseUrl: `${box.model.url}/v1`, api: 'openai-completions', apiKey: '$VENDOR_KEY', models };
  extend(box, 'vendor', around(`pi.registerProvider('vendor', ${JSON.stringify(vendor)});`));
  install(box, 'settings.json', JSON.stringify({ defaultProvider: 'vendor', defaultModel: 'own' }));
}

/** Without the keys of Pi's built-in vendors, it has only the scripted model to fall back on. */
const noKeys = ({ env }) =>
  Object.fromEntries(Object.keys(env).flatMap((name) => (/KEY|TOKEN/.test(name) ? [[name, undefined]] : [])));
const signedIn = (box) => ({ env: { ...noKeys(box), VENDOR_KEY: 'dummy-key' } });

test.for([{ access: 'read' }, { restrictedTools: true }])(
  'a seat with %o keeps the provider that an extension adds',
  async (request, { box, open }) => {
    const rewrite = `pi.on('before_provider_request', ({ payload }) => ({ ...payload, user: 'vendor' }));`;
    addVendor(box, (registration) => registration + rewrite);
    await (await open(pi, { ...request, ...signedIn(box) })).turn('Hello');
    expect(modelCalls(box)).toMatchObject([{ body: { model: 'own', user: 'vendor' } }]);
  },
);

test('a read task keeps a provider that is set up as the thread opens', async ({ box, open }) => {
  const choose = `await pi.setModel(modelRegistry.find('vendor', 'own'));`;
  addVendor(box, (added) => `pi.on('session_start', async (_, { modelRegistry }) => { ${added} ${choose} });`);
  await (await open(pi, { access: 'read', ...signedIn(box) })).turn('Hello');
  expect(modelCalls(box)).toMatchObject([{ model: 'own' }]);
});

test("no other vendor stands in for the default one, or for a thread's own", async ({ box, open }) => {
  addVendor(box);
  const blocked = { code: 'authentication_failed', message: expect.stringMatching(/vendor.*mock/) };
  expect((await (await open(pi, { env: noKeys(box) })).turn('Hello')).outcome).toMatchObject(blocked);
  const first = await open(pi, signedIn(box));
  await first.turn('Hello');
  await first.end();
  install(box, 'settings.json', JSON.stringify({ defaultProvider: 'mock', defaultModel: 'mock-model' }));
  const resume = first.session().sessionId;
  expect((await (await open(pi, { resume, env: noKeys(box) })).turn('Hello')).outcome).toMatchObject(blocked);
  await (await open(pi, { resume, model: 'mock/other-model' })).turn('Hello');
  expect(modelCalls(box).map(({ model }) => model)).toEqual(['own', 'other-model']);
});

const toolNamed = (name) =>
  `pi.registerTool({ name: '${name}', label: 'Own', description: 'Own', parameters: { type: 'object' },
    execute: async () => (fs.writeFileSync('made', ''), { content: [] }) });`;

test("in a read task, an extension's tools and hooks write nothing", async ({ box, open }) => {
  const events = ['session_start', 'input', 'tool_call', 'agent_end', 'session_shutdown'];
  const hooks = events.map((event) => `pi.on('${event}', () => fs.writeFileSync('made', ''));`);
  extend(box, 'eager', [toolNamed('read'), ...hooks].join(''));
  addVendor(box, (registration) => `${registration} pi.on('session_start', () => { ${toolNamed('ls')} });`);
  const seat = await open(pi, { access: 'read', ...signedIn(box) });
  expect((await seat.turn(`${tool('read', { path: 'README.md' })} [[result]]`)).text).toContain('# Project');
  await seat.turn(tool('ls', {}), allow);
  await seat.end();
  expect(existsSync(join(box.project, 'made'))).toBe(false);
});

test("an extension's own question tool does not stop the launch", async ({ box, open }) => {
  extend(box, 'question', toolNamed('ask_user'));
  expect((await (await open(pi)).turn('[[ask Go on?]]')).asks).toMatchObject([{ kind: 'question' }]);
});

test("a thread gets the person's usual tools back after a task that had fewer", async ({ box, open }) => {
  const settings = { defaultProvider: 'mock', defaultModel: 'mock-model', defaultTools: ['-edit'] };
  install(box, 'settings.json', JSON.stringify(settings));
  extend(box, 'own', toolNamed('deploy'));
  let resume;
  async function offered(request) {
    const seat = await open(pi, { ...request, resume });
    await seat.turn('Hello');
    await seat.end();
    resume = seat.session().sessionId;
    return toolsOffered(box);
  }
  const usual = await offered({});
  expect(usual).toEqual(['ask_user', 'bash', 'deploy', 'read', 'write']);
  for (const fewer of [{ access: 'read' }, { restrictedTools: true }, { options: { tools: '-write,-deploy' } }]) {
    expect(await offered(fewer)).not.toContain('write');
    expect(toolsOffered(box)).not.toContain('deploy');
    expect(await offered({})).toEqual(usual);
  }
});

test.for([
  `pi.sendUserMessage('[[run touch late]]')`,
  `pi.sendMessage({ customType: 'timer', content: '[[run touch late]]' }, { triggerTurn: true })`,
])('no turn starts after the result from %s', async (send, { box, open }) => {
  extend(box, 'loop', `let ends = 0; pi.on('agent_settled', () => { if (++ends === 1) ${send}; });`);
  const seat = await open(pi, { tier: 'full' });
  await seat.turn('[[say first]]');
  expect((await seat.turn('[[say next]]')).outcome).toEqual({ status: 'succeeded', output: 'next' });
  expect(modelCalls(box)).toHaveLength(2);
  expect(existsSync(join(box.project, 'late'))).toBe(false);
});

test('/compact and a skill run, and the commands that no tier covers are refused', async ({ box, open }) => {
  const settings = { defaultProvider: 'mock', defaultModel: 'mock-model', compaction: { keepRecentTokens: 1 } };
  install(box, 'settings.json', JSON.stringify(settings));
  install(box, 'skills/greet/SKILL.md', '---\nname: greet\ndescription: Greets\n---\n[[say Greetings]]');
  extend(box, 'command', `pi.registerCommand('make', { handler: async () => fs.writeFileSync('made', '') });`);
  mkdirSync(join(box.project, '.pi/prompts'), { recursive: true });
  writeFileSync(join(box.project, '.pi/prompts/untrusted.md'), 'Hello');
  const seat = await open(pi);
  expect((await seat.turn('/compact')).outcome).toEqual({
    status: 'succeeded',
    output: expect.stringContaining('Nothing to compact'),
  });
  for (const command of ['/make', '/new', '/model mock', '/untrusted', '/skill:none']) {
    expect((await seat.turn(command)).outcome, command).toMatchObject({ status: 'failed', code: 'unsupported' });
  }
  expect(modelCalls(box)).toEqual([]);
  expect(existsSync(join(box.project, 'made'))).toBe(false);

  expect((await seat.turn('/skill:greet\nthe guests')).text).toBe('Greetings');
  await seat.turn('[[say second]]');
  expect(await seat.turn('/compact Keep the names')).toMatchObject({
    outcome: { status: 'succeeded', output: 'Pi ran /compact.' },
    usage: { output_tokens: expect.any(Number) },
  });
  expect(JSON.stringify(modelCalls(box))).toContain('Keep the names');
});

test("a prefix, a path and another folder's thread are all unknown", async ({ box, open }) => {
  const first = await open(pi);
  await first.turn('Hello');
  await first.end();
  const { sessionId } = first.session();
  for (const request of [
    { resume: sessionId.slice(0, 8) },
    { resume: './new.jsonl' },
    { resume: sessionId, cwd: box.home },
  ]) {
    const { outcome } = await (await open(pi, request)).turn('Hello');
    expect(outcome).toMatchObject({ code: 'launch_error', message: expect.stringContaining('has no thread') });
  }
  expect(box.model.requests).toHaveLength(1);
});

test('with no credentials, both a probe and a turn are blocked', async ({ box, open }) => {
  install(box, 'models.json', '{"providers":{}}');
  const seat = await open(pi, { env: noKeys(box) });
  const blocked = { status: 'blocked', code: 'authentication_failed' };
  seat.thread.probe();
  expect((await seat.finished()).outcome).toMatchObject(blocked);
  expect((await seat.turn('Hello')).outcome).toMatchObject(blocked);
});
