import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit } from '../git/worktree-pair.ts';
import { shareSupervisor } from '../support/shared-supervisor.ts';
import { socketClient } from '../support/socket-client.ts';
import { landingOffice } from './landing-office.ts';

shareSupervisor();

const log = 'git log --format=%s main';

test("a seat's commits are kept under a merge commit, or squashed if the argument or the project says so", async () => {
  const { sh, inWorktree, land, listed, setProject } = await landingOffice();
  await land(await inWorktree(`${commit('a')}; touch loose`));
  expect(await sh('git log --first-parent --format=%s; git log --format=%s main^2')).toBe(
    'Merge "The work"\nStart\nThe work\na\nStart',
  );
  setProject({ land: { squash: true } });
  const message = `-m "it's" $(touch ran)\n\n# 说明`;
  await land(await inWorktree(`${commit('b')}; ${commit('c')}`), { message });
  expect(await sh('git log -1 --format=%B; git log -1 --format=%P | wc -w')).toMatch(/\(touch ran\)\n\n# 说明\n\n *1$/);
  await land(await inWorktree(commit('d')), { squash: false, message: 'Kept' });
  expect(await sh('git log -1 --format=%s main; git log -1 --format=%s main^2')).toBe('Kept\nd');
  expect((await listed()).map(({ state }) => state)).toEqual(['clean', 'clean', 'clean']);
});

test("the person's hooks run, also from an ignored folder, and a seat's copy of them does not", async () => {
  const { sh, project, inWorktree, land, failure, hook } = await landingOffice();
  const folder = join(project, '.husky/_');
  await sh(`${commit('.gitignore', '_')}; git config core.hooksPath .husky/_`);
  const task = await inWorktree(`echo messy >a; mkdir -p .husky/_; echo exit 0 >.husky/_/pre-commit`);
  hook('pre-commit', 'echo "lint: a is messy"; exit 3', folder);
  expect((await failure(task)).error).toEqual({ code: 'hook_refused', message: expect.stringContaining('a is messy') });

  hook('pre-commit', 'echo tidy >a; git add a; echo unstaged >a', folder);
  hook('commit-msg', 'grep -q ^feat: "$1" && echo "Reviewed: yes" >>"$1"', folder);
  hook('post-merge', 'git diff --name-only ORIG_HEAD HEAD >"$HOME/merged"', folder);
  expect((await failure(task)).error.code).toBe('hook_refused');
  hook('reference-transaction', '! grep -q refs/heads/main', folder);
  expect((await failure(task, { message: 'feat: a' })).error.code).toBe('hook_refused');

  hook('reference-transaction', 'true', folder);
  expect((await land(task, { message: 'feat: a', check: 'grep tidy a' })).outcome).toBe('passed');
  expect(await sh('git log -1 --format=%B; cat a "$HOME/merged"')).toBe('feat: a\nReviewed: yes\n\ntidy\na');
  expect(await sh('cat a; git status --porcelain', task.cwd)).toBe('tidy');
});

test('every commit that a landing makes is signed, and a key that fails is no hook', async () => {
  const { sh, inWorktree, land, failure } = await landingOffice();
  const task = await inWorktree(`${commit('a')}; touch loose`);
  await sh('git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey "$HOME/key"');
  expect((await failure(task)).error.code).toBe('git_failed');
  await sh('ssh-keygen -q -t ed25519 -N "" -f "$HOME/key"');
  await land(task);
  expect(await sh('for each in main main^2; do git cat-file commit $each | grep -c ^gpgsig; done')).toBe('1\n1');
});

test("neither a copy nor a hook puts the person's or set-up's version of a tracked file in place of the work", async () => {
  const { sh, inWorktree, land, failure, setProject, hook } = await landingOffice();
  await sh(`mkdir config; ${commit('config/app', 'good')}`);
  setProject({
    check: 'grep good config/app',
    worktree: { copy: ['config'], setup: 'echo secret >>README.md; git commit -qa --no-verify -m Set-up' },
  });
  hook('pre-commit', 'git add -u');
  expect((await failure(await inWorktree('echo broken >config/app'))).error.code).toBe('check_failed');
  await land(await inWorktree('touch a'));
  expect(await sh(`git log -1 --name-only --format=; ${log}`)).toBe('a\nThe work\nconfig/app\nStart');
});

test("a signing key's passphrase is typed in the landing's pane", async () => {
  const { boss, sh, env, inWorktree, act, json } = await landingOffice();
  await sh(`ssh-keygen -q -t ed25519 -N sesame -f "$HOME/key"
    git config commit.gpgSign true; git config gpg.format ssh; git config user.signingKey "$HOME/key"`);
  const started = await act(await inWorktree('touch a'), 'land');
  await expect.poll(async () => JSON.stringify(await json('show', started.invocation_id))).toContain('passphrase');
  const { invocation_id: id } = await json('show', started.invocation_id);
  await socketClient(env, { caller: { kind: 'user' } }).request('type', { id, input: [{ keys: 'sesame\r' }] });
  expect((await boss.result(started)).landed).toBeDefined();
  expect(await sh('git cat-file commit main')).toContain('gpgsig');
});

test('with no check, hook or signing, a landing writes only the changed files, also over one that was touched', async () => {
  const { sh, inWorktree, land } = await landingOffice();
  await sh(`git config filter.count.smudge 'echo %f >>"$HOME/written"; cat'; echo '*.txt filter=count' >.gitattributes
    echo same >same.txt; ${commit('edited.txt')}`);
  const task = await inWorktree('echo new >edited.txt');
  await sh('rm ~/written; touch -t 200101010000 edited.txt');

  await land(task, { message: '\n\nTidy  \n\n\n\n# Kept\n' });
  expect(await sh('cat ~/written edited.txt; git log -1 --format=%B')).toBe('edited.txt\nnew\nTidy\n\n# Kept\n');
});
