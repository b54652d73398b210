// Programs that need no prompt when they only read. An option is listed only if it is harmless in both GNU and BSD.
import { literal, type Word } from '../shell/script.ts';
import { gitReads } from './git.ts';
import { hasOption, readArguments } from './options.ts';
import type { Reader, Reads } from './reads.ts';

const here = literal('.');
const nothing: Reads = { paths: [] };

/** A program whose operands are all files. */
function files(options: string, depth?: Reads['depth']): Reader {
  return (args) => {
    const read = readArguments(args, options);
    return read && { paths: read.operands.length === 0 && depth === 'tree' ? [here] : read.fromFirstOperand, depth };
  };
}

/** A program whose operands are only text. */
function text(options: string): Reader {
  return (args) =>
    readArguments(args, options)?.operands.every(({ value }) => value !== undefined) ? nothing : undefined;
}

/** A program whose first operand is a pattern, unless an option gives one. */
function search(options: string, recursesWith?: string[]): Reader {
  return (args) => {
    const read = readArguments(args, options);
    if (!read) return undefined;
    const hasPattern = !hasOption(read, '-e', '--regexp', '--files');
    if (hasPattern && read.operands[0]?.value === undefined) return undefined;
    const paths = read.operands.slice(hasPattern ? 1 : 0);
    if (recursesWith && !hasOption(read, ...recursesWith)) return { paths };
    return { paths: paths.length > 0 ? paths : [here], depth: 'tree' };
  };
}

const address = String.raw`(?:\d+|\$|/(?:[^/\\[\n]|\\[^\n]|\[[^\]/\\[\n]+\])*/)`;
const sedCommand = new RegExp(String.raw`[ \t]*(?:${address}(?:,(?:${address}|\+\d+))?)?!?[pq=][ \t]*(?:;|$)`, 'gy');

/** Allows only scripts that print lines. Other sed commands can write files, read files and run programs. */
const sed: Reader = (args) => {
  const read = readArguments(args, '-n -E -r -e: --quiet --silent');
  // After the first file, BSD sed would treat a later `-e` as another file.
  if (!read || read.fromFirstOperand.length !== read.operands.length) return undefined;
  const given = read.options.filter(([name]) => name === '-e').map(([, script]) => script);
  const scripts = given.length > 0 ? given : [read.operands[0]?.value];
  const onlyPrints = scripts.every((script) => script?.replace(sedCommand, '') === '');
  return onlyPrints ? { paths: read.operands.slice(given.length > 0 ? 0 : 1) } : undefined;
};

const findAlone = '( ) ! -not -a -and -o -or -print -print0 -prune -empty -depth -xdev -ls -quit'.split(' ');
const findValued =
  `-name -iname -path -ipath -wholename -regex -iregex -type -maxdepth -mindepth -size -mtime -mmin -perm
  -printf`.split(/\s+/);

const find: Reader = (args) => {
  const first = args.findIndex(({ value }) => /^[-(!),]/.test(value ?? ''));
  const paths = first < 0 ? args : args.slice(0, first);
  for (let at = paths.length; at < args.length; at++) {
    const { value = '' } = args[at]!;
    if (findValued.includes(value) ? args[++at]?.value === undefined : !findAlone.includes(value)) return undefined;
  }
  return { paths: paths.length > 0 ? paths : [here], depth: 'tree' };
};

/** Allows at most one operand, because uniq writes to the second. */
const uniq: Reader = (args) => {
  const reads = files('-c -d -u -i --count')(args);
  return reads && reads.paths.length <= 1 && reads.paths.every(({ value }) => value !== undefined) ? reads : undefined;
};

/** Rejects combined short options. tree takes each option's value from the next word, so `-Io a b` would write b. */
const tree: Reader = (args) =>
  args.some(({ value = '' }) => /^-[^-]./s.test(value))
    ? undefined
    : files('-a -d -f -F -i -L: -I: -P: --dirsfirst --noreport --gitignore', 'tree')(args);

/** A variable may hold a secret, so the only expansion that passes is the last exit code. */
const echo: Reader = (args) =>
  args.every(({ value, source }) => value !== undefined || /^"?(?:[\w :=]|\$\?)+"?$/.test(source))
    ? nothing
    : undefined;

/** Allows only plain `%s` formats, because `-v` sets a variable and zsh evaluates the argument of `%d`. */
const printf: Reader = (args) => {
  const format = args[0]?.value === '--' ? args[1]?.value : args[0]?.value?.replace(/^-[^-].*/s, '%');
  const isPlain = format !== undefined && !/%|\\[^nt\\]/.test(format.replace(/%[s%]/g, ''));
  return isPlain && args.every(({ value }) => value !== undefined) ? nothing : undefined;
};

const test: Reader = ([flag, path, ...more]) =>
  /^-[defsrxL]$/.test(flag?.value ?? '') && path?.value !== undefined && more.length === 0
    ? { paths: [path] }
    : undefined;

const searching = `-i -n -v -w -x -c -l -o -q -s -a -b -H -F -P -e: -m: -A: -B: -C: --regexp: --ignore-case --line-number
  --invert-match --word-regexp --line-regexp --count --files-with-matches --files-without-match --only-matching --quiet
  --fixed-strings --with-filename --no-filename --max-count: --after-context: --before-context: --text --null --no-messages`;
const grep = search(
  `${searching} -NUMBER -r -E -G -h -I -L --recursive --extended-regexp --perl-regexp --color?
  --include: --exclude: --exclude-dir: --binary-files:`,
  ['-r', '--recursive'],
);
const headOrTail = '-NUMBER -n: -c: -q -v --lines: --bytes:';

const readers: Record<string, Reader> = {
  basename: text(''),
  cat: files('-n -b -s -v -e -t -A -E -T --number'),
  cmp: files('-s -l'),
  comm: files('-1 -2 -3'),
  cut: files('-d: -f: -c: -b: -s'),
  diff: files('-u -q -s -b -w -B -i -N -y -U: --brief --unified? --color?', 'file'),
  dirname: text(''),
  du: files('-s -h -k -m -a -c -d: --max-depth:', 'tree'),
  echo,
  egrep: grep,
  file: files('-b --brief --mime --mime-type'),
  find,
  git: gitReads,
  grep,
  head: files(headOrTail),
  ls: (args) => {
    const options = '-1 -a -A -l -h -R -r -t -S -d -F -p -i -n -s -G --all --color? --group-directories-first';
    const read = readArguments(args, options);
    return read && files(options, hasOption(read, '-R') ? 'tree' : undefined)(args);
  },
  nl: files('-b: -n: -w: -s: -v:'),
  printf,
  pwd: text('-L -P'),
  readlink: files('-f'),
  realpath: files(''),
  rg: search(`${searching} -S -N -I -U -u -p -0 -g: -t: -T: -M: -r: -d: --files --hidden --no-ignore --no-ignore-vcs --glob:
    --iglob: --type: --type-not: --smart-case --case-sensitive --no-heading --heading --no-line-number --column --json --vimgrep
    --multiline --multiline-dotall --pcre2 --context: --color: --max-columns: --max-depth: --max-filesize: --sort: --replace:
    --count-matches --stats --trim --no-config`),
  sed,
  sort: files('-n -r -u -f -h -V -b -s -k: -t: --unique --reverse --numeric-sort'),
  stat: files('-c: --format:'),
  tac: files(''),
  tail: files(headOrTail),
  test,
  tr: text('-d -s -c'),
  tree,
  uniq,
  wc: files('-l -w -c -m -L --lines --words --bytes'),
};

/** Programs that have no option to write or run anything. */
const harmless = ['cat', 'du', 'egrep', 'grep', 'head', 'ls', 'nl', 'stat', 'tail', 'wc'];

/** Returns undefined unless the command certainly only reads. `scriptWrites`: its script redirects into a file. */
export function readsOf([name, ...args]: Word[], scriptWrites: boolean): Reads | undefined {
  if (name?.value === undefined || !Object.hasOwn(readers, name.value)) return undefined;
  // A file named `--pre=sh`, created after the policy has expanded `*`, would become an option.
  const mayGainOption = args.some(({ glob = '' }) => /^[*?]/.test(glob));
  return mayGainOption && (scriptWrites || !harmless.includes(name.value)) ? undefined : readers[name.value]!(args);
}
