// Pushes a worktree's work to a branch of its own, for a pull request.
import { Refusal } from '../protocol/refusal.ts';
import type { PushReply } from '../protocol/worktree.ts';
import { abridged } from '../text/bytes.ts';
import { shareSubmodules } from './base-branch.ts';
import { asOneCommit, cleanMerge } from './merge.ts';
import { gitFailed, type Repository } from './repository.ts';
import { checkNoMarkers, checkSettled, commitWork, moveWorktree, ownCommit } from './settle.ts';
import { changesBetween, commitArguments, signingOptions } from './trees.ts';
import { flawInHistory, setAside, takeWork, uncarried } from './work.ts';
import type { Worktree } from './worktree.ts';

export type Pushed = Pick<PushReply, 'remote' | 'branch' | 'commit'>;

/** The supervisor has no terminal in which to type a password, so git must not prompt. */
const unattended = { GIT_TERMINAL_PROMPT: '0' };

export async function pushWorktree(
  origin: Repository,
  worktree: Worktree & { title: string; pushed?: Pushed },
): Promise<PushReply> {
  const { title, pushed } = worktree;
  const remote = pushed?.remote ?? (await remoteFor(origin, worktree.base_branch));
  await checkSettled(origin.at(worktree.path));
  const work = await takeWork(origin, worktree, title);
  const { inside, onto } = work;
  const changes = await changesBetween(inside, work.from, work.tree);
  if (changes.length + work.commits.length === 0)
    throw new Refusal('invalid_argument', 'The worktree holds no unmerged work.', { next: 'Nothing needs a push.' });
  await checkNoMarkers(work);
  const branch = pushed?.branch ?? (await freeBranch(origin, remote, title, worktree.branch));

  const [flaw, signing] = await Promise.all([flawInHistory(work), signingOptions(inside)]);
  const tree = flaw && (await cleanMerge(work));
  const commit = tree
    ? await inside.run([...commitArguments(tree, [onto]), ...signing, '-m', title])
    : await commitWork(work, title, signing);
  const warnings = await shareSubmodules(work, changes);
  warnings.push(...asOneCommit(work, flaw), ...setAside(work), ...(await uncarried(work)));
  warnings.push(...(await moveWorktree(work, { commit, tree, reason: ownCommit })));

  // With the lease, a push can overwrite only what the previous push put there. Hooks run, because Git LFS uploads its
  // files in the pre-push hook.
  const ref = `refs/heads/${branch}`;
  const options = [`--force-with-lease=${ref}:${pushed?.commit ?? ''}`, '--recurse-submodules=no'];
  const push = ['-c', `core.hooksPath=${await origin.hooksFolder()}`, 'push', ...options, '--', remote];
  const result = await origin.attempt([...push, `${commit}:${ref}`], unattended);
  const output = `${result.stdout}${result.stderr}`;
  if (result.code === 0) return { remote, branch, commit, output: abridged(output.trim(), 4000), warnings };
  throw new Refusal('git_failed', gitFailed('push', origin.folder, { stderr: output }).message, {
    next: `The work is committed. To push it by hand, or to type a password: git push ${remote} ${commit}:${ref}`,
  });
}

/** The remote that `git push` would use on the base branch. */
async function remoteFor(origin: Repository, branch: string | undefined): Promise<string> {
  const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`];
  const [all, ...named] = await Promise.all([
    origin.lines(['remote']),
    ...keys.map((key) => origin.ask(['config', key])),
  ]);
  const remote = [...named, 'origin', all.length === 1 ? all[0] : ''].find((name) => name && all.includes(name));
  if (remote) return remote;
  const cause = all.length === 0 ? 'has no remote' : 'has several remotes, and none is its default';
  throw new Refusal('git_failed', `${origin.folder} ${cause}.`, {
    next: all.length === 0 ? 'Add one with `git remote add origin URL`.' : 'Set `git config remote.pushDefault NAME`.',
  });
}

/**
 * A branch name made from the title. If the name is taken, as `main` may be, the end of the worktree's id is appended.
 */
async function freeBranch(origin: Repository, remote: string, title: string, ownBranch: string): Promise<string> {
  const name = (title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-');
  if (name === '') return ownBranch;
  const heads = (await origin.run(['ls-remote', '--heads', '--', remote], unattended)).split('\n');
  const isTaken = heads.some((line) => `${line.toLowerCase()}/`.includes(`\trefs/heads/${name}/`));
  const isLocal = (await origin.commitOf(`refs/heads/${name}`)) !== undefined;
  return isTaken || isLocal || name === 'head' ? `${name}-${ownBranch.slice(-6)}` : name;
}
