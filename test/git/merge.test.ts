import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { commit, withWorktree } from './worktree-pair.ts';

test('commits, edits, deletions and untracked files all arrive, beside what the person has done since', async () => {
  const { person, seat, merge, work } = await withWorktree(`${commit('old')}; ${commit('.gitignore', 'a.log')}`);
  await seat(`${commit('committed')}; echo more >>README.md; rm old; touch untracked a.log`);
  await person(`${commit('theirs')}; echo edit >>theirs; touch staged loose; git add staged`);
  expect(await work()).toMatchObject({ commits: 1, files: { length: 4 } });

  expect(await merge()).toBe(await person('git rev-parse main'));
  expect(await person('git ls-tree --name-only main | xargs')).toBe('.gitignore README.md committed theirs untracked');
  expect(await person('git status --porcelain')).toBe('A  staged\n M theirs\n?? loose');
  expect(await work()).toMatchObject({ commits: 0, files: [] });
  expect(await merge()).toBeUndefined();

  await seat('echo again >>README.md');
  expect((await work()).files).toEqual([{ path: 'README.md', added: 1, removed: 0 }]);
  await merge();
  expect(await person('cat README.md')).toBe('# Project\nmore\nagain');
});

test('odd names and binary files are listed, shown and merged as they are', async () => {
  const { worktree, project, merge, work, diff, refusal, person } = await withWorktree();
  const names = ['a b', `q"u'o`, 'line\nbreak', 'a\ttab', '说明.md', '-rf', ':(top)*', '$(touch x)'];
  const bytes = Buffer.from([0, 255, 13, 10, 128]);
  for (const name of names) writeFileSync(join(worktree.path, name), `${name}\n`);
  writeFileSync(join(worktree.path, 'image'), bytes);
  expect((await work()).files.map(({ path }) => path).sort()).toEqual([...names, 'image'].sort());
  expect(await diff()).toMatch(/Binary files .*image differ[^]*\+\+\+ b\/说明.md/);

  for (const name of names) writeFileSync(join(project, name), 'mine');
  const message = await refusal();
  for (const name of names) expect(message).toContain(name);
  await person('git clean -fq');
  await merge();
  for (const name of names) expect(readFileSync(join(project, name), 'utf8')).toBe(`${name}\n`);
  expect(readFileSync(join(project, 'image'))).toEqual(bytes);
});

test.each([
  ['a conflict', 'echo a >README.md; touch fine', commit('README.md'), /conflicts with main in: README.md\./],
  ["the person's edit", 'echo a >README.md; touch fine', 'echo b >>README.md', /uncommitted work in .*: README.md\./],
  ["the person's staged file", 'echo a >new', 'echo b >new; git add new', /uncommitted work in .*: new\./],
  ["the person's ignored file", 'echo a >local', 'echo local >.gitignore; echo b >local', /local/],
  ["the person's file where a folder would go", 'mkdir spot; touch spot/a', 'echo b >spot', /spot/],
  [
    "the person's ignored file where a folder would go",
    'mkdir spot; touch spot/a',
    'echo spot >.gitignore; echo b >spot',
    /spot/,
  ],
  [
    "the person's file in an ignored folder",
    'mkdir out; echo a >out/a',
    'echo out >.gitignore; mkdir out; echo b >out/a',
    /out\/a/,
  ],
  [
    "the person's unfinished merge",
    'touch a',
    `git checkout -qb side; ${commit('b')}; git checkout -q main; git merge -q --no-ff --no-commit side`,
    /middle of a merge/,
  ],
  [
    "the person's unfinished rebase",
    'touch a',
    `${commit('b')}; git rebase -q --exec false HEAD~ || true`,
    /middle of a rebase/,
  ],
  ["a stale lock on the person's index", 'touch a', 'touch .git/index.lock', /index.lock[^]*Nothing was changed/],
  ['a stale lock on the branch', 'touch a', 'touch .git/refs/heads/main.lock', /main.lock[^]*Nothing was changed/],
  ['a base branch that is gone', 'touch a', 'git branch -m renamed', /main no longer exists/],
])('%s stops a merge, and nothing changes', async (_, bySeat, byPerson, message) => {
  const { person, seat, refusal } = await withWorktree();
  await seat(bySeat);
  await person(byPerson);
  expect(await refusal()).toMatch(message);
});

test('a worktree that began on a detached HEAD has no branch to go to', async () => {
  const { seat, refusal, work } = await withWorktree('git checkout -q --detach');
  await seat(commit('a'));
  expect(await refusal()).toContain('detached HEAD');
  expect(await work()).toMatchObject({ commits: 1, files: [{ path: 'a' }] });
});

test('a rebase that the seat left half done is not merged', async () => {
  const { person, seat, refusal } = await withWorktree();
  await person(commit('README.md', 'theirs'));
  await seat(`${commit('README.md', 'ours')}; ${commit('later')}; git rebase main || true`);
  expect(await refusal()).toMatch(/unresolved conflicts in: README.md/);
  await seat('echo both >README.md; git add README.md');
  expect(await refusal()).toContain('rebase');
});

test('a conflict that the seat has resolved is merged, also before it commits', async () => {
  const { person, seat, merge, work } = await withWorktree();
  await person(commit('README.md', 'theirs'));
  await seat(`${commit('README.md', 'ours')}; git merge main || true; echo both >README.md; git add README.md`);
  await merge();
  expect(await person('cat README.md')).toBe('both');
  expect(await work()).toMatchObject({ commits: 0, files: [] });
});

test('the base branch gets the work wherever it is checked out, or if it is nowhere', async () => {
  const { person, seat, merge } = await withWorktree();
  await person('git checkout -qb elsewhere; echo mine >a');
  await seat('echo first >a');
  await merge();
  expect(await person('git show main:a; cat a; git branch --show-current')).toBe('first\nmine\nelsewhere');

  await person('git worktree add -q ../second main');
  await seat('echo second >a');
  await merge();
  expect(await person('cat a ../second/a; git -C ../second status --porcelain')).toBe('mine\nsecond');
});

test('no hook runs, and nothing is signed', async () => {
  const hooks = 'post-checkout pre-commit pre-merge-commit post-merge reference-transaction';
  const { person, seat, merge } = await withWorktree(`mkdir .git/hooks; for hook in ${hooks}; do
      printf '#!/bin/sh\ntouch "$HOME/ran"\n' >.git/hooks/$hook; chmod +x .git/hooks/$hook; done
    git config commit.gpgSign true; git config gpg.program false; git config merge.ff false`);
  await seat('touch a');
  await merge();
  expect(await person('git log -1 --format=%s; ls "$HOME"')).toBe('--the title\na tree');
});

test('a worktree that has lost its link is not taken for part of a repository around it', async () => {
  const { person, seat, work } = await withWorktree();
  await person('cd "$HOME"; git clone -q --bare ../project .git; git config core.bare false; git reset -q');
  await seat('rm .git');
  await expect(work()).rejects.toThrow('not a git repository');
});

test('a file and a folder can take the place of each other', async () => {
  const { person, seat, merge, work } = await withWorktree(
    `mkdir was-folder; touch was-folder/a; ${commit('was-file')}`,
  );
  await seat('rm -r was-file was-folder; mkdir was-file; touch was-file/a; ln -s was-file was-folder');
  await merge();
  expect(await person('git ls-files | xargs; git status --porcelain')).toBe('README.md was-file/a was-folder');
  expect(await work()).toEqual({ commits: 0, files: [] });
});

test('a file that cannot be written, as on a full disk, leaves the checkout as it was', async () => {
  const { person, seat, refusal } = await withWorktree(
    `${commit('gone')}; ${commit('.gitattributes', '"z filter=full"')}`,
  );
  await seat('rm gone; mkdir new; echo a >new/a; echo edit >README.md; echo z >z');
  await person(
    'git config filter.full.smudge false; git config filter.full.clean cat; git config filter.full.required true',
  );
  expect(await refusal()).toMatch(/filter[^]*Nothing was changed/);
  expect(await person('ls | xargs')).toBe('README.md gone');
});

test('a stale lock in the worktree does not turn a merge into a failure', async () => {
  const { person, seat, merging, work } = await withWorktree();
  await seat('touch a "$(git rev-parse --git-dir)/index.lock"');
  const { commit: tip, warnings } = await merging();
  expect([tip, warnings]).toEqual([await person('git rev-parse main'), [expect.stringContaining('index.lock')]]);
  expect(await work()).toEqual({ commits: 0, files: [] });
});

test.each(['main', 'elsewhere'])(
  'a commit that arrives during a merge is kept, with %s checked out',
  async (branch) => {
    const { person, seat, merge } = await withWorktree(`${commit('.gitattributes', '"README.md merge=slow"')}`);
    await person(`${commit('README.md', 'theirs')}; git checkout -qB ${branch}
    git config merge.slow.driver 'if mkdir "$HOME/once"; then git update-ref refs/heads/main $(git commit-tree -p main -m Meanwhile main:); fi'`);
    await seat('echo ours >README.md; touch a');
    await merge();
    expect(await person('git log --first-parent --format=%s main | xargs')).toMatch(/^Merge work Meanwhile README.md/);
  },
);

test('the base branch is "ours" to a merge driver', async () => {
  const { person, seat, merge } = await withWorktree(commit('.gitattributes', '"README.md merge=ours"'));
  await person(`git config merge.ours.driver true; ${commit('README.md', 'kept')}`);
  await seat('echo lost >README.md; touch a');
  await merge();
  expect(await person('cat README.md')).toBe('kept');
});

// macOS refuses such names.
test.runIf(process.platform === 'linux')('a name that is not UTF-8 is carried as it is, both ways', async () => {
  const { person, seat, merge, update, work } = await withWorktree();
  await seat(`echo a >"$(printf 'mine\\351')"`);
  await person(commit(`"$(printf 'theirs\\351')"`));
  await update();
  expect((await work()).files).toHaveLength(1);
  await merge();
  expect(await person('git ls-files; git status --porcelain')).toBe('README.md\n"mine\\351"\n"theirs\\351"');
});
