// Tests every provider against its `abilities`. Turns share a process where they can, as they do on a warm seat.
import { execFileSync } from 'node:child_process';
import { randomInt } from 'node:crypto';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect } from 'vitest';
import type { Sandbox } from '../support/sandbox.ts';
import type { Agent } from './agent.ts';
import { allow, modelCalls, sharedSeat, test, type Seat } from './seat.ts';

const unknownThread = '0a0a0a0a-0a0a-4a0a-8a0a-0a0a0a0a0a0a';
const succeeded = { status: 'succeeded' };

const agents: Agent[] = Object.values(import.meta.glob('./agents/*.ts', { eager: true })).map(({ agent }) => agent);

describe.for(agents)('$provider.id', (agent) => {
  const { provider, model, served, cost } = agent;
  const can = provider.abilities;
  const narrowest = { tier: can.tiers[0] };
  const oneCall = can.usage === 'none' ? undefined : { input_tokens: 100, output_tokens: 10 };

  /** Everything that the model has received. A stand-in acts as its own model. */
  const heard = async (box: Sandbox, seat: Seat) =>
    served ? JSON.stringify(modelCalls(box)) : (await seat.turn('[[result]] [[history]]')).text;

  const warmSeat = sharedSeat(provider, { ...narrowest, env: agent.fewRetries });

  test('a probe spends nothing, and each turn streams with its own usage', async () => {
    const { box, seat } = await warmSeat();
    expect(await seat.probe()).toMatchObject({ outcome: succeeded, text: '', usage: undefined });
    expect(modelCalls(box)).toEqual([]);

    const first = await seat.turn('[[think Pondering.]] [[stream 3 100]]');
    expect(first).toMatchObject({ outcome: succeeded, thinking: 'Pondering.', text: 'line 1\nline 2\nline 3\n' });
    expect(seat.all('taken')).toHaveLength(1);
    expect(seat.all('text').length > 1).toBe(!agent.wholeMessages);
    expect(first.usage).toEqual(oneCall && { ...oneCall, cost_usd: cost });
    expect(cost !== undefined).toBe(can.usage === 'cost');

    const second = await seat.turn('[[say 你好 👋]]');
    expect(second).toMatchObject({ outcome: succeeded, thinking: '', text: '你好 👋' });
    expect(second.usage).toEqual(first.usage);
  });

  test.runIf(served && !agent.usageAtEnd)('usage comes after each model call, and outlasts an interrupt', async () => {
    const { seat } = await warmSeat();
    const reports = () => seat.all('usage').map(({ usage }) => usage);
    seat.send('[[run true]] [[run true]] [[sleep 600000]]', allow);
    const twoCalls = { output_tokens: 20, ...(cost && { cost_usd: expect.closeTo(2 * cost, 7) }) };
    await expect.poll(() => reports().at(-1), { timeout: 60_000 }).toMatchObject(twoCalls);
    seat.thread.interrupt();
    const { outcome, usage } = await seat.finished();
    expect(outcome).toEqual({ status: 'cancelled' });
    // Claude Code also counts the call that was cut short.
    expect([200, 300]).toContain(usage.input_tokens);
    // Usage with no cost would mean that the cost cannot be counted.
    expect(reports().filter(({ cost_usd }) => cost && !cost_usd)).toEqual([]);
  });

  test.runIf(can.prompts)('asks before it acts, and does only what is allowed', async () => {
    const { box, seat } = await warmSeat();
    const command = 'cp README.md made && echo hello && exit 3';
    seat.send(`[[run ${command}]] [[say done]]`);
    const { key, ask } = await seat.first('prompt');
    const shown = agent.shownCommand?.(command) ?? command;
    expect(ask).toMatchObject({ kind: 'permission', action: { type: 'command', command: shown } });
    expect(existsSync(join(box.project, 'made'))).toBe(false);
    seat.thread.answer(key, allow);
    expect(await seat.finished()).toMatchObject({ outcome: succeeded, text: 'done' });
    expect(existsSync(join(box.project, 'made'))).toBe(true);
    expect(seat.all('tool_started')).toMatchObject([{ summary: command }]);
    const { id } = seat.all('tool_started')[0];
    const failed = agent.hidesFailedCommands ? {} : { ok: false, ...(!agent.noExitCode && { exit_code: 3 }) };
    expect(seat.all('tool_finished')).toMatchObject([{ id, output: expect.stringContaining('hello'), ...failed }]);

    const path = join(agent.resolvesLinks ? realpathSync(box.project) : box.project, 'notes.txt');
    const diff = expect.stringMatching(/^\+one\n\+two$/m);
    const written = await seat.turn(`[[write ${path} one\ntwo]]`, allow);
    const edit = { action: { type: 'edit', paths: [path], diff } };
    expect(written.asks).toMatchObject(can.tiers.includes('ask') ? [edit] : []);
    expect(seat.all('tool_started')).toMatchObject([{ summary: path, diff }]);
    expect(seat.all('tool_finished')).toMatchObject([{ ok: true }]);
    expect(readFileSync(path, 'utf8').trim()).toBe('one\ntwo');

    const denied = await seat.turn('[[run rm notes.txt]] [[result]]', { decision: 'deny', reason: 'Keep my notes.' });
    expect(denied).toMatchObject({ outcome: succeeded, deniedTools: undefined });
    expect(seat.all('tool_finished')).toMatchObject([{ ok: false }]);
    expect(await heard(box, seat)).toContain('Keep my notes.');
    expect(existsSync(path)).toBe(true);
    if (!can.questions) return;

    const asked = await seat.turn('[[ask Which colour? | Red | Blue]] [[result]]', {
      decision: 'answer',
      answers: { 'Which colour?': ['Teal'] },
    });
    expect(asked.asks).toMatchObject([
      { kind: 'question', questions: [{ question: 'Which colour?', options: [{ label: 'Red' }, { label: 'Blue' }] }] },
    ]);
    expect(agent.answersAsMessages ? await heard(box, seat) : asked.text).toContain('Teal');
    await seat.turn('[[ask Which size? | S | M]] [[result]]', { decision: 'deny', reason: 'Choose yourself.' });
    expect(await heard(box, seat)).toContain('Choose yourself.');
  });

  test.runIf(can.liveSteer)('a message joins the running turn, or else never arrives', async () => {
    const { box, seat } = await warmSeat();
    const [begun, gate] = ['begun', 'gate'].map((name) => join(box.project, name));
    seat.send(`[[run touch begun; until test -e gate; do sleep 0.05; done]] [[say unsteered]]`, allow);
    await expect.poll(() => existsSync(begun)).toBe(true);
    seat.thread.steer('[[say turned]]');
    writeFileSync(gate, '');
    expect(await seat.finished()).toMatchObject({ outcome: succeeded, text: expect.stringMatching(/turned$/) });
    expect(seat.all('steered')).toHaveLength(1);

    // At the very start or end of a turn, a steering message may or may not join the turn. The `steered` event must
    // report which happened.
    const joined = {};
    for (const edge of ['start', 'end']) {
      seat.send('[[say brief]]');
      if (edge === 'end') await seat.first('text');
      seat.thread.steer(`[[say at the ${edge}]]`);
      const { outcome, text } = await seat.finished();
      joined[edge] = seat.all('steered').length === 1;
      expect({ outcome, joined: text.includes(`at the ${edge}`) }).toMatchObject({
        outcome: succeeded,
        joined: joined[edge],
      });
    }
    seat.thread.steer('[[say while idle]]');
    const { text } = await seat.turn('[[history]]');
    expect({ start: text.includes('at the start'), end: text.includes('at the end') }).toEqual(joined);
    expect(text).not.toContain('while idle');
  });

  test('an interrupt ends the turn wherever it is, and nothing of it reaches the next', async () => {
    const { box, seat } = await warmSeat();
    const cancel = async () => {
      seat.thread.interrupt();
      expect((await seat.finished()).outcome).toEqual({ status: 'cancelled' });
    };
    seat.send('[[sleep 60000]]');
    await cancel();

    seat.send('[[think Long.]] [[stream 6000 10]]');
    await seat.first(agent.wholeMessages ? 'thinking' : 'text');
    await cancel();

    seat.send('[[sleep 60000]]');
    await cancel();

    // Find the process by its arguments, because Codex runs a command in its own pid namespace.
    const sleep = `sleep 600.${randomInt(1e9)}`;
    seat.send(`[[run exec ${sleep}]]`, allow);
    await expect.poll(() => isRunning(sleep)).toBe(true);
    await cancel();
    await expect.poll(() => isRunning(sleep)).toBe(false);

    if (can.prompts) {
      seat.send('[[run cp README.md late]]');
      const { key } = await seat.first('prompt');
      await cancel();
      expect(seat.all('prompt_withdrawn')).toEqual([{ type: 'prompt_withdrawn', key }]);
      seat.thread.answer(key, allow);
    }

    expect(await seat.turn('[[say fresh]]')).toMatchObject({ outcome: succeeded, text: 'fresh', asks: [] });
    expect(seat.all('tool_finished')).toEqual([]);
    expect(existsSync(join(box.project, 'late'))).toBe(false);
  });

  const blocks = { 401: 'invalid_api_key', 402: 'billing_error', 429: 'insufficient_quota', ...agent.blocks };
  const words = { 401: agent.signInWords ?? /invalid_api_key|log (back )?in/, 402: /billing_error/, 429: /quota/i };
  test('login, billing and quota errors are told apart, and the thread goes on', async () => {
    const { seat } = await warmSeat();
    for (const [status, code] of Object.entries(blocks).filter(([, code]) => code !== null)) {
      const { outcome, text } = await seat.turn(`[[fail ${status}]]`);
      expect(outcome).toEqual({ status: 'blocked', code, message: expect.stringMatching(words[status]) });
      expect(text).toBe('');
      expect(await seat.turn('[[say back]]')).toMatchObject({ outcome: succeeded, text: 'back' });
    }
  });

  const { reportsRetries, outlastsTest } = agent.serverFault ?? {};
  test.runIf(reportsRetries || !outlastsTest)('a server fault is not taken for those', async () => {
    const { seat } = await warmSeat();
    seat.send('[[fail 500]]');
    if (reportsRetries) expect(await seat.first('blocked')).toMatchObject({ code: 'provider_error' });
    if (outlastsTest) seat.thread.interrupt();
    const end = outlastsTest ? { status: 'cancelled' } : { status: 'failed', code: 'provider_error' };
    expect((await seat.finished()).outcome).toMatchObject(end);
  });

  // This test ends the shared seat, so it is the last to use it.
  test.runIf(can.resume)('a new process goes on in the thread, on another model', async () => {
    const { box, seat, open } = await warmSeat();
    await seat.turn('[[stream 2 0]] The word is walnut.');
    await seat.turn('[[say 再见 👋]]');
    await seat.end();

    const { sessionId } = seat.session();
    const resumed = await open({ resume: sessionId, ...(can.model && { model }) });
    // This interrupt comes before the thread is open.
    resumed.send('[[sleep 60000]]');
    resumed.thread.interrupt();
    expect((await resumed.finished()).outcome).toEqual({ status: 'cancelled' });

    const { text, usage } = await resumed.turn('[[history]]');
    expect(text).toMatch(/Your task: \[stream 2 0[^]*再见[^]*\[history\]/);
    expect(text).not.toContain('line 1');
    expect(resumed.session()).toMatchObject({ sessionId, ...(can.model && { model }) });
    expect(usage && { ...usage, cost_usd: undefined }).toEqual(oneCall);
    expect(usage?.cost_usd ?? 0).toBeLessThanOrEqual(cost ?? 0);
    if (served && can.model) expect(callsWithTools(box).at(-1).model).toBe(served);
  });

  // An id that looks like a flag matters only to a CLI that is given it as an argument.
  const request = { ...narrowest, cwd: '/', tempFolders: [], filesFolder: '/', access: 'write', options: {} };
  const resumesByFlag = provider
    .launch({ ...request, resume: unknownThread })
    .args.join()
    .includes(unknownThread);
  test.runIf(can.resume).for(resumesByFlag ? [unknownThread, '--version'] : [unknownThread])(
    'the unknown thread %s fails instead of opening blank',
    async (resume, { box, open }) => {
      const seat = await open(provider, { ...narrowest, resume });
      expect((await seat.turn('[[say hello]]')).outcome).toMatchObject({ status: 'failed', code: 'launch_error' });
      expect(seat.session()).toBeUndefined();
      expect(modelCalls(box)).toEqual([]);
    },
  );

  test.runIf(can.readOnly === 'enforced')(
    'read access outranks the full tier: it reads the temp folders, and cannot write',
    async ({ box, open, onTestFinished }) => {
      const inTmp = mkdtempSync('/tmp/seatmux-');
      onTestFinished(() => rmSync(inTmp, { recursive: true }));
      const seat = await open(provider, { access: 'read', tier: 'full' });
      for (const [index, folder] of [box.env.TMPDIR, realpathSync(box.env.TMPDIR), inTmp].entries()) {
        const brief = join(folder, `brief-${index}.txt`);
        writeFileSync(brief, 'A long brief');
        const { asks, text } = await seat.turn(`${agent.read?.(brief) ?? `[[run cat ${brief}]]`} [[result]]`, allow);
        expect(text, brief).toContain('A long brief');
        // The supervisor allows such a request without asking anyone.
        const paths = [expect.stringContaining(basename(brief))];
        const action = agent.read ? { type: 'read', paths } : { type: 'command' };
        for (const ask of asks) expect(ask).toMatchObject({ action });
      }
      // Where there is a shell, the supervisor denies a command that writes. Nothing else is asked.
      const hasShell = !agent.noShellForReading;
      for (const write of ['[[run touch new.txt]]', '[[run > new.txt]]', '[[write new.txt text]]']) {
        const { asks, outcome } = await seat.turn(write, hasShell ? { decision: 'deny' } : allow);
        expect(outcome).toMatchObject(succeeded);
        expect(asks.filter(({ action }) => !hasShell || action.type !== 'command')).toEqual([]);
      }
      if (hasShell) expect((await seat.turn('[[run git log]] [[result]]', allow)).text).toContain('Start');
      expect(existsSync(join(box.project, 'new.txt'))).toBe(false);
    },
  );

  test.runIf(can.restrictedTools)('with restricted tools the model is offered none', async ({ open }) => {
    const seat = await open(provider, { ...narrowest, restrictedTools: true });
    expect(await seat.turn('[[run touch new.txt]]', allow)).toMatchObject({
      outcome: succeeded,
      text: '[scripted model: no shell tool among: ]',
    });
  });

  test.runIf(can.tiers.includes('full') && !agent.noFullTier)('the full tier asks nothing', async ({ box, open }) => {
    agent.addHomeFolder?.(box);
    const seat = await open(provider, { tier: 'full' });
    const { asks } = await seat.turn(`[[run cp README.md ${box.home}/a]] [[write ${box.home}/b text]]`);
    expect(asks).toEqual([]);
    expect(['a', 'b'].map((name) => existsSync(join(box.home, name)))).toEqual([true, true]);
  });

  test.runIf(can.prompts && can.tiers.includes('auto'))(
    'the auto tier asks about commands and about edits elsewhere, and an effort reaches the model',
    async ({ box, open }) => {
      const choices = agent.effortOf && { effort: 'low', model: agent.takesAnyModel ? '--version' : model };
      agent.addHomeFolder?.(box);
      const seat = await open(provider, { tier: 'auto', ...choices });
      for (const write of [`[[run cp README.md ${box.home}/a]]`, `[[write ${box.home}/a text]]`]) {
        expect((await seat.turn(write)).asks).toHaveLength(1);
      }
      expect(existsSync(join(box.home, 'a'))).toBe(false);
      if (!choices) return;
      const body = callsWithTools(box).find((body) => toolsIn(body).length > 1);
      expect([body.model, agent.effortOf(body)]).toEqual([agent.takesAnyModel ? '--version' : served, 'low']);
    },
  );

  test.runIf(can.model && !agent.takesAnyModel)('a model that it lacks fails the launch', async ({ box, open }) => {
    const seat = await open(provider, { ...narrowest, model: '--version' });
    expect((await seat.turn('[[say hello]]')).outcome).toMatchObject({ status: 'failed', code: 'launch_error' });
    expect(modelCalls(box)).toEqual([]);
  });
});

/** Codex's current models are given their tools as a part of the input. */
const toolsIn = (body) => [body, body.input].flat().flatMap((holder) => holder?.tools ?? []);

const callsWithTools = (box: Sandbox) =>
  modelCalls(box).flatMap(({ body, model }) => (toolsIn(body).length > 0 ? { ...body, model } : []));

function isRunning(command: string) {
  return execFileSync('ps', ['-A', '-o', 'args='], { encoding: 'utf8' }).split('\n').includes(command);
}
