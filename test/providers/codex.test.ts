import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, vi } from 'vitest';
import { codex } from '../../src/providers/codex.ts';
import { longestOutageMs } from '../../src/providers/wire/app-server/turn.ts';
import { defaultModel } from './agents/codex-default-model.ts';
import { writeRules } from './agents/codex.ts';
import { allow, modelCalls, test, tool } from './seat.ts';

const patch = (body: string) => `[[run apply_patch <<'PATCH'\n*** Begin Patch\n${body}\n*** End Patch\nPATCH]]`;

test('an edit names every file of its patch, and where one is moved to', async ({ box, open }) => {
  writeFileSync(join(box.project, 'old.txt'), 'gone\n');
  const seat = await open(codex);
  const target = join(box.home, 'moved.md');
  const { asks } = await seat.turn(
    patch(`*** Update File: README.md\n*** Move to: ${target}\n@@\n-# Project\n+# Shop\n*** Delete File: old.txt`),
  );
  const [{ action }] = asks;
  expect(action.paths.toSorted()).toEqual([
    target,
    ...['README.md', 'old.txt'].map((name) => join(realpathSync(box.project), name)),
  ]);
  expect(action.diff).toMatch(/^-# Project\n\+# Shop$/m);
  expect(action.diff).toMatch(/^-gone$/m);
  expect(existsSync(target)).toBe(false);
});

test("a seat leaves the person's config as it was, and a resume takes the new access", async ({ box, open }) => {
  const config = () => readFileSync(join(box.home, '.codex/config.toml'), 'utf8');
  const before = config();
  const seat = await open(codex, { tier: 'full' });
  expect((await seat.turn('[[run true]]')).usage).toEqual({ input_tokens: 200, output_tokens: 20 });
  await seat.end();
  const resumed = await open(codex, { resume: seat.session().sessionId, access: 'read' });
  expect((await resumed.turn('[[run touch made]]')).usage).toEqual({ input_tokens: 200, output_tokens: 20 });
  expect(existsSync(join(box.project, 'made'))).toBe(false);
  expect(config()).toBe(before);
});

test("a config that hands approvals to Codex's own reviewer does not hide them", async ({ box, open }) => {
  const path = join(box.home, '.codex/config.toml');
  writeFileSync(path, `approvals_reviewer = "auto_review"\napproval_policy = "never"\n${readFileSync(path, 'utf8')}`);
  const seat = await open(codex);
  expect((await seat.turn('[[run touch made]]')).asks).toHaveLength(1);
});

test("a subagent's request is relayed, but its text and its end are not the turn's", async ({ box, open }) => {
  const seat = await open(codex);
  const spawn = tool('spawn_agent', { message: '[[run touch made]] [[say from the subagent]]' });
  const subagentEnded = new Promise((resolve) =>
    seat.output.on('data', (chunk) => chunk.includes('"turn/completed"') && resolve(true)),
  );
  seat.send(`${spawn} [[run until [ -e stop ]; do sleep 0.05; done]]`, allow);
  await subagentEnded;
  expect(existsSync(join(box.project, 'made'))).toBe(true);
  expect(seat.all('finished')).toEqual([]);
  writeFileSync(join(box.project, 'stop'), '');
  expect(await seat.finished()).toMatchObject({ outcome: { status: 'succeeded', output: 'ok' }, text: 'ok' });
});

test('under a real model name, tools called from code are asked about too', async ({ box, open }) => {
  const seat = await open(codex, { model: defaultModel });
  const { asks, outcome } = await seat.turn('[[run touch made]] [[write new.txt text]] [[say done]]', allow);
  expect(asks).toMatchObject([
    { action: { type: 'command' } },
    { action: { type: 'edit', paths: [join(realpathSync(box.project), 'new.txt')] } },
  ]);
  expect(outcome).toEqual({ status: 'succeeded', output: 'done' });
});

test('a missing key variable is named', async ({ open }) => {
  const seat = await open(codex, { env: { SCRIPTED_API_KEY: '' } });
  expect((await seat.turn('Hello')).outcome).toMatchObject({ message: expect.stringContaining('SCRIPTED_API_KEY') });
});

test('the sandbox option runs commands unasked, and only inside that sandbox', async ({ box, open }) => {
  const seat = await open(codex, { tier: 'full', options: { sandbox: 'workspace-write' } });
  expect((await seat.turn(`[[run touch made]] [[run touch ${box.home}/outside]]`)).asks).toEqual([]);
  expect([join(box.project, 'made'), join(box.home, 'outside')].map(existsSync)).toEqual([true, false]);
});

test('a steer that comes before the turn is under way joins it', async ({ open }) => {
  const seat = await open(codex);
  seat.send('[[run true]] [[say first]]', allow);
  seat.thread.steer('[[say steered]]');
  expect((await seat.finished()).outcome).toEqual({ status: 'succeeded', output: 'steered' });
  expect(seat.all('steered')).toHaveLength(1);
});

describe.for(['mock-model', defaultModel])('under %s', (model) => {
  const run = (cmd: string, more = {}) => tool('exec_command', { cmd, ...more });

  test('a request to leave the sandbox says so, with or without a reason or a rule', async ({ box, open }) => {
    writeRules(box.home, 'prefix_rule(pattern=["touch"], decision="allow")');
    const first = await open(codex, { model });
    const outside = join(box.home, 'outside');
    // This command never fails, because Codex would retry it outside the sandbox if it failed immediately.
    const write = `touch ${outside} 2>&-; true`;
    const leaving = { sandbox_permissions: 'require_escalated' };
    const reasoned = { ...leaving, justification: 'It writes elsewhere.' };
    await first.turn(run(write, leaving));
    await first.end();

    const seat = await open(codex, { model, resume: first.session().sessionId });
    const placed = async (brief: string, answer?) =>
      (await seat.turn(brief, answer)).asks.map(({ action }) => action.sandbox);
    const unexplained = model === defaultModel ? 'unknown' : 'outside';
    expect(await placed(run(write, leaving) + run('ls', reasoned) + run('touch a', reasoned))).toEqual([
      unexplained,
      'outside',
      unexplained,
    ]);
    expect(await placed(run(write), allow)).toEqual(['inside']);
    expect(existsSync(outside)).toBe(false);
    await seat.turn(run(write, reasoned), allow);
    expect(existsSync(outside)).toBe(true);
  });

  test('what is typed into a shell is shown, and each later task has to ask for it', async ({ box, open }) => {
    const seat = await open(codex, { model });
    const type = (session_id: number, name: string) => tool('write_stdin', { session_id, chars: `touch ${name}\n` });
    const sessionIn = (text: string) => Number(/session.id\W+(\d+)/i.exec(text)[1]);
    const made = (name: string) => existsSync(join(box.project, name));
    /** Opens a shell and types into it, in one task. */
    async function openShell(name: string) {
      const calls = modelCalls(box).length;
      box.model.scriptFor = (prompt) => {
        const [, second] = modelCalls(box).slice(calls);
        const session = second && sessionIn(JSON.stringify(second.body.input.findLast(({ output }) => output)));
        return `${prompt} ${type(session, name)} [[say ${session}]]`;
      };
      const { asks, text } = await seat.turn(run('sh', { tty: true, yield_time_ms: 250 }), allow);
      box.model.scriptFor = (prompt) => prompt;
      expect(asks).toHaveLength(1);
      expect(seat.all('tool_started').at(-1)).toMatchObject({ name: 'write_stdin', summary: `"touch ${name}\\n"` });
      await expect.poll(() => made(name)).toBe(true);
      return Number(text);
    }

    const shells = [await openShell('first'), await openShell('second')];
    for (const shell of shells.toReversed()) {
      expect((await seat.turn(type(shell, 'later'))).asks).toMatchObject([
        { tool_name: 'write_stdin', input: { command: expect.stringContaining('touch later') } },
      ]);
    }
    expect(made('later')).toBe(false);
    await seat.turn(type(shells[0], 'allowed'), allow);
    await expect.poll(() => made('allowed')).toBe(true);
  });

  test('a subagent that still works at the end is stopped, and the result says so', async ({ box, open }) => {
    const seat = await open(codex, { model, tier: 'full' });
    const message = '[[run echo $$ > pid.new; mv pid.new pid; exec sleep 600]]';
    const spawn = tool('spawn_agent', { message, ...(model === defaultModel && { task_name: 'a' }) });
    await seat.turn(`${spawn} [[run until [ -e pid ]; do sleep 0.05; done]]`);
    expect(seat.all('warning')).toMatchObject([{ text: expect.stringContaining('1 of its subagents') }]);
    const pid = Number(readFileSync(join(box.project, 'pid'), 'utf8'));
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow(), 120_000);
    expect(await seat.turn('[[say next]]')).toMatchObject({ text: 'next' });
    expect(seat.all('warning')).toEqual([]);
  });
});

test("a subagent's shell takes no input in a later task", async ({ box, open }) => {
  const seat = await open(codex, { model: defaultModel });
  const wait = tool('wait_agent', {});
  const shell = tool('exec_command', { cmd: 'sh', tty: true, yield_time_ms: 250 });
  await seat.turn(tool('spawn_agent', { task_name: 'a', message: shell }) + wait, allow);
  const outputs = () =>
    JSON.stringify(modelCalls(box).flatMap(({ body }) => body.input.filter(({ output }) => output)));
  const session_id = Number(/session_id\W+(\d+)/.exec(outputs())[1]);
  const message = tool('write_stdin', { session_id, chars: 'touch made\n' });
  await seat.turn(tool('followup_task', { target: 'a', message }) + wait);
  expect(outputs()).toContain(`Unknown process id ${session_id}`);
});

describe('a question that does not block', () => {
  const question = '[[ask Which colour? | Red | Blue]]';
  const answer = { decision: 'answer', answers: { 'Which colour?': ['[[say Teal it is]]'] } };

  /** Codex's own turn is over, and nobody has answered yet. */
  async function waitingSeat(open) {
    const seat = await open(codex, { model: defaultModel });
    const ended = new Promise((resolve) =>
      seat.output.on('data', (chunk) => chunk.includes('"turn/completed"') && resolve(true)),
    );
    seat.send(`${question} [[say The review]]`);
    await ended;
    expect(seat.all('finished')).toEqual([]);
    return { seat, ...(await seat.first('prompt')) };
  }

  test('holds the task until the model has heard its answer', async ({ open }) => {
    const { seat, key, ask } = await waitingSeat(open);
    expect(ask.questions).toEqual([{ question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }]);
    seat.thread.answer(key, answer);
    expect(await seat.finished()).toMatchObject({
      outcome: { status: 'succeeded', output: 'The review\n\nTeal it is' },
      usage: { input_tokens: 300 },
    });
  });

  test('lets a steer through, and can be cancelled', async ({ open }) => {
    const { seat, key } = await waitingSeat(open);
    seat.thread.steer('[[say steered]]');
    await seat.first('steered');
    seat.thread.interrupt();
    expect((await seat.finished()).outcome).toEqual({ status: 'cancelled' });
    expect(seat.all('prompt_withdrawn')).toMatchObject([{ key }]);
    expect(await seat.turn('[[say next]]')).toMatchObject({ text: 'next' });
  });

  test('has its answer join a turn that still runs', async ({ box, open }) => {
    const seat = await open(codex, { model: defaultModel, tier: 'full' });
    seat.send(`${question} [[run until [ -e gate ]; do sleep 0.05; done]] [[say unanswered]]`);
    await seat.first('tool_started');
    seat.thread.answer((await seat.first('prompt')).key, answer);
    writeFileSync(join(box.project, 'gate'), '');
    expect((await seat.finished()).outcome).toEqual({ status: 'succeeded', output: 'Teal it is' });
  });
});

test("/compact is run, and a command of Codex's own screen is refused", async ({ box, open }) => {
  const seat = await open(codex);
  await seat.turn('[[say first]]');
  expect((await seat.turn('/compact')).outcome).toEqual({ status: 'succeeded', output: 'Codex ran /compact.' });
  expect(modelCalls(box)).toHaveLength(2);
  expect((await seat.turn('/review')).outcome).toMatchObject({ code: 'unsupported' });
  expect(modelCalls(box)).toHaveLength(2);
});

test('a model that cannot be reached is waited for, but not for ever', async ({ box, open }) => {
  await box.model.close();
  const seat = await open(codex);
  seat.send('Hello');
  expect((await seat.first('blocked')).message).toContain('waiting for network');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + longestOutageMs });
  onTestFinished(() => void vi.useRealTimers());
  expect((await seat.finished()).outcome).toMatchObject({
    status: 'failed',
    message: expect.stringContaining('3 minutes'),
  });
});
