import { expect, test } from 'vitest';
import { pushWorktree } from '../../src/git/push.ts';
import { commit, withWorktree } from './worktree-pair.ts';

const withRemote = 'git init -q --bare "$HOME/remote"; git remote add hub "$HOME/remote"; git push -q hub main';

async function pushing(before = withRemote, setup = '') {
  const pair = await withWorktree(before, setup);
  let pushed;
  const push = async (title = 'Fix the cart’s 总计!') =>
    (pushed = await pushWorktree(pair.repository, { ...pair.worktree, title, pushed }));
  return { ...pair, push, remote: (args) => pair.person(`git -C "$HOME/remote" ${args}`) };
}

test('work goes to a branch named after its title, and a second push follows the first', async () => {
  const { seat, push, remote, person, paths } = await pushing();
  await expect(push()).rejects.toThrow('no unmerged work');
  await seat(`${commit('a')}; touch b`);
  const first = await push();
  expect(first).toMatchObject({ remote: 'hub', branch: 'fix-the-cart-s-总计', warnings: [] });
  await seat('touch c');
  await push();
  expect(await remote(`rev-parse ${first.branch}~`)).toBe(first.commit);
  expect([await person('ls'), await paths()]).toEqual(['README.md', ['a', 'b', 'c']]);
});

test("a push replaces neither the remote's own branch nor a commit that somebody added", async () => {
  const { seat, push, remote } = await pushing();
  await seat('touch a');
  const { branch } = await push('Main');
  expect([branch, await remote('log --format=%s main')]).toEqual(['main-work', 'Start']);

  await remote(
    `update-ref refs/heads/${branch} $(git -C "$HOME/remote" commit-tree -p ${branch} -m Theirs ${branch}:)`,
  );
  await seat('touch b');
  await expect(push()).rejects.toThrow('stale info');
  expect(await remote(`log -1 --format=%s ${branch}`)).toBe('Theirs');
});

test("a given file is not pushed, and the person's pre-push hook can refuse", async () => {
  const { seat, person, push, remote } = await pushing(withRemote, 'echo secret >.env');
  await seat(commit('a'));
  await person(
    `mkdir .git/hooks; printf '#!/bin/sh\necho not today; exit 1' >.git/hooks/pre-push; chmod +x .git/hooks/*`,
  );
  await expect(push()).rejects.toThrow('not today');
  await person('rm .git/hooks/pre-push');
  await push();
  expect(await remote('log --all -p')).toMatch(/^(?![^]*secret)[^]*b\/a/);
});

test('with no remote, it says how to add one', async () => {
  const { push } = await pushing('true');
  await expect(push()).rejects.toMatchObject({ next: expect.stringContaining('git remote add') });
});
