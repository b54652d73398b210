import { join } from 'node:path';
import { expect } from 'vitest';
import { diffOf, partsOf } from '../../src/git/diff.ts';
import { noteGiven } from '../../src/git/given.ts';
import { filesOf, mergeWorktree, updateWorktree } from '../../src/git/merge.ts';
import { Repository } from '../../src/git/repository.ts';
import { fillSubmodules } from '../../src/git/submodules.ts';
import { commitsAtStake, lookAtWork } from '../../src/git/work.ts';
import { addCheckout, removeWorktree, startingPoint } from '../../src/git/worktree.ts';
import { LocalMachine } from '../../src/process/local-machine.ts';
import { sandbox } from '../support/sandbox.ts';
import { shellOf } from './shell.ts';

export const commit = (file, text = 'x') => `echo ${text} >${file}; git add -A; git commit -qm ${file}`;

/** A script that prints a checkout's refs, index and files, none of which a refused action may change. */
export const state =
  'git for-each-ref; git status --porcelain; git diff; git diff --cached; find . -name .git -prune -o -type f -exec cksum {} + | sort';

/** The person's checkout after the script `before`, and a worktree of it after the script `setup`. */
export async function withWorktree(before = 'true', setup = '') {
  const box = await sandbox();
  const person = shellOf(box);
  await person(before);
  const machine = new LocalMachine({ homeId: 'test', scratch: box.env.TMPDIR });
  const repository = new Repository(machine, box.project, box.env);
  const worktree = { ...(await startingPoint(repository)), path: join(box.home, 'a tree'), branch: 'work', copied: [] };
  const inside = await addCheckout(repository, worktree);
  const fillWarnings = await fillSubmodules(inside, [repository]);
  const seat = (script) => person(script, worktree.path);
  if (setup) {
    await seat(setup);
    Object.assign(worktree, await noteGiven(inside, worktree));
  }
  const merging = () => mergeWorktree(repository, worktree, '--the title');
  const work = () =>
    lookAtWork(repository, worktree, async (found) => ({
      files: await filesOf(found),
      commits: await commitsAtStake(found),
    }));
  return {
    ...box,
    ...{ repository, worktree, person, seat, merging, work, fillWarnings },
    merge: async () => (await merging()).commit,
    update: () => updateWorktree(repository, worktree, 'The title'),
    remove: () => removeWorktree(repository, worktree, false),
    paths: async () => (await work()).files.map(({ path }) => path),
    diff: () =>
      lookAtWork(repository, worktree, async ({ contents, from, tree }) => diffOf(await partsOf(contents, from, tree))),
    /** Attempts a merge that must be refused and must change nothing. Returns the refusal's message. */
    async refusal() {
      const untouched = [await person(state), await seat(state)];
      const { message } = await merging().then(
        () => expect.unreachable('It was merged.'),
        (error) => error,
      );
      expect([await person(state), await seat(state)]).toEqual(untouched);
      return message;
    },
  };
}
