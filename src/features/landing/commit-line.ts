// The git commands that a landing runs on the person's behalf, with their hooks, identity and signing.
import { refusedByHook } from '../../git/commit-only.ts';
import { commitArguments } from '../../git/trees.ts';
import { shellWord } from '../../text/shell-word.ts';

export interface CommitPlan {
  hooks: string;
  message: string;
  /** The seat's commits, to be joined by a merge commit. Without them, the work is one plain commit. */
  history?: {
    heads: string[];
    /** The tree and the message of one more commit, if some of the work is uncommitted. */
    rest?: { tree: string; message: string; signing: string[] };
  };
}

export const commitHooks = ['pre-commit', 'pre-merge-commit', 'prepare-commit-msg', 'commit-msg'];

const words = (...all: string[]): string => all.map(shellWord).join(' ');
const gitWith = (hooks: string): string => words('git', '-c', `core.hooksPath=${hooks}`);

/** Commits the index of a checkout whose HEAD is the tip of the base branch. */
export function commitLine({ hooks, message, history }: CommitPlan): string {
  const git = gitWith(hooks);
  const commit = `${git} commit --quiet --allow-empty --cleanup=whitespace -m ${shellWord(message)}`;
  if (!history) return commit;
  const { heads, rest } = history;
  const hook = (call: string): string => `${git} hook run --ignore-missing ${call} || exit ${refusedByHook}`;
  const secondParent = rest
    ? [
        `printf '%s\\n' ${shellWord(rest.message)} >"$own/COMMIT_EDITMSG" || exit 128`,
        hook('commit-msg -- "$own/COMMIT_EDITMSG"'),
        `git ${words(...commitArguments(rest.tree, heads), ...rest.signing)} -F "$own/COMMIT_EDITMSG" >"$own/MERGE_HEAD" || exit 128`,
      ]
    : [`echo ${words(...heads)} >"$own/MERGE_HEAD" || exit 128`];
  return [
    'own=$(git rev-parse --absolute-git-dir) && printf no-ff >"$own/MERGE_MODE" || exit 128',
    ...secondParent,
    hook('pre-merge-commit'),
    commit,
  ].join('\n');
}

export function afterMergeLine(hooks: string): string {
  return `${gitWith(hooks)} hook run --ignore-missing post-merge -- 0`;
}
