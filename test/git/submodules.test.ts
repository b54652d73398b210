import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { addSubmodule } from './shell.ts';
import { commit, withWorktree } from './worktree-pair.ts';

const clean = { commits: 0, files: [] };
const nested = `${addSubmodule('libs/sub')}; (cd libs/sub; ${addSubmodule('deep')}); git commit -qam Deep`;

test('submodules are filled from the checkout, at any depth and with no remote', async () => {
  const { person, seat, work, remove, fillWarnings, worktree } = await withWorktree(
    `${nested}; rm -rf "$HOME"/*.upstream`,
  );
  expect([await seat('cat libs/sub/lib libs/sub/deep/lib; git status --porcelain'), fillWarnings]).toEqual([
    'v1\nv1',
    [],
  ]);
  expect(await seat('git -C libs/sub remote get-url origin')).toBe(
    await person('git -C libs/sub remote get-url origin'),
  );
  await seat('git submodule update --init --recursive');
  expect(await work()).toEqual(clean);
  await remove();
  expect([existsSync(worktree.path), await person('git status --porcelain; cat libs/sub/lib')]).toEqual([false, 'v1']);
});

test.each([
  ['uncommitted', 'true'],
  [
    'committed inside',
    'for each in libs/sub/deep libs/sub; do git -C $each add -A; git -C $each commit -qm Inside; done',
  ],
])('%s work in submodules is shown, merged, and outlives the worktree', async (_, more) => {
  const { person, seat, work, paths, diff, merging, remove } = await withWorktree(nested);
  await seat(`echo v2 >libs/sub/lib; echo new >libs/sub/deep/new; touch top; ${more}`);
  expect(await paths()).toEqual(['top', 'libs/sub/lib', 'libs/sub/deep/new']);
  expect(await diff()).toMatch(/\+\+\+ b\/libs\/sub\/lib\n[^]*\+v2[^]*\+\+\+ b\/libs\/sub\/deep\/new/);
  expect(await diff()).not.toContain('Subproject');

  expect((await merging()).warnings).toEqual([1, 2].map(() => expect.stringContaining('Push them too')));
  expect(await work()).toEqual(clean);
  await remove();
  await person('git submodule foreach -q --recursive "git reflog expire --expire=now --all; git gc -q --prune=now"');
  expect(await person('git status --porcelain; cat libs/sub/lib libs/sub/deep/new')).toBe('v2\nnew');
});

test('a file in an empty submodule, and a commit on a side branch of a filled one, are unmerged work', async () => {
  const before = `${addSubmodule('empty')}; ${addSubmodule('filled')}; git submodule deinit -q empty`;
  const { seat, work, diff, merging, fillWarnings } = await withWorktree(before);
  expect([fillWarnings, await work()]).toEqual([[expect.stringMatching(/empty needs/)], clean]);
  await seat(
    `echo note >empty/note; cd filled; git checkout -qb side; ${commit('aside')}; git checkout -q --detach HEAD~`,
  );
  const held = { commits: 1, files: [{ path: 'empty/note', added: 1, removed: 0 }] };
  expect([await work(), await diff()]).toEqual([held, expect.stringContaining('+++ b/empty/note')]);
  expect((await merging()).warnings).toEqual([expect.stringMatching(/not checked out.*: empty\./)]);
  expect(await work()).toEqual(held);
});

test("an update moves a submodule with the base, and a merge leaves the person's edits in theirs", async () => {
  const { person, seat, update, merging, work } = await withWorktree(addSubmodule('sub'));
  await person(`(cd sub; ${commit('lib', 'v2')}); git commit -qam Bump`);
  expect(await update()).toEqual({ isChanged: true, conflicts: [], warnings: [] });
  expect([await seat('cat sub/lib'), await work()]).toEqual(['v2', clean]);

  await seat('echo v3 >sub/lib');
  await person('echo mine >sub/lib');
  expect((await merging()).warnings.join(' ')).toContain('git submodule update');
  expect(await person('cat sub/lib; git -C sub show "$(git rev-parse main:sub):lib"')).toBe('mine\nv3');
});

test('two different commits of a submodule are a conflict, which the seat can resolve but not pass over', async () => {
  const { person, seat, refusal, update, merging, merge } = await withWorktree(addSubmodule('sub'));
  await person(`(cd sub; ${commit('theirs')}); git commit -qam Bump`);
  await seat('echo ours >sub/lib');
  expect(await refusal()).toContain('conflicts with main in: sub.');
  expect((await update()).conflicts).toEqual(['sub']);
  await seat('git add -A');
  await expect(merging()).rejects.toThrow('would drop commits');
  await seat('git -C sub merge -q --no-edit $(git rev-parse main:sub)');
  await merge();
  expect(await person('cat sub/lib sub/theirs')).toBe('ours\nx');
});

test('a submodule that the seat did not update after its own merge does not go back', async () => {
  const { person, seat, merging, paths } = await withWorktree(addSubmodule('sub'));
  await person(`(cd sub; ${commit('lib', 'v2')}); git commit -qam Bump`);
  await seat('git merge -q main; touch mine');
  expect(await paths()).toEqual(['mine']);
  await seat('touch sub/new');
  expect((await merging()).warnings).toEqual([expect.stringContaining('is behind')]);
  expect([await person('cat sub/lib'), await paths()]).toEqual(['v2', ['sub/new']]);
});

test('a submodule that the base renames or removes leaves no work behind', async () => {
  const { person, seat, update, work } = await withWorktree(`${addSubmodule('old')}; ${addSubmodule('gone')}`);
  await person('git mv old new; git rm -qf gone; git commit -qm Tidy');
  await update();
  expect([await seat('ls | xargs; cat new/lib'), await work()]).toEqual(['README.md new\nv1', clean]);
});

test('an edit in a submodule that the base removes is not removed with it', async () => {
  const { person, seat, update } = await withWorktree(addSubmodule('sub'));
  await person(`(cd sub; ${commit('lib', 'v2')}); git commit -qam Bump`);
  await seat('git merge -q main; echo mine >sub/note');
  await person('git rm -q sub; git commit -qm Remove');
  await update();
  expect(await seat('cat sub/note')).toBe('mine');
});

test("a file never replaces the person's filled submodule", async () => {
  const { person, seat, refusal } = await withWorktree(addSubmodule('sub'));
  await person('touch sub/notes');
  await seat('git rm -qf sub; ln -s README.md sub');
  expect(await refusal()).toMatch(/uncommitted work in .*: sub\./);
});

test('a commit in a submodule that the seat has emptied again is neither merged nor forgotten', async () => {
  const { seat, refusal, work } = await withWorktree(addSubmodule('sub'));
  await seat(`(cd sub; ${commit('mine')}); git commit -qam Bump; git submodule deinit -f sub`);
  expect([await refusal(), (await work()).commits]).toEqual([expect.stringContaining('cannot get'), 2]);
});

test('no program runs that only a repository inside the worktree names', async () => {
  const { seat, home, work, merge, update, person } = await withWorktree();
  await seat(`git init -q inner; cd inner; echo '* filter=own' >.gitattributes; ${commit('a')}; cd ..; git add inner 2>&1
    cd inner; echo y >a; for key in filter.own.clean core.fsmonitor; do git config $key 'touch "$HOME/ran"; cat'; done`);
  await person(commit('theirs'));
  expect((await work()).commits).toBe(1);
  await update();
  await merge();
  expect(existsSync(join(home, 'ran'))).toBe(false);
});

test("a link to another of the person's repositories is never entered", async () => {
  const { seat, person, merging } = await withWorktree(`git init -q "$HOME/other"; cd "$HOME/other"; ${commit('a')}`);
  const before = await person('git -C "$HOME/other" rev-parse HEAD');
  await seat('mkdir inner; echo "gitdir: $HOME/other/.git" >inner/.git; touch inner/b');
  await merging();
  expect(await person('cd "$HOME/other"; git rev-parse HEAD; git status --porcelain')).toBe(before);
});

test.each(['a refused merge', 'an update'])('a commit inside a submodule is still work after %s', async (step) => {
  const { person, seat, merging, update, merge, paths } = await withWorktree(addSubmodule('sub'));
  await seat(`touch a; cd sub; ${commit('mine')}; touch loose`);
  if (step === 'an update') await person(commit('theirs')).then(update);
  else {
    await Promise.all([person('touch a'), seat(`cd sub; ${commit('loose')}`)]);
    await expect(merging()).rejects.toThrow('uncommitted work');
    await person('rm a');
  }
  expect(await paths()).toEqual(['a', 'sub/loose', 'sub/mine']);
  await merge();
  expect(await person('ls sub | xargs')).toBe('lib loose mine');
});
