// The repository and the seats of the soak's pipelines. Each pipeline adds one file to work/, with one word in it:
// `broken` fails the check, `rough` fails the review, and `good` passes both.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Sandbox } from '../support/sandbox.ts';
import { recordingProvider, recordOf } from './record.ts';

export const resetSeconds = 1;

/** A thread plays each cue only once. This cue is listed many times, so that a resumed review fails again. */
const fails = { when: '+rough', play: '[[say [[run sh polish.sh]]\nVerdict: fail]]' };
/** This cue is listed twice, so that the pipeline still has to wait if a kill loses one of the errors. */
const limited = { when: 'token-', play: `[[fail 429 Resets in ${resetSeconds}s.]]` };
const passes = { play: '[[say Verdict: pass]]' };
/** A seat with no cues follows the directives in its brief. A failed check or review puts the fix's directive there. */
const cues = {
  builder: undefined,
  spare: undefined,
  reviewer: [...Array(20).fill(fails), passes],
  limited: [limited, limited, passes],
  exhausted: [{ play: '[[fail 429]]' }],
};

const git = ({ project, env }: Sandbox, ...args: string[]) =>
  execFileSync('git', args, { cwd: project, env, encoding: 'utf8' }).split('\n').filter(Boolean);
export const checkSignalOf = ({ root }: Sandbox) => join(root, 'check-ended');
export const commitsOnBranches = (box: Sandbox) => git(box, 'rev-list', '--branches', '^start');

/** Commits the pipelines' scripts to the project, and returns the providers for the settings. */
export function preparePipelines(box: Sandbox) {
  const scripts = {
    'check.sh': `work=$(cat "work/$1")
git cat-file -e "main:work/$1" 2>/dev/null && landed=true || landed=false
printf '{"type":"check","token":"%s","folder":"%s","work":"%s","commit":"%s","supervisor":"%s","hasLanded":%s}\\n' \\
  "$1" "$(pwd -P)" "$work" "$(git rev-parse HEAD)" "$SEATMUX_SUPERVISOR" $landed >>'${recordOf(box)}'
echo >>'${checkSignalOf(box)}'
[ "$work" = rough ] || [ "$work" = good ] || { echo "[[write work/$1 good]]"; exit 1; }`,
    'commit.sh': `git add work && git -c maintenance.auto=false commit -qm Draft && commit=$(git rev-parse HEAD) &&
  printf '{"type":"commit","token":"%s","commit":"%s"}\\n' "$1" "$commit" >>'${recordOf(box)}'`,
    'polish.sh': 'for file in $(grep -l rough work/*); do printf good >"$file"; done',
  };
  for (const [name, text] of Object.entries(scripts)) writeFileSync(join(box.project, name), `${text}\n`);
  for (const file of [recordOf(box), checkSignalOf(box)]) writeFileSync(file, '');
  git(box, 'add', '.');
  git(box, 'commit', '-qm', 'Add the scripts');
  git(box, 'tag', 'start');
  return Object.fromEntries(
    Object.entries(cues).map(([id, list]) => {
      const file = join(box.root, `${id}.json`);
      if (list) writeFileSync(file, JSON.stringify(list));
      return [id, { ...recordingProvider(box, list && { SCRIPTED_SEAT_CUES: file }), tier: 'full' }];
    }),
  );
}

/** Reads what happened from git, without asking seatmux. */
export function readProject(box: Sandbox) {
  const commits = git(box, 'rev-list', '--first-parent', '--reverse', 'start..main');
  return {
    landings: commits.map((commit) => {
      const files = git(box, 'diff', '--name-only', `${commit}^`, commit);
      const texts = files.flatMap((file) => git(box, 'show', `${commit}:${file}`));
      return { commit, files, texts };
    }),
    history: git(box, 'rev-list', 'main'),
    /** Every commit that `main` has ever pointed to. */
    tips: git(box, 'rev-list', '--walk-reflogs', 'main'),
    leftovers: [
      ...git(box, 'worktree', 'list').slice(1),
      ...git(box, 'branch', '--list', 'seatmux*'),
      ...git(box, 'status', '--short'),
    ],
  };
}
