// The flags of `run` that make a task a pipeline.
import { InvalidArgumentError, Option, type Command } from 'commander';
import { limits } from '../../protocol/limits.ts';
import { posts } from '../../protocol/posts.ts';
import { builtInIds } from '../../protocol/provider-ids.ts';
import { dollarsIn, secondsIn, tokensIn } from '../../text/amounts.ts';
import { candidatesOf } from '../candidates.ts';

export function addPipelineOptions(run: Command): void {
  const bestOf = new Option(
    '--best-of <members>',
    'give the task to each of these providers or posts, in separate worktrees; the first argument is then optional',
  );
  run
    .option(
      '--after <ids>',
      'start after these tasks or rounds finish successfully, and give the seat their answers',
      parseIds,
    )
    .option('--review <who>', 'have this provider or post review the work, and pass or fail it', parseName)
    .option(
      '--attempts <count>',
      'how many tries the seat gets; above 1, a failed check, review or landing goes back to the seat to fix',
      parseAttempts,
    )
    .option('--land', 'with --worktree: merge the work into its base branch if the task finishes successfully')
    .addOption(bestOf.argParser(parseMembers).conflicts('land'))
    .hook('preAction', checkBestOfForks)
    .option(
      '--keep-going',
      'resume the task automatically after a crash or a rate limit (default: the setting keep_going)',
    )
    .option('--no-keep-going', 'do not resume the task after a crash or a rate limit')
    .option(
      '--fallback <members>',
      'the providers or posts that take over, in order, after a rate limit or a login or billing error',
      parseMembers,
    )
    .option(
      '--timeout, --timeout-seconds <time>',
      'cancel the task after this many seconds, or after a duration such as 30m',
      parseAmount(secondsIn, 'Give a time above 0, such as 90, 30m or 2h.'),
    )
    .option(
      '--max-cost-usd <dollars>',
      'cancel the task once it has cost more than this',
      parseAmount(dollarsIn, 'Give a dollar amount above 0, such as 2 or 0.50.'),
    )
    .option(
      '--max-tokens <count>',
      'cancel the task once it has used more tokens than this',
      parseAmount(tokensIn, 'Give a whole number above 0, such as 200000 or 200k.'),
    )
    // Commander cannot make only the first argument optional. Make both optional, and let `checkCandidates` count them.
    .on('option:best-of', () => run.registeredArguments.forEach((argument) => (argument.required = false)))
    .hook('preAction', checkCandidates);
}

function checkCandidates(run: Command): void {
  const { bestOf } = run.opts<{ bestOf?: string[] }>();
  if (!bestOf) return;
  const [first = '', brief] = run.args;
  const word = first.toLowerCase();
  // A lone provider or post means that the brief was forgotten. Do not send that name to every candidate as the brief.
  if (brief === undefined && (word === '' || posts.has(word) || [...builtInIds, ...bestOf].includes(word)))
    run.error("error: missing required argument 'brief'");
  const { length } = candidatesOf(brief === undefined ? undefined : word.replace(/@.*/, ''), bestOf);
  if (length < 2 || length > limits.candidates)
    run.error(`error: --best-of takes 2 to ${limits.candidates} providers or posts, such as claude,codex.`);
}

export function parseAttempts(text: string): number {
  if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= limits.attempts) return Number(text);
  throw new InvalidArgumentError(`Give a whole number from 1 to ${limits.attempts}.`);
}

export function parseCheck(text: string): string {
  if (!/^--[a-z]/.test(text)) return text;
  throw new InvalidArgumentError('This looks like a flag. Give a command, such as "npm test".');
}

function parseAmount(read: (typed: string) => number | undefined, advice: string): (text: string) => number {
  return (text) => {
    const amount = read(text);
    if (amount === undefined) throw new InvalidArgumentError(advice);
    return amount;
  };
}

/** A word that begins with "-" is the next flag, which commander consumed because the value was missing. */
const isName = (text: string): boolean => /^[^\s,-][^\s,]*$/.test(text);

function parseName(text: string): string {
  if (isName(text.trim())) return text.trim().toLowerCase();
  throw new InvalidArgumentError('Give one provider or post.');
}

const parseIds = parseList('ids', limits.forwards);
const parseMembers = parseList('providers or posts', limits.candidates);

/** An empty item is refused: `--after "$id"` with no id must not start at once. */
function parseList(what: string, most: number): (text: string, earlier?: string[]) => string[] {
  return (text, earlier = []) => {
    const all = [...earlier, ...text.split(',').map((item) => item.trim().toLowerCase())];
    if (all.every(isName) && all.length <= most) return all;
    throw new InvalidArgumentError(`Give up to ${most} ${what}, with commas between them.`);
  };
}

function checkBestOfForks(command: Command): void {
  const { bestOf, resume, fork } = command.opts();
  if (!bestOf || resume === undefined || fork) return;
  command.error('error: --best-of opens new seats, so it takes --resume only together with --fork.');
}
