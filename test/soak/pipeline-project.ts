// The repository and the seats of the soak's pipelines. Each pipeline adds one file to work/, with one word in it:
// `broken` fails the check, `rough` fails the review, and `good` passes both.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scriptedSeat, type Sandbox } from '../support/sandbox.ts';

/** A thread plays each cue only once. This cue is listed many times, so that a resumed review fails again. */
const fails = { when: '+rough', play: '[[say [[run sh polish.sh]]\nVerdict: fail]]' };
const passes = { play: '[[say Verdict: pass]]' };
/** A seat with no cues follows the directives in its brief. A failed check or review puts the fix's directive there. */
const cues = {
  builder: undefined,
  spare: undefined,
  reviewer: [...Array(20).fill(fails), passes],
  limited: [{ when: 'token-', play: '[[fail 429 Resets in 2 seconds.]]' }, passes],
  exhausted: [{ play: '[[fail 429]]' }],
};

const git = ({ project, env }: Sandbox, ...args: string[]) =>
  execFileSync('git', args, { cwd: project, env, encoding: 'utf8' }).split('\n').filter(Boolean);
const checkedFile = ({ root }: Sandbox) => join(root, 'checked');

/** Commits the pipelines' scripts to the project, and returns the providers for the settings. */
export function preparePipelines(box: Sandbox) {
  const scripts = {
    'check.sh': `grep -qs 'rough\\|good' "work/$1" || { echo "[[write work/$1 good]]"; exit 1; }
git rev-parse HEAD >>'${checkedFile(box)}'`,
    'polish.sh': 'for file in $(grep -l rough work/*); do printf good >"$file"; done',
  };
  for (const [name, text] of Object.entries(scripts)) writeFileSync(join(box.project, name), `${text}\n`);
  git(box, 'add', '.');
  git(box, 'commit', '-qm', 'Add the scripts');
  git(box, 'tag', 'start');
  return Object.fromEntries(
    Object.entries(cues).map(([id, list]) => {
      const file = join(box.root, `${id}.json`);
      if (list) writeFileSync(file, JSON.stringify(list));
      return [id, { protocol: 'acp', command: scriptedSeat, tier: 'full', env: list && { SCRIPTED_SEAT_CUES: file } }];
    }),
  );
}

/** Reads what happened from git and from the check's own log, without asking seatmux. */
export function readProject(box: Sandbox) {
  const checked = existsSync(checkedFile(box)) ? readFileSync(checkedFile(box), 'utf8') : '';
  const commits = git(box, 'rev-list', '--first-parent', '--reverse', 'start..main');
  return {
    landings: commits.map((commit) => {
      const files = git(box, 'diff', '--name-only', `${commit}^`, commit);
      const texts = files.flatMap((file) => git(box, 'show', `${commit}:${file}`));
      return { commit, files, texts, isChecked: checked.includes(commit) };
    }),
    leftovers: [
      ...git(box, 'worktree', 'list').slice(1),
      ...git(box, 'branch', '--list', 'seatmux*'),
      ...git(box, 'status', '--short'),
    ],
  };
}
