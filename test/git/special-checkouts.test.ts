import { expect, test } from 'vitest';
import { commit, withWorktree } from './worktree-pair.ts';

const clean = { commits: 0, files: [] };
const gitFiles = 'find .git -type f -exec cksum {} + | sort';
const withLfs = `git lfs install >/dev/null; git lfs track '*.bin' >/dev/null; ${commit('old.bin', 'old')}`;

test.each([
  ['a cone', 'set --cone in'],
  ['a sparse index', 'set --cone --sparse-index in'],
  ['patterns', 'set --no-cone /in/'],
])('with %s, what the seat writes outside is work, and what is absent is not', async (_, how) => {
  const before = `mkdir in out; touch in/a out/edited out/absent; ${commit('out/theirs')}; git sparse-checkout ${how}`;
  const { person, seat, work, paths, update, merge } = await withWorktree(before);
  expect([await seat('ls -d */'), await work()]).toEqual(['in/', clean]);
  await seat('mkdir out; echo edit >out/edited; echo new >out/new; echo edit >in/a');
  await person(
    'mkdir out; echo more >out/theirs; git add --sparse out; git commit -qm More; git sparse-checkout reapply',
  );
  expect(await paths()).toEqual(['in/a', 'out/edited', 'out/new']);
  await update();
  expect(await paths()).toEqual(['in/a', 'out/edited', 'out/new']);

  await merge();
  const shown =
    'git show main:out/edited main:out/new main:out/absent main:out/theirs; ls -d */; git status --porcelain';
  expect([await person(shown), await work()]).toEqual(['edit\nnew\nmore\nin/', clean]);
});

test.each(['assume-unchanged', 'skip-worktree'])('an edit to a file that is marked %s is work', async (mark) => {
  const { seat, paths } = await withWorktree();
  await seat(`git update-index --${mark} README.md; echo edit >README.md`);
  expect(await paths()).toEqual(['README.md']);
});

test('under git-crypt a worktree has plain files, and the branch gets encrypted ones', async () => {
  const before = `git-crypt init >/dev/null; echo 'secret* filter=git-crypt diff=git-crypt' >.gitattributes; ${commit('secret', 'one')}`;
  const { person, seat, work, merge, remove } = await withWorktree(before);
  expect([await seat('cat secret; git status --porcelain'), await work()]).toEqual(['one', clean]);
  await seat('echo two >secret');
  await merge();
  await remove();
  expect(
    await person('cat secret; git status --porcelain; git cat-file blob main:secret | head -c 9 | tail -c 8'),
  ).toBe('two\nGITCRYPT');
});

test('under Git LFS a worktree has whole files, and the branch gets pointers', async () => {
  const { person, seat, merge, remove } = await withWorktree(withLfs);
  expect(await seat('cat old.bin; echo new >new.bin')).toBe('old');
  await merge();
  await remove();
  expect(await person('cat new.bin; git status --porcelain; git show main:new.bin')).toMatch(/^new\nversion .*git-lfs/);
});

test('a look writes nothing to the repository, and does not read a large file', async () => {
  const counting = `git config filter.count.clean 'echo %f >>"$HOME/read"; cat'; echo '*.dat filter=count' >>.gitattributes`;
  const { person, seat, paths, diff } = await withWorktree(`${counting}; ${withLfs}`);
  await seat(`${commit('mine')}; head -c 9000000 /dev/zero >large.dat; echo a >small.dat; echo edit >old.bin`);
  await person(commit('theirs'));
  const before = await person(gitFiles);
  expect(await paths()).toEqual(['large.dat', 'mine', 'old.bin', 'small.dat']);
  expect(await diff()).toContain('Binary files /dev/null and b/large.dat differ');
  expect([await person(gitFiles), await person('sort -u "$HOME/read"')]).toEqual([before, 'small.dat']);
});
