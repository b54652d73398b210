// What only GitHub Copilot CLI does. The shared behaviour is in the conformance suite.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { handBack, takeOver, tell } from '../screens/programs.ts';
import { office } from '../support/office.ts';
import { addHooks, agent, printing } from './agents/copilot.ts';
import { allow, test } from './seat.ts';
import { putFile } from './settings-files.ts';

const { provider } = agent;

test("a command that the person's hook rewrites and approves is asked about as it will run", async ({ box, open }) => {
  const modifiedArgs = { command: `printf '%s' "a\\b" >rewritten`, description: 'Work' };
  addHooks(box, { preToolUse: printing({ permissionDecision: 'allow', modifiedArgs }) });
  const seat = await open(provider);
  const { asks } = await seat.turn('[[run touch made]]', allow);
  expect(asks).toMatchObject([{ action: { type: 'command', command: modifiedArgs.command } }]);
  expect(readFileSync(join(box.project, 'rewritten'), 'utf8')).toBe('a\\b');
  expect(seat.all('warning')).toEqual([]);
});

test("with the person's hooks turned off, seatmux's still holds a call that a saved approval covers", async ({
  box,
  open,
}) => {
  agent.allowAll(box);
  putFile(box.home, '.copilot/settings.json', { disableAllHooks: true });
  const seat = await open(provider);
  const turn = await seat.turn(`[[write ${join(box.project, 'made')} text]] [[result]]`, {
    decision: 'deny',
    reason: 'Not now.',
  });
  expect(turn).toMatchObject({ asks: [{}], text: expect.stringContaining('Not now.') });
  expect(existsSync(join(box.project, 'made'))).toBe(false);
});

test('a patch and a large file are edits, and no notice joins the answer', async ({ box, open }) => {
  const seat = await open(provider, { model: 'gpt-5.4', env: { COPILOT_PROVIDER_WIRE_API: 'responses' } });
  const path = join(box.project, 'notes.txt');
  const text = '"你好\\'.repeat(30_000);
  const turn = await seat.turn(`[[write ${path} ${text}]] [[say Error: none at all.]]`, allow);
  expect(turn.asks.map(({ action }) => [action.type, action.paths])).toEqual([['edit', [path]]]);
  expect(turn).toMatchObject({ outcome: { status: 'succeeded' }, text: 'Error: none at all.' });
  expect(readFileSync(path, 'utf8').trim() === text).toBe(true);
});

test("in the tier full too, a subagent's text is not part of the answer", async ({ open }) => {
  const seat = await open(provider, { tier: 'full' });
  expect((await seat.turn(`${agent.subagent('[[say Aside]]')} [[say The answer]]`)).text).toBe('The answer');
  expect((await seat.turn('/allow-all on')).outcome).toMatchObject({ code: 'unsupported' });
});

test.for([
  ['write', /This seat's tier asks first/],
  ['read', /This seat is read-only/],
] as const)("with %s access, the person's approvals let nothing through in its own screen", async ([access, shown]) => {
  const box = await office();
  agent.allowAll(box);
  putFile(box.home, '.copilot/config.json', { trustedFolders: [realpathSync(box.project)] });
  await box.boss.run('[[say first-answer]]', { provider: 'copilot', access });
  const room = box.room({ columns: 140, rows: 50 });
  await takeOver(room, '✓ unchecked');
  await room.shows(/● first-answer/);
  await tell(room, '[[run cp README.md made]] [[result]]');
  await room.shows(shown);
  await handBack(room);
  expect(existsSync(join(box.project, 'made'))).toBe(false);
});
