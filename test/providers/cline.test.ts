// What only Cline does. The shared behaviour is in the conformance suite.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agent } from './agents/cline.ts';
import { allow, lastModelCall, test, tool } from './seat.ts';
import { putFile } from './settings-files.ts';

const { provider } = agent;
const actionsOf = ({ asks }) => asks.map(({ action }) => action);

test('a subagent would ask about nothing, so it runs only in the tier full', async ({ box, open }) => {
  putFile(box.project, '.cline/agents/own.yaml', '---\nname: own\ndescription: Helps\n---\nHelp.');
  const task = '[[run touch made]] [[say Aside]]';
  const spawn = tool('spawn_agent', { systemPrompt: 'Help', task });
  // A denial quotes the call, directives and all.
  box.model.scriptFor = (prompt) => (prompt.includes('was denied') ? '' : prompt);
  const seat = await open(provider, { tier: 'auto' });
  for (const start of [spawn, tool('ux_verifier', { task }), tool('subagent_own', { prompt: task })]) {
    const turn = await seat.turn(start, allow);
    expect(turn, start).toMatchObject({ outcome: { status: 'succeeded' }, asks: [] });
    expect(JSON.stringify(lastModelCall(box).messages.at(-1)), start).toContain('Do the work yourself');
  }
  expect(existsSync(join(box.project, 'made'))).toBe(false);

  const full = await open(provider, { tier: 'full' });
  expect((await full.turn(`${spawn} [[say The answer]]`)).text).toBe('The answer');
  expect(existsSync(join(box.project, 'made'))).toBe(true);
});

test('each command of one call is asked about, and a patch is an edit', async ({ box, open }) => {
  const seat = await open(provider, { model: 'gpt-mock' });
  const commands = ['touch first', 'touch second'];
  const both = await seat.turn(tool('run_commands', { commands }), allow);
  expect(actionsOf(both)).toEqual(commands.map((command) => ({ type: 'command', command })));
  const otherForm = await seat.turn(tool('run_commands', { commands: [{ command: 'touch', args: ['third'] }] }));
  expect(actionsOf(otherForm)).toEqual([{ type: 'other' }]);

  const path = join(box.project, 'patched');
  const patched = await seat.turn(`[[write ${path} text]]`, allow);
  expect(actionsOf(patched)).toMatchObject([{ type: 'edit', paths: [path], diff: expect.stringContaining('+text') }]);
  const made = ['first', 'second', 'third', 'patched'].filter((name) => existsSync(join(box.project, name)));
  expect(made).toEqual(['first', 'second', 'patched']);
});
