import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { claude } from '../../src/providers/claude.ts';
import { allow, test, tool } from './seat.ts';

const subagent = (prompt: string) => tool('Agent', { description: 'Help', subagent_type: 'general-purpose', prompt });

test('a turn lasts until its background subagent has reported, and shows none of its text', async ({ box, open }) => {
  const seat = await open(claude);
  seat.send(`${subagent('[[run touch made]] [[say from the subagent]]')} [[say early]]`);
  const { key } = await seat.first('prompt');
  await seat.first('usage');
  seat.thread.answer(key, allow);
  const { outcome, text, usage } = await seat.finished();
  expect(outcome).toEqual({ status: 'succeeded', output: 'ok' });
  expect(text).toBe('early\nok');
  expect(usage).toEqual({ input_tokens: 500, output_tokens: 50, cost_usd: 0.003 });
  expect(existsSync(join(box.project, 'made'))).toBe(true);
});

test('an interrupt ends a turn that only waits for a subagent', async ({ open }) => {
  const seat = await open(claude);
  seat.send(`${subagent('[[sleep 600000]]')} [[say early]]`);
  await seat.first('usage');
  seat.thread.interrupt();
  expect((await seat.finished()).outcome).toEqual({ status: 'cancelled' });
  expect((await seat.turn('[[say next]]')).outcome).toEqual({ status: 'succeeded', output: 'next' });
});

test('a background server holds no turn open, and its end is no part of the next', async ({ box, open }) => {
  const seat = await open(claude);
  const server = tool('Bash', { command: 'until [ -e stop ]; do sleep 0.05; done', run_in_background: true });
  expect((await seat.turn(`${server} [[say serving]]`, allow)).outcome).toEqual({
    status: 'succeeded',
    output: 'serving',
  });

  const heard = seat.events.length;
  const woken = new Promise((resolve) =>
    seat.output.on('data', (chunk) => chunk.includes('"subtype":"init"') && resolve(true)),
  );
  writeFileSync(join(box.project, 'stop'), '');
  await woken;
  expect(seat.events).toHaveLength(heard);
  expect(await seat.turn('[[say next]]')).toMatchObject({
    outcome: { status: 'succeeded', output: 'next' },
    text: 'next',
  });
});

test("the person's own allow rules do not hide a command or an edit", async ({ box, open }) => {
  mkdirSync(join(box.home, '.claude'));
  const permissions = { allow: ['Bash', 'Write', 'Edit'], defaultMode: 'acceptEdits' };
  writeFileSync(join(box.home, '.claude/settings.json'), JSON.stringify({ permissions }));
  const seat = await open(claude, { tier: 'auto' });
  const file_path = join(box.project, 'README.md');
  const edit = tool('Edit', { file_path, old_string: 'Project', new_string: 'Shop', replace_all: true });
  const { asks } = await seat.turn(`[[run ls]] ${tool('Read', { file_path })} ${edit}`);
  expect(asks).toMatchObject([
    { action: { type: 'command', command: 'ls' } },
    {
      action: {
        type: 'edit',
        paths: [file_path],
        diff: expect.stringContaining('every occurrence @@\n-Project\n+Shop'),
      },
    },
  ]);
});

test('a read task names the calls that were refused, and runs no project hook', async ({ box, open }) => {
  mkdirSync(join(box.project, '.claude'));
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: 'touch hooked' }] }] };
  writeFileSync(join(box.project, '.claude/settings.json'), JSON.stringify({ hooks }));
  const seat = await open(claude, { access: 'read' });
  const outside = tool('Read', { file_path: join(box.home, '.gitconfig') });
  expect(await seat.turn(outside)).toMatchObject({ outcome: { status: 'succeeded' }, deniedTools: ['Read'] });
  expect(existsSync(join(box.project, 'hooked'))).toBe(false);
});

test.concurrent('a usage limit in mid-task keeps its reset time', async ({ open }) => {
  const seat = await open(claude);
  const { outcome } = await seat.turn('[[run true]] [[fail 429 usage limit reached, resets 3pm]]', allow);
  expect(seat.all('blocked')[0]).toMatchObject({ code: 'insufficient_quota' });
  expect(outcome).toEqual({
    status: 'blocked',
    code: 'insufficient_quota',
    message: expect.stringContaining('resets 3pm'),
  });
});

test.concurrent('no key is a failed login, and a low balance a billing error', async ({ open }) => {
  const signedOut = await open(claude, { env: { ANTHROPIC_API_KEY: '' } });
  expect((await signedOut.turn('Hello')).outcome).toMatchObject({ status: 'blocked', code: 'authentication_failed' });
  const seat = await open(claude);
  expect((await seat.turn('[[fail 400 Your credit balance is too low]]')).outcome).toMatchObject({
    code: 'billing_error',
  });
});

test.runIf(process.getuid() === 0)(
  'as root, the full tier ends with the reason that Claude Code gives',
  async ({ open }) => {
    const seat = await open(claude, { tier: 'full' });
    await expect(seat.turn('Hello')).rejects.toThrow(/code 1:.*root/s);
  },
);

test('an unknown effort is refused with the known ones', async ({ open }) => {
  await expect(open(claude, { effort: '--help' })).rejects.toMatchObject({
    code: 'invalid_argument',
    next: expect.stringContaining('xhigh'),
  });
});

test('acceptEdits passes an edit in its folder, and still asks before a command', async ({ box, open }) => {
  const seat = await open(claude, { options: { permission_mode: 'acceptEdits' } });
  const { asks } = await seat.turn(`[[write ${box.project}/new.txt text]] [[run rm README.md]]`);
  expect(asks).toMatchObject([{ action: { type: 'command' } }]);
  expect(existsSync(join(box.project, 'new.txt'))).toBe(true);
});

test('a steer that comes during the last text is answered within the same turn', async ({ open }) => {
  const seat = await open(claude);
  seat.send('[[stream 5 200]]');
  await seat.first('text');
  seat.thread.steer('[[say steered]]');
  expect((await seat.finished()).outcome).toEqual({ status: 'succeeded', output: 'steered' });
  expect(seat.all('steered')).toHaveLength(1);
});
