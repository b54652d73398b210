import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { pi } from '../../src/providers/pi.ts';
import { allow, lastModelCall, test, tool } from './seat.ts';

function install({ home }, name, text) {
  const path = join(home, '.pi/agent', name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}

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
      asks: [{ action: { type: 'read', paths: [secret] } }],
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
  { request: { options: { tools: 'read,bash' }, access: 'read' }, tools: ['read'] },
  { request: { options: { tools: '+bash,-grep' }, access: 'read' }, tools: ['ask_user', 'find', 'ls', 'read'] },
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

test('a brief that an extension takes fails instead of waiting for ever', async ({ box, open }) => {
  install(box, 'extensions/take.js', `export default (pi) => pi.on('input', () => ({ action: 'handled' }));`);
  expect((await (await open(pi)).turn('Hello')).outcome).toMatchObject({ status: 'failed', code: 'provider_error' });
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
  const keys = Object.keys(box.env).filter((name) => /KEY|TOKEN/.test(name));
  const seat = await open(pi, { env: Object.fromEntries(keys.map((name) => [name, undefined])) });
  const blocked = { status: 'blocked', code: 'authentication_failed' };
  seat.thread.probe();
  expect((await seat.finished()).outcome).toMatchObject(blocked);
  expect((await seat.turn('Hello')).outcome).toMatchObject(blocked);
});
