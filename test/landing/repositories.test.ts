import { existsSync } from 'node:fs';
import { expect, test } from 'vitest';
import { addSubmodule } from '../git/shell.ts';
import { commit } from '../git/worktree-pair.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { landingOffice } from './landing-office.ts';

shareSupervisor();

test('the result is checked with its copies and set-up, which never land, and a missing set-up is pointed to', async () => {
  const { sh, inWorktree, land, failure, setProject, hook } = await landingOffice();
  await sh(
    `${commit('.gitignore', 'node_modules')}; mkdir node_modules; touch node_modules/tool; echo secret >.env.local`,
  );
  const check = 'test -f node_modules/tool';
  const bare = await inWorktree('touch a', { check });
  const hint = expect.stringMatching(/lacks the ignored node_modules .*worktree\.setup/);
  expect([bare.warnings, (await failure(bare)).warnings]).toEqual([0, 1].map(() => expect.arrayContaining([hint])));

  setProject({ worktree: { copy: ['.env*'], setup: 'mkdir node_modules; touch node_modules/tool built' } });
  const task = await inWorktree(commit('b'), { check: `${check} -a -f built && grep secret .env.local` });
  hook('pre-commit', 'git add -A');
  expect((await failure(task)).error.message).toContain('.env.local, built');
  hook('pre-commit', 'true');
  expect((await land(task)).outcome).toBe('passed');
  expect(await sh('git log --name-only --format= main | xargs')).toBe('b .gitignore README.md');
});

test('work in a submodule is checked, lands and outlives its worktree, and what git cannot carry stops a landing', async () => {
  ownSupervisor();
  const { boss, sh, inWorktree, land, failure, act, refused, script } = await landingOffice();
  await sh(`${addSubmodule('sub')}; ${addSubmodule('empty')}; git submodule deinit -q empty`);
  const task = await inWorktree('echo v2 >sub/lib; touch empty/note');
  expect(task.files_changed).toEqual(['empty/note', 'sub/lib']);
  await script(['prune']);
  expect((await refused(task, 'discard')).message).toContain('2 changed files');
  expect((await failure(task)).error.message).toContain('not checked out');

  await boss.run('[[run mv empty/note .]]', { session_id: task.session_id });
  expect(await land(task, { check: 'grep v2 sub/lib' })).toMatchObject({
    outcome: 'passed',
    files_changed: ['note', 'sub/lib'],
  });
  await act(task, 'discard');
  expect([existsSync(task.cwd), await sh('git status --porcelain; cat sub/lib')]).toEqual([false, 'v2']);
});

test('a sparse checkout under Git LFS and git-crypt is checked with all that changed, in plain files', async () => {
  const { sh, inWorktree, land } = await landingOffice();
  await sh(`git lfs install; git lfs track '*.bin'; git-crypt init; echo 'secret filter=git-crypt' >>.gitattributes
    mkdir in out; touch in/a out/a; ${commit('secret', 'one')}; git sparse-checkout set in`);
  const task = await inWorktree('mkdir out; echo large >out/new.bin; echo two >>secret');
  expect((await land(task, { check: 'cat out/new.bin secret' })).check.output).toBe('large\none\ntwo\n');
  expect(await sh('git status --porcelain; git sparse-checkout disable; cat out/new.bin secret')).toBe(
    'large\none\ntwo',
  );
});
