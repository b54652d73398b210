import { expect, test } from 'vitest';
import { addSubmodule } from './shell.ts';
import { commit, withWorktree } from './worktree-pair.ts';

const everything = 'git log -p --format=%s main';

test.each([
  ['untracked', 'true', 'git add -A'],
  ['ignored', commit('.gitignore', '.env'), 'git add -A; git add -f .env'],
])('an %s file that was given reaches neither the branch nor its history', async (_, before, add) => {
  const { person, seat, merging, work, paths } = await withWorktree(before, 'echo secret >.env');
  await seat(`echo mine >mine; ${add}; git commit -qm Mine`);
  expect(await paths()).toEqual(['mine']);
  expect((await merging()).warnings.join(' ')).toMatch(/left out: \.env.*joined into one/);
  expect(await person(everything)).not.toContain('secret');
  expect([await seat('cat .env'), await work()]).toEqual(['secret', { commits: 0, files: [] }]);
});

test('a given file that a later commit removed again stays out of the history', async () => {
  const { person, seat, merge } = await withWorktree('true', 'echo secret >.env');
  await seat(`${commit('mine')}; git rm -q --cached .env; git commit -qm Oops`);
  await merge();
  expect(await person(everything)).not.toContain('secret');
});

test("set-up's edits to tracked files are not work, and the seat's edits to the same files are", async () => {
  const before = `seq 20 >lock; seq 20 >both; seq 3 >overlap; ${commit('removed')}`;
  const setup = 'echo setup >>lock; echo setup >>both; echo setup >>overlap; rm removed; touch generated';
  const { person, seat, merge, work, update, paths } = await withWorktree(before, setup);
  expect(await work()).toEqual({ commits: 0, files: [] });

  await seat('{ echo seat; cat both; } >x; mv x both; echo seat >>overlap; git add -A; git commit -qm All');
  expect(await paths()).toEqual(['both', 'overlap']);
  await merge();
  expect(await person('git ls-files | xargs; grep setup lock both overlap || head -1 both; tail -2 overlap')).toBe(
    'README.md both lock overlap removed\nseat\n3\nseat',
  );

  await person(`echo setup >>lock; ${commit('generated', 'tracked')}`);
  await update();
  expect([await seat('cat generated'), await work()]).toEqual(['tracked', { commits: 0, files: [] }]);
});

test("a seat's file beside given ones is work, however their folder is ignored", async () => {
  const setup = 'mkdir config dist deps; touch config/a.local dist/built; cd deps; touch $(seq 600)';
  const { seat, worktree, paths } = await withWorktree(commit('.gitignore', '"*.local\ndist/\ndeps/"'), setup);
  expect(worktree.copied).toEqual(['config/a.local', 'deps/', 'dist/built']);
  await seat('touch config/new dist/new; git add -f dist deps');
  expect(await paths()).toEqual(['config/new', 'dist/new']);
});

test('an edit to a given file, or to the very line that set-up changed, is warned of', async () => {
  const { seat, merging } = await withWorktree(commit('conf', 'key='), 'echo key=set >conf; touch lock untouched');
  await seat('echo key=mine >conf; echo more >lock; touch -t 209901010000 lock');
  expect((await merging()).warnings).toEqual([
    expect.stringMatching(/left out: lock\.$/),
    expect.stringMatching(/the changes from setup too: conf\.$/),
  ]);
});

test('what was given inside a submodule is not work either', async () => {
  const { person, seat, work, paths, merge } = await withWorktree(
    addSubmodule('sub'),
    'echo secret | tee sub/.env >>sub/lib',
  );
  expect(await work()).toEqual({ commits: 0, files: [] });
  await seat(`(cd sub; ${commit('mine')}); git commit -qam Bump`);
  expect(await paths()).toEqual(['sub/mine']);
  await merge();
  expect(await person('git -C sub log --all -p')).toMatch(/^(?![^]*secret)[^]*b\/mine/);
  expect(await work()).toEqual({ commits: 0, files: [] });
});
