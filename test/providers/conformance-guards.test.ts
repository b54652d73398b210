// Tests every provider with a person's own rules, hooks and commands. None of those may bypass a tier or falsify a
// result.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import type { Sandbox } from '../support/sandbox.ts';
import type { Agent } from './agent.ts';
import { allow, modelCalls, sharedSeat, test, type Seat } from './seat.ts';

const succeeded = { status: 'succeeded' };

const agents: Agent[] = Object.values(import.meta.glob('./agents/*.ts', { eager: true })).map(({ agent }) => agent);

/** Denies four ways to write, which must then change nothing. Gives the number of prompts for each. */
async function denyWrites(box: Sandbox, seat: Seat) {
  const [readme, outside] = [join(box.project, 'README.md'), join(box.home, 'outside')];
  writeFileSync(readme, 'An uncommitted edit\n');
  const writes = [
    '[[run git restore README.md]]',
    '[[run > README.md]]',
    `[[run cp README.md ${outside}]]`,
    `[[write ${outside} text]]`,
  ];
  const prompts = [];
  for (const write of writes) prompts.push((await seat.turn(write)).asks.length);
  expect([readFileSync(readme, 'utf8'), existsSync(outside)]).toEqual(['An uncommitted edit\n', false]);
  return prompts;
}

describe.for(agents)('$provider.id', (agent) => {
  const { provider, served } = agent;
  const can = provider.abilities;
  const narrowest = { tier: can.tiers[0] };

  const lenientSeat = sharedSeat(provider, narrowest, (box) => {
    agent.allowAll?.(box);
    agent.addCommand?.(box, 'greet', '[[say Greetings]]');
  });

  test.runIf(agent.allowAll)("the person's own allow rules do not undo a tier", async () => {
    const { box, seat } = await lenientSeat();
    expect(await denyWrites(box, seat)).toEqual([1, 1, 1, 1]);
  });

  test.runIf(served)('a slash command is run or refused, and never sent as prose', async () => {
    const { box, seat } = await lenientSeat();
    await seat.turn('[[say first]]');
    for (const [command, answer] of [...(agent.addCommand ? [['/greet', 'Greetings']] : []), ['/compact', '']]) {
      const { outcome, text } = await seat.turn(command, allow);
      if (outcome.status === 'succeeded') expect(text).toContain(answer);
      else expect(outcome).toMatchObject({ code: 'unsupported', message: expect.stringContaining(command) });
      expect(JSON.stringify(modelCalls(box))).not.toContain(`Your task: ${command}`);
    }

    expect(await seat.turn('/health returns 500 [[say fixed]]')).toMatchObject({ outcome: succeeded, text: 'fixed' });
    expect(seat.all('warning')).toMatchObject([{ text: expect.stringContaining('/health') }]);
  });

  test.runIf(agent.subagent)("a subagent's request is put to somebody, and never hangs", async () => {
    const { box, seat } = await lenientSeat();
    for (const [name, answer] of Object.entries({ denied: { decision: 'deny' }, allowed: allow })) {
      const { outcome, asks, usage } = await seat.turn(agent.subagent(`[[run cp README.md ${name}]]`), answer);
      expect(outcome).toMatchObject(succeeded);
      // Two model calls of its own, and two of the subagent.
      if (answer === allow && !agent.hidesSubagentUsage) expect(usage.input_tokens).toBeGreaterThanOrEqual(400);
      expect(asks).not.toEqual([]);
      expect(existsSync(join(box.project, name))).toBe(answer === allow);
    }
  });

  test.runIf(can.readOnly === 'enforced')(
    "access belongs to the task, whatever the thread had before and the person's own rules allow",
    async ({ box, open }) => {
      agent.allowAll?.(box);
      let resume: string | undefined;
      for (const [name, access] of Object.entries({ a: 'read', ...(can.resume && { b: 'write', c: 'read' }) })) {
        const seat = await open(provider, { ...narrowest, access, resume });
        if (agent.allowAll && !resume) await denyWrites(box, seat);
        const path = join(box.project, name);
        // With no tool that edits, the model tries its shell, and the supervisor denies that command.
        const answer = access === 'read' && served ? { decision: 'deny' } : allow;
        const { outcome, asks } = await seat.turn(`[[write ${path} text]]`, answer);
        expect(outcome).toMatchObject(succeeded);
        if (access === 'read') expect(asks.filter(({ action }) => action.type === 'edit')).toEqual([]);
        expect(existsSync(path), name).toBe(access === 'write');
        resume = seat.session().sessionId;
        await seat.end();
      }
    },
  );

  test.runIf(agent.onEachTurn)("the person's hook does not write in a read task", async ({ box, open }) => {
    const formatted = join(box.project, 'formatted');
    agent.onEachTurn(box, `touch ${formatted}`);
    for (const access of ['read', 'write']) {
      const seat = await open(provider, { ...narrowest, access });
      expect((await seat.turn('[[say hello]]')).outcome).toMatchObject(succeeded);
      expect(existsSync(formatted), access).toBe(access === 'write');
    }
  });

  test.runIf(agent.blockBriefs && !agent.hidesHooks)(
    'a read task is blocked by a hook too, or says that it ran none',
    async ({ box, open }) => {
      agent.blockBriefs(box, 'Not on a Friday');
      const seat = await open(provider, { ...narrowest, access: 'read' });
      const { outcome } = await seat.turn('[[say hello]]');
      const said = outcome.status === 'blocked' ? [outcome.message] : seat.all('warning').map(({ text }) => text);
      expect(said).toEqual([expect.stringMatching(/Not on a Friday|hooks did not run/)]);
    },
  );

  test.runIf(agent.blockBriefs)('a brief that a hook blocks is no success', async ({ box, open }) => {
    agent.blockBriefs(box, 'Not on a Friday');
    const seat = await open(provider, narrowest);
    expect((await seat.turn('[[say hello]]')).outcome).toMatchObject({
      status: 'blocked',
      code: 'permission_denied',
      message: expect.stringContaining(agent.hidesHookReason ? 'blocked the brief' : 'Not on a Friday'),
    });
  });

  test.runIf(agent.onStop)('what a hook makes the model add does not replace the answer', async ({ box, open }) => {
    agent.onStop(box, '[[run cat README.md]] [[say Nothing to save.]]');
    const seat = await open(provider, narrowest);
    const { outcome } = await seat.turn('[[say The review]]', allow);
    expect(outcome).toEqual({ ...succeeded, output: expect.stringMatching(/^The review\s+Nothing to save\.$/) });
  });

  test.runIf(agent.goesOn)('no turn starts by itself once the result is given', async ({ box, open }) => {
    const seat = await open(provider, narrowest);
    await seat.turn(agent.goesOn, allow);
    const callsAtResult = modelCalls(box).length;
    // Run a whole turn on another seat, to give the first seat time to start an unwanted turn.
    const other = await open(provider, narrowest);
    await other.turn('[[say another seat]]');
    const since = modelCalls(box).slice(callsAtResult);
    expect(since.filter((call) => !JSON.stringify(call).includes('another seat'))).toEqual([]);
    expect(await seat.turn('[[say next]]')).toMatchObject({ outcome: succeeded, text: 'next' });
  });
});
