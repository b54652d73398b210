import { expect, test } from 'vitest';
import { commit, withWorktree } from './worktree-pair.ts';

const files = 'git ls-files | xargs';
const clean = { commits: 0, files: [] };

test.each([
  ['uncommitted', 'touch mine'],
  ['committed', commit('mine')],
])('a commit that the person dropped does not come back with %s work', async (_, bySeat) => {
  const { person, seat, merge, work, paths } = await withWorktree(commit('dropped'));
  await seat(bySeat);
  await person('git reset -q --hard HEAD~');
  expect(await paths()).toEqual(['mine']);
  await merge();
  expect(await person(`${files}; git log --format=%s | xargs`)).toBe('README.md mine\n--the title Start');
  expect(await work()).toEqual(clean);
});

test.each([
  ['merged', `${commit('mine')}; git merge -q --no-edit main`],
  ['merged without a commit', `${commit('mine')}; git merge -q --no-commit main`],
  ['rebased onto', `${commit('mine')}; git rebase -q main`],
  ['fast-forwarded to', 'git merge -q main; touch mine'],
])('what the seat %s is not its work, also once the person has dropped it', async (_, bySeat) => {
  const { person, seat, merge, paths } = await withWorktree();
  await person(commit('later'));
  await seat(bySeat);
  expect(await paths()).toEqual(['mine']);
  await person(`git reset -q --hard HEAD~; ${commit('instead')}`);
  expect(await paths()).toEqual(['mine']);
  await merge();
  expect(await person(files)).toBe('README.md instead mine');
  expect(await person('git log --format=%s')).not.toContain('later');
});

test('a seat that merged a rewritten base brings back nothing of the old one', async () => {
  const { person, seat, merge, paths } = await withWorktree(commit('dropped'));
  await person(`git reset -q --hard HEAD~; ${commit('instead')}`);
  await seat(`${commit('mine')}; git merge -q --no-edit main`);
  expect(await paths()).toEqual(['mine']);
  await merge();
  expect(await person(files)).toBe('README.md instead mine');
});

test('an amended base and an unrelated one both take the work alone', async () => {
  const { person, seat, merge } = await withWorktree(commit('a', 'first'));
  await seat(commit('mine'));
  await person('echo second >a; git commit -qa --amend --no-edit');
  await merge();
  expect(await person('cat a mine')).toBe('second\nx');
  await seat('touch more');
  await person(`git checkout -q --orphan fresh; git rm -qrf .; ${commit('only')}; git branch -M main`);
  await merge();
  expect(await person('git ls-files')).toMatch(/more\nonly$/);
  expect(await person('git ls-files')).not.toContain('README');
});

test('work whose merge the person undid is unmerged again', async () => {
  const { person, seat, merge, paths } = await withWorktree();
  await seat(`${commit('a')}; touch b`);
  await merge();
  await person('git reset -q --hard ORIG_HEAD');
  expect(await paths()).toEqual(['a', 'b']);
});

test.each([
  ['squashed', 'git merge -q --squash work; git commit -qm Squash'],
  ['picked commit by commit', 'git cherry-pick main..work'],
  ['squashed and then edited', `git merge -q --squash work; git commit -qm Squash; ${commit('a', 'edited')}`],
  ['squashed with other changes', 'git merge -q --squash work; touch extra; git add extra; git commit -qm Squash'],
])('work that was %s counts as merged, and later work stands alone', async (_, byPerson) => {
  const { person, seat, merge, work, paths } = await withWorktree();
  await seat(`${commit('a')}; ${commit('b')}`);
  await person(`${commit('theirs')}; ${byPerson}`);
  expect(await work()).toEqual(clean);
  expect(await merge()).toBeUndefined();

  await seat('echo more >>b');
  expect(await paths()).toEqual(['b']);
  await merge();
  expect([await person('cat b'), await work()]).toEqual(['x\nmore', clean]);
});

test('a squash that differs from the work, if only by a space, leaves it unmerged', async () => {
  const { person, seat, paths } = await withWorktree();
  await seat(commit('a', '"  x"'));
  await person(commit('a', '" x"'));
  expect(await paths()).toEqual(['a']);
});

test('an update brings the base in, and work with no commit stays uncommitted', async () => {
  const { person, seat, update, paths } = await withWorktree();
  await seat('echo mine >mine');
  expect(await update()).toMatchObject({ isChanged: false });
  await person(commit('theirs'));
  expect(await update()).toEqual({ isChanged: true, conflicts: [], warnings: [] });
  expect(await seat('git log --format=%s | xargs; git status --porcelain; cat theirs')).toBe(
    'theirs Start\n?? mine\nx',
  );
  expect(await paths()).toEqual(['mine']);
});

test("an update keeps the seat's commits, and takes out what the base has dropped", async () => {
  const { person, seat, update, paths } = await withWorktree();
  await seat(`${commit('mine')}; touch loose`);
  await person(commit('theirs'));
  await update();
  expect(await seat('git merge-base --is-ancestor main HEAD; git status --porcelain; git log --format=%s')).toContain(
    'mine',
  );

  await person('git reset -q --hard HEAD~');
  expect((await update()).warnings).toEqual([expect.stringContaining('now uncommitted')]);
  expect([await seat('ls | xargs'), await paths()]).toEqual(['README.md loose mine', ['loose', 'mine']]);
});

test.each([
  ['uncommitted', 'echo ours >README.md; touch mine'],
  ['committed', `${commit('README.md', 'ours')}; touch mine`],
])('an update leaves a conflict with %s work for the seat to resolve', async (_, bySeat) => {
  const { person, seat, update, merge, refusal, paths } = await withWorktree();
  await seat(bySeat);
  await person(`${commit('README.md', 'theirs')}; ${commit('other')}`);
  expect(await update()).toMatchObject({ conflicts: ['README.md'] });
  expect(await seat('git status --porcelain README.md; cat README.md')).toMatch(
    /^UU README.md\n<{7} yours.*\nours\n={7}\ntheirs\n>{7} base/,
  );
  expect(await paths()).toEqual(['README.md', 'mine']);
  expect(await refusal()).toContain('unresolved conflicts in: README.md');

  await seat('echo both >README.md; git add README.md; git commit -q --no-edit');
  await merge();
  expect(await person(`cat README.md; ${files}`)).toBe('both\nREADME.md mine other');
});

test.each([
  ['removes a file', 'git rm -q debug; git commit -qm Tidy', ['debug']],
  ['takes back a part of a file', 'seq 20 >a; echo last >>a', ['a']],
])('a seat that %s after a squash has new work', async (_, bySeat, changed) => {
  const { person, seat, paths } = await withWorktree('seq 20 >a; git add a; git commit -qm a');
  await seat(`{ echo first; seq 20; echo last; } >a; ${commit('debug')}`);
  await person(
    "sed 's/^10$/ten/' a >b; mv b a; git commit -qam Ten; git merge -q --squash work; git commit -qm Squash",
  );
  await seat(bySeat);
  expect(await paths()).toEqual(changed);
});

test('a dropped commit stays away when its log has expired, or when the seat has rebased it', async () => {
  const { person, seat, update, paths } = await withWorktree();
  await seat(commit('mine'));
  await person(commit('secret'));
  await update();
  await person('git reset -q --hard HEAD~; git reflog expire --expire=now --all');
  expect(await paths()).toEqual(['mine']);
  await person(commit('instead'));
  await seat('git rebase -q main');
  expect([await seat('ls secret'), await paths()]).toEqual(['secret', ['mine']]);
});

test("an update does not move a branch of the person's that the seat has checked out", async () => {
  const { person, seat, update, paths } = await withWorktree('git branch feature');
  await seat('git checkout -q feature; touch mine');
  await person(commit('theirs'));
  await update();
  expect([await seat('git log --format=%s feature; git branch --show-current'), await paths()]).toEqual([
    'Start\nwork',
    ['mine'],
  ]);
});
