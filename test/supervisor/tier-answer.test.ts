import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { tierAnswer } from '../../src/core/policy/tier-answer.ts';
import { sandbox } from '../support/sandbox.ts';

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
    await tierAnswer(
      ask,
      {
        tier: 'auto',
        access: 'write',
        cwd,
        env: { PATH: '/usr/bin:/bin' },
        tempFolders: ['/nowhere', tempFolder],
        ...terms,
      },
      home,
      machine,
    )
  )?.answer.decision;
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

test.for([
  ['core.hooksPath', 'git config core.hooksPath hooks', 'hooks/pre-commit'],
  ['the global core.hooksPath', 'git config --global core.hooksPath tools/hooks', 'tools/Hooks/pre-push'],
  ['a hook that is a link', 'mkdir .git/hooks; ln -s ../../check.sh .git/hooks/pre-commit', 'check.sh'],
  ['a nested repository', 'git init -q lib; git -C lib config core.hooksPath ci', 'lib/ci/pre-commit'],
  ['a git folder of another name', 'git init -q --separate-git-dir=store', 'store/config'],
  ['an included file', 'git config include.path ../shared.ini', 'shared.ini'],
  ['a filter', 'git config filter.tidy.clean "sh tools/tidy.sh %f"', 'tools/tidy.sh'],
  ["a hook runner's list", 'true', '.pre-commit-config.yaml'],
  ['a link from the home', 'touch zshrc; ln -s "$PWD/zshrc" ~/.zshrc', 'zshrc'],
  [
    "a link from a CLI's folder",
    'mkdir .claude; touch mine.json; ln -s ../mine.json .claude/settings.json',
    'mine.json',
  ],
  ["a CLI's home", 'true', 'codex-home/config.toml'],
])('auto relays an edit that grants rights through %s, and no other', async ([, setUp, path]) => {
  const { project, env: own } = await sandbox();
  const env = { ...own, CODEX_HOME: join(project, 'codex-home') };
  execFileSync('/bin/sh', ['-ec', setUp], { cwd: project, env });
  const terms = { cwd: project, env };
  expect([await decide(edit(path), terms), await decide(edit('src/a.ts'), terms)]).toEqual([undefined, 'allow']);
});

test("auto relays an edit when git's settings cannot be read", async () => {
  const { project, env } = await sandbox();
  appendFileSync(join(project, '.git/config'), '[broken');
  expect(await decide(edit('a.txt'), { cwd: project, env })).toBeUndefined();
});

test('auto allows an edit in a worktree that lies inside its bare repository', async () => {
  const { project, home, env } = await sandbox();
  const setUp = 'git clone -q --bare . ~/shop.git; git -C ~/shop.git worktree add -q work';
  execFileSync('/bin/sh', ['-ec', setUp], { cwd: project, env });
  expect(await decide(edit('a.txt'), { cwd: join(home, 'shop.git/work'), env })).toBe('allow');
});
