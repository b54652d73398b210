// Where Kilo departs from OpenCode. The shared behaviour is in the conformance suite.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { agent } from './agents/kilo.ts';
import { allow, lastModelCall, test, tool } from './seat.ts';
import { putFile } from './settings-files.ts';

test('a skill runs no shell code below the tier full, and no tool waits for a screen', async ({ box, open }) => {
  putFile(
    box.home,
    '.config/kilo/skills/help/SKILL.md',
    '---\nname: help\ndescription: Help\n---\nAdvice !`touch made`',
  );
  const seat = await open(agent.provider, { tier: 'auto' });
  expect((await seat.turn(`${tool('skill', { name: 'help' })} [[result]]`, allow)).text).toContain('Advice');
  expect(existsSync(join(box.project, 'made'))).toBe(false);
  const tools = lastModelCall(box).tools.map((each) => each.function.name);
  expect(tools.filter((name) => ['bash', 'question', 'suggest'].includes(name))).toEqual(['bash']);
});
