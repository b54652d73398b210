// The git commands that only read. The lists deliberately omit `-c`, `--output`, `--ext-diff`, `--no-index`, and
// options that name a file.
import type { Word } from '../shell/script.ts';
import { hasOption, readArguments, type Arguments } from './options.ts';
import type { Reads } from './reads.ts';

const colour = '--color? --no-color';
const diffing = `${colour} -p -u -s -w -b -z -a -R -W -U? -M? -C? -B? -S: -G: --patch --no-patch --raw --unified? --stat?
  --numstat --shortstat --dirstat? --summary --compact-summary --name-only --name-status --check --word-diff?
  --color-words? --color-moved? --diff-filter: --find-renames? --find-copies? --no-renames --ignore-all-space
  --ignore-space-change --ignore-space-at-eol --ignore-blank-lines --function-context --minimal --patience --histogram
  --no-ext-diff --no-textconv --no-prefix --full-index --binary --abbrev? --relative? --exit-code --quiet --text`;
const walking = `-NUMBER -n: -i -E -F --max-count: --skip: --since: --after: --until: --before: --author: --committer: --grep:
  --all --branches? --tags? --remotes? --not --merges --no-merges --first-parent --reverse --topo-order --date-order
  --ancestry-path --left-right --cherry-pick --all-match --invert-grep --regexp-ignore-case --no-walk? --parents`;
const formatting = '--oneline --pretty? --format? --date: --abbrev-commit --no-abbrev-commit --decorate? --no-decorate';
const logging = `${diffing} ${walking} ${formatting} -m -c -L: --cc --graph --follow --full-history --no-notes`;
const listingRefs = `${colour} --list --sort: --format: --contains? --no-contains? --merged? --no-merged? --points-at:`;

type Subcommand = [options: string, onlyReads?: (read: Arguments) => boolean];

/** Given a name, `git branch` and `git tag` create a ref, unless an option makes them list refs. */
const lists = (read: Arguments): boolean =>
  read.operands.length === 0 || hasOption(read, '--list', '--contains', '--no-contains', '--merged', '--no-merged');

const subcommands: Record<string, Subcommand> = {
  status: ['-s -b -z -v -u? --short --branch --long --porcelain? --untracked-files? --ignored? --no-renames'],
  diff: [`${diffing} --cached --staged --merge-base`],
  'diff-tree': [`${diffing} -r --root --no-commit-id`],
  log: [logging],
  show: [logging],
  shortlog: ['-s -n -e --summary --numbered --email --all --no-merges --since: --until:'],
  'rev-list': [`${walking} ${formatting} --count`],
  blame: ['-L: -w -s -e -l -p -n -f -M? -C? --porcelain --line-porcelain --show-email --date:'],
  grep: [
    `${colour} -n -i -w -v -l -L -c -h -H -I -E -F -P -o -q -p -W -e: -A: -B: -C: --line-number --ignore-case --count
    --name-only --files-with-matches --fixed-strings --extended-regexp --cached --untracked --heading --break`,
  ],
  'ls-files': [
    '-c -d -m -o -i -s -u -t -z --cached --deleted --modified --others --ignored --stage --unmerged --exclude-standard --full-name --error-unmatch',
  ],
  'ls-tree': ['-r -d -t -l -z --long --name-only --full-name --full-tree --abbrev?'],
  'cat-file': ['-p -t -s -e'],
  'check-ignore': ['-v -q --verbose --quiet'],
  'rev-parse': [
    `-q --quiet --verify --short? --abbrev-ref? --symbolic-full-name --show-toplevel --show-prefix --show-cdup --git-dir
    --git-common-dir --absolute-git-dir --is-inside-work-tree --is-bare-repository --is-shallow-repository`,
  ],
  'merge-base': ['-a --all --is-ancestor --fork-point --octopus'],
  describe: ['--tags --all --always --long --exact-match --contains --abbrev? --match:'],
  'show-ref': ['--head --heads --tags --verify -q --quiet'],
  'for-each-ref': [`${listingRefs} --count:`],
  branch: [`${listingRefs} -a -r -v --all --remotes --verbose --show-current`, lists],
  tag: [`${listingRefs} -l -n?`, (read) => lists(read) || hasOption(read, '-l')],
  remote: ['-v --verbose', ({ operands }) => operands.length === 0],
  'stash list': [`-NUMBER ${formatting}`],
  'stash show': [diffing],
  'worktree list': ['--porcelain -v'],
};

export function gitReads(args: Word[]): Reads | undefined {
  const repositoryAt: string[] = [];
  let at = 0;
  for (; args[at]?.value?.startsWith('-'); at++) {
    const option = args[at]!.value!;
    const target = option === '-C' ? args[++at]?.value : undefined;
    if (target) repositoryAt.push(target);
    else if (!['--no-pager', '-P', '--no-optional-locks', '--literal-pathspecs'].includes(option)) return undefined;
  }
  const [first = '', second = ''] = args.slice(at).map(({ value }) => value);
  const name = [`${first} ${second}`, first].find((each) => Object.hasOwn(subcommands, each));
  if (name === undefined || first.includes(' ')) return undefined;
  const [options, onlyReads] = subcommands[name]!;
  const read = readArguments(args.slice(at + name.split(' ').length), options);
  if (!read || (onlyReads && !onlyReads(read))) return undefined;
  // Operands are checked as paths, because `git diff` compares plain files if a path is outside the repository. A
  // revision passes that check as a file that does not exist.
  const isPatternFirst = name === 'grep' && !hasOption(read, '-e') && read.operands[0]?.value !== undefined;
  return { paths: read.operands.slice(isPatternFirst ? 1 : 0), repositoryAt };
}
