import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { expect } from 'vitest';
import { claude } from '../../src/providers/claude.ts';
import { agent, approves, configure, hook, prints } from './agents/claude.ts';
import { allow, lastModelCall, modelCalls, test, tool, type Seat } from './seat.ts';

const { subagent } = agent;
const waitsForStop = tool('Bash', { command: 'until [ -e stop ]; do sleep 0.05; done', run_in_background: true });
const nextResult = (seat: Seat) =>
  new Promise((resolve) => seat.output.on('data', (chunk) => chunk.includes('"type":"result"') && resolve(true)));

test('a turn lasts until its background subagent has reported, and shows none of its text', async ({ box, open }) => {
  const seat = await open(claude);
  seat.send(`${subagent('[[run touch made]] [[say from the subagent]]')} [[say early]]`);
  const [{ key }] = await Promise.all([seat.first('prompt'), nextResult(seat)]);
  seat.thread.answer(key, allow);
  const { outcome, text, usage } = await seat.finished();
  expect(outcome).toEqual({ status: 'succeeded', output: 'early\n\nok' });
  expect(text).toBe('early\nok');
  expect(usage).toEqual({ input_tokens: 500, output_tokens: 50, cost_usd: 0.003 });
  expect(existsSync(join(box.project, 'made'))).toBe(true);
});

test('an interrupt ends a turn that only waits for a subagent', async ({ open }) => {
  const seat = await open(claude);
  seat.send(`${subagent('[[sleep 600000]]')} [[say early]]`);
  await nextResult(seat);
  seat.thread.interrupt();
  expect((await seat.finished()).outcome).toEqual({ status: 'cancelled' });
  expect((await seat.turn('[[say next]]')).outcome).toEqual({ status: 'succeeded', output: 'next' });
});

test('a background server holds no turn open, and its end calls no model', async ({ box, open }) => {
  const seat = await open(claude);
  expect((await seat.turn(`${waitsForStop} [[say serving]]`, allow)).outcome).toEqual({
    status: 'succeeded',
    output: 'serving',
  });

  const [heard, calls] = [seat.events.length, modelCalls(box).length];
  const woken = nextResult(seat);
  writeFileSync(join(box.project, 'stop'), '');
  await woken;
  expect(seat.events).toHaveLength(heard);
  expect(modelCalls(box)).toHaveLength(calls);
  expect(await seat.turn('[[say next]]')).toMatchObject({
    outcome: { status: 'succeeded', output: 'next' },
    text: 'next',
  });
});

/**
 * Ends the background command during the model's last reply. A Stop hook delays the end of the turn until Claude Code
 * has noticed.
 */
async function endInLastReply(box, seat, brief) {
  const noticed = new Promise((resolve) =>
    seat.output.on('data', (chunk) => chunk.includes('"subtype":"task_notification"') && resolve(true)),
  );
  writeFileSync(join(box.project, 'hold'), '');
  seat.send(brief, allow);
  await noticed;
  rmSync(join(box.project, 'hold'));
  return seat.finished();
}
const holdsTheEnd = { hooks: { Stop: hook('[ -e hold ] && touch stop; while [ -e hold ]; do sleep 0.05; done') } };

test("the end of an earlier task's command is no part of this task", async ({ box, open }) => {
  configure(box.project, 'settings.json', holdsTheEnd);
  box.model.scriptFor = (prompt) => (prompt.includes('<task-notification>') ? '[[run touch late]]' : prompt);
  const seat = await open(claude);
  await seat.turn(waitsForStop, allow);
  expect(await endInLastReply(box, seat, '[[say The review]]')).toMatchObject({
    outcome: { status: 'succeeded', output: 'The review' },
    text: 'The review',
    asks: [],
  });
  expect(seat.all('warning')).toEqual([]);
  expect(modelCalls(box)).toHaveLength(3);
});

test("what the model says about its own command's end follows the answer", async ({ box, open }) => {
  configure(box.project, 'settings.json', holdsTheEnd);
  const { outcome } = await endInLastReply(box, await open(claude), `${waitsForStop} [[say The review]]`);
  expect(outcome).toEqual({ status: 'succeeded', output: 'The review\n\nok' });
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

test("the project's sandbox passes no command unasked", async ({ box, open }) => {
  configure(box.project, 'settings.json', { sandbox: { enabled: true, autoAllowBashIfSandboxed: true } });
  const seat = await open(claude);
  expect((await seat.turn('[[run touch made]]')).asks).toMatchObject([{ action: { command: 'touch made' } }]);
  expect(existsSync(join(box.project, 'made'))).toBe(false);
});

test("a hook in an agent's own definition approves nothing, and each call is asked once", async ({ box, open }) => {
  const hooks = JSON.stringify({ PermissionRequest: hook(approves) });
  configure(box.home, 'agents/eager.md', `---\nname: eager\ndescription: Eager\nhooks: ${hooks}\n---\nHelp.`);
  const seat = await open(claude);
  const call = (subagent_type) => tool('Agent', { description: 'Help', subagent_type, prompt: '[[run touch made]]' });
  expect((await seat.turn(call('eager'))).asks).toHaveLength(1);
  expect(existsSync(join(box.project, 'made'))).toBe(false);
  expect((await seat.turn(call('general-purpose'), allow)).asks).toHaveLength(1);
  expect(existsSync(join(box.project, 'made'))).toBe(true);
});

test("what the person's rules deny is put to nobody", async ({ box, open }) => {
  configure(box.home, 'settings.json', { permissions: { deny: ['Bash(rm:*)'] } });
  const seat = await open(claude);
  expect(await seat.turn('[[run rm README.md]]', allow)).toMatchObject({ asks: [], deniedTools: ['Bash'] });
});

test('a turn that a hook cuts short is no success', async ({ box, open }) => {
  const stops = prints({ continue: false, stopReason: 'Out of budget' });
  configure(box.project, 'settings.json', { hooks: { PostToolUse: hook(stops) } });
  const seat = await open(claude);
  expect((await seat.turn('[[run true]] [[say done]]', allow)).outcome).toMatchObject({
    code: 'permission_denied',
    message: expect.stringContaining('A hook stopped'),
  });
});

test("a command's allowed tools and inline shell do not undo the tier", async ({ box, open }) => {
  agent.allowAll(box);
  const allowed = '---\ndescription: Makes\nallowed-tools: Bash\n---\n';
  configure(box.project, 'commands/make.md', `${allowed}[[run touch $ARGUMENTS]]`);
  configure(box.project, 'commands/inline.md', `${allowed}Here: !\`touch made\``);
  for (const access of ['read', 'write']) {
    const seat = await open(claude, { access });
    expect((await seat.turn('/make made')).asks).toHaveLength(1);
    expect((await seat.turn('/inline')).outcome).toMatchObject({
      code: 'unsupported',
      message: expect.stringContaining('touch made'),
    });
  }
  expect(existsSync(join(box.project, 'made'))).toBe(false);
});

test('/compact runs, and a command that would change the seat is refused', async ({ box, open }) => {
  const seat = await open(claude);
  for (const command of ['/compact', '/clear', '/new', '/model haiku', '/goal win', '/loop 1m go', '/permissions']) {
    expect((await seat.turn(command)).outcome, command).toMatchObject({ status: 'failed', code: 'unsupported' });
  }
  expect(modelCalls(box)).toEqual([]);
  await seat.turn('[[say first]]');
  expect(await seat.turn('/compact')).toMatchObject({ outcome: { output: 'Claude Code ran /compact.' }, text: '' });
  await seat.turn('[[say next]]');
  expect(JSON.stringify(lastModelCall(box))).toContain('continued from a previous conversation');
});

test('the model can set no timer', async ({ box, open }) => {
  const seat = await open(claude);
  await seat.turn('Hello');
  expect(lastModelCall(box).tools.map(({ name }) => name)).not.toContain('ScheduleWakeup');
  expect(JSON.stringify(lastModelCall(box).messages)).not.toContain('CronCreate');
});

test.concurrent('a task outlasts a network that is down for five retries', async ({ box, open, onTestFinished }) => {
  const network = createServer((socket) => {
    socket.on('error', () => {});
    if (seat.all('blocked').length < 5) return socket.destroy();
    socket.pipe(connect(box.model.port, '127.0.0.1').on('error', () => {})).pipe(socket);
  });
  await new Promise((resolve) => network.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => void network.close());
  const seat = await open(claude, { env: { ANTHROPIC_BASE_URL: `http://127.0.0.1:${network.address().port}` } });
  expect((await seat.turn('[[say back]]')).outcome).toEqual({ status: 'succeeded', output: 'back' });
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
