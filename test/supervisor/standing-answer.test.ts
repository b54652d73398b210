import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { standingAnswer } from '../../src/supervisor/prompts/standing-answer.ts';

const root = mkdtempSync(join(tmpdir(), 'seatmux-test-'));
const [cwd, tempFolder, home] = ['project', 'tmp', 'project/state'].map((name) => join(root, name));
for (const folder of [join(cwd, '.git'), tempFolder, home, join(root, 'project-two')])
  mkdirSync(folder, { recursive: true });
symlinkSync(root, join(cwd, 'up'));
symlinkSync(join(root, 'not-yet'), join(cwd, 'dangling'));
symlinkSync('.git', join(cwd, 'harmless'));
symlinkSync(cwd, join(root, 'alias'));
afterAll(() => rmSync(root, { recursive: true }));

async function decide(action, terms = {}) {
  const ask = { kind: 'permission', tool_name: 'tool', input: {}, action };
  const machine = new LocalMachine({ homeId: 'test' });
  return (
    await standingAnswer(
      ask,
      { tier: 'auto', access: 'write', cwd, tempFolders: ['/nowhere', tempFolder], ...terms },
      home,
      machine,
    )
  )?.decision;
}
const edit = (...paths) => ({ type: 'edit', paths });
const command = { type: 'command', command: 'ls' };

test.each([
  'a.txt',
  'new/folder/a.txt',
  `${cwd}/a.txt`,
  `${root}/alias/a.txt`,
  '.gitignore',
  '.github/ci.yml',
  '.claude/worktrees/x/a.txt',
])('auto allows an edit of %s', async (path) => expect(await decide(edit(path))).toBe('allow'));

test.each([
  '../a.txt',
  `${root}/project-two/a.txt`,
  'up/a.txt',
  'up/../project/a.txt',
  'dangling',
  '~/a.txt',
  '.git/hooks/pre-commit',
  '.GIT/config',
  'harmless/config',
  'package/.git',
  '.claude/settings.json',
  '.codex/config.toml',
  '.mcp.json',
  'state/config.json',
  'a\0b',
])('auto relays an edit of %j', async (path) => {
  expect(await decide(edit('a.txt', path))).toBeUndefined();
});

test('auto relays commands, and an edit that names no file', async () => {
  expect([await decide(command), await decide(edit())]).toEqual([undefined, undefined]);
});

test('ask relays edits, and full allows everything', async () => {
  expect(await decide(edit('a.txt'), { tier: 'ask' })).toBeUndefined();
  expect(await decide(command, { tier: 'full' })).toBe('allow');
});

test('read access outranks the tier', async () => {
  const terms = { tier: 'full', access: 'read' };
  expect([await decide(edit('a.txt'), terms), await decide(command, terms)]).toEqual(['deny', undefined]);
});

test('only the temp folder is read unasked', async () => {
  expect(await decide({ type: 'read', paths: [join(tempFolder, 'brief.md')] }, { tier: 'ask' })).toBe('allow');
  expect(await decide({ type: 'read', paths: [join(root, 'secret')] })).toBeUndefined();
});
