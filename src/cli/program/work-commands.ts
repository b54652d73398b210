import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseLimit, type Builder } from './builder.ts';
import { addPipelineOptions, parseAttempts, parseCheck } from './pipeline-options.ts';

const tiers = ['ask', 'auto', 'sandbox', 'full'];

const runExamples = `
<who> is a provider (an agent CLI), or a post: a job that your settings bind to a provider and a model.

Examples:
  seatmux run codex --read "Explain how sessions expire"
  seatmux run claude "Add coupons" --worktree --check "npm test" --review codex --land`;

export function addWorkCommands({ from }: Builder): void {
  const run = takingText(
    from(() => import('../commands/run.ts')).listing(
      'run <who> <brief>',
      'give a task to an agent CLI, such as codex or claude, and print the answer; use "-" to read the brief from stdin',
    ),
  )
    .addHelpText('after', runExamples)
    .option('--cwd <folder>', "the folder to work in (default: the current folder, or the resumed thread's folder)")
    .option(
      '--machine <name>',
      'run the task on this machine from the settings; --cwd must be an absolute path on that machine',
    )
    .option('--read', 'make the task read-only')
    .option('--resume <id>', 'continue an earlier thread, given by its session id or by the id of one of its tasks')
    .option('--fork', 'with --resume: start a new seat on a copy of that thread')
    .addOption(imageOption())
    .option('--output-schema <file>', 'validate the answer against this JSON Schema, and print it as JSON')
    .option('--model <name>', "the model to use, as the provider's CLI names it")
    .option('--effort <level>', "the reasoning effort, as the provider's CLI names it")
    .addOption(tierOption('how much the seat may do without asking, for this task only'))
    .option('--option <name=value>', "set one of the provider's own options; can be repeated", parseOption)
    .option('--worktree', 'work in a new git worktree and branch')
    .option('--base <ref>', 'with --worktree: the branch or commit to start from (default: your last commit)')
    .option(
      '--check <command>',
      "run this command in the seat's folder after the seat succeeds; the command must pass",
      parseCheck,
    )
    .option('--title <text>', "the task's name in lists (default: the start of the brief)")
    .addOption(onPromptOption())
    .option('--detach', "print the task's id and exit, leaving the task running")
    .hook('preAction', checkMayDetach);
  addPipelineOptions(run);
  from(() => import('../commands/wait.ts')).listing(
    'wait [id...]',
    'wait for these tasks, rounds or landings, or for all that were started from the shell, and print the results',
  );
  takingText(
    from(() => import('../commands/meet.ts')).listing(
      'meet <topic>',
      'have several read-only seats discuss a topic; use "-" to read the topic from stdin',
    ),
  )
    .option('--with <providers>', 'the members, such as claude,codex,grok (default: the setting meeting_members)')
    .option('--rounds <count>', 'how many rounds to hold', parseLimit, 2)
    .option('--serial', 'have the members answer in turn, so that each sees the earlier answers of the round')
    .option('--cwd <folder>', 'the folder that the members work in (default: the current folder)')
    .option('--continue <meeting>', 'hold more rounds of this earlier meeting')
    .addOption(imageOption())
    .addOption(onPromptOption());
  from(() => import('../commands/cancel.ts'))
    .listing('cancel [id]', 'end a task, a round or a landing, with all its processes')
    .option('--all', 'cancel all running and queued work, including the work of every boss')
    .hook('preAction', checkIdOrAll);
  takingText(
    from(() => import('../commands/steer.ts')).listing(
      'steer <id> <text>',
      'send a message to a running task; use "-" to read the text from stdin',
    ),
  );
  from(() => import('../commands/handover.ts'))
    .listing(
      'handover [workspace]',
      "offer a workspace (one boss's tasks) to a new boss; with no argument, list the workspaces",
    )
    .option('--note <text>', 'what the new boss should know')
    .option('--withdraw', 'withdraw the offer');

  const worktrees = from(() => import('../commands/worktrees.ts'));
  worktrees.listing('worktrees', 'list the worktrees and their unmerged work');
  worktrees.listing('diff <id>', "print the unmerged work in a task's worktree");
  from(() => import('../commands/land.ts'))
    .listing('land <id...>', "merge each task's worktree into its base branch, if the merged result passes the check")
    .option(
      '--check <command>',
      "run this command on the merged result (default: the project's check, or else the task's)",
      parseCheck,
    )
    .option('-m, --message <text>', 'the commit message')
    .option('--squash', "land the work as one commit (default: the project's land.squash)")
    .option('--no-squash', "keep the seat's commits")
    .option(
      '--attempts <count>',
      'how many times to try; above 1, a conflict or a failed check goes back to the seat to fix',
      parseAttempts,
    )
    .option('--force', 'land work that failed its review, or that is unfinished and has no check')
    .addOption(onPromptOption())
    .option('--detach', "print each landing's id and exit, leaving the landings running")
    .hook('preAction', checkMayDetach);
  worktrees.listing(
    'keep <id>',
    "keep one candidate of --best-of, and permanently delete the other candidates' worktrees",
  );
  worktrees.listing('update <id>', "merge the base branch into a task's worktree");
  worktrees.listing('push <id>', "push a task's worktree to a branch named after its title; needs a terminal");
  worktrees.listing('merge <id>', "merge a task's worktree with no check and no hooks; prefer land");
  worktrees
    .listing('discard <id>', "remove a task's worktree and its branch")
    .option('--force', 'remove the worktree even if it has unmerged work, which is then lost');
  from(() => import('../commands/prune.ts'))
    .listing('prune', 'remove old history, and the worktrees that have no unmerged work')
    .option(
      '--days <count>',
      'remove only what is older than this (default: 90 days for history, any age for worktrees)',
      parseCount,
    )
    .option(
      '--keep <count>',
      'remove all history except this many of the newest tasks and meetings',
      parseCount,
      10_000,
    )
    .option('--dry-run', 'only show what would be removed');
}

function takingText(command: Command): Command {
  return command
    .option('--stdin', 'wait for stdin and add it after the text that you give; fail if stdin is empty')
    .option('--no-stdin', 'do not read stdin');
}

export function tierOption(description: string): Option {
  return choiceOption('--tier <tier>', description, tiers);
}

/** Letter case does not matter. */
export function choiceOption(flags: string, description: string, choices: string[]): Option {
  return new Option(flags, description).choices(choices).argParser((text) => {
    if (choices.includes(text.toLowerCase())) return text.toLowerCase();
    throw new InvalidArgumentError(`Give one of ${choices.join(', ')}.`);
  });
}

function imageOption(): Option {
  return new Option('--image <file>', 'attach a PNG, JPEG, GIF or WebP image; can be repeated').argParser(
    (path, earlier: string[] | undefined) => [...(earlier ?? []), path],
  );
}

function onPromptOption(): Option {
  const description =
    'what to do when a seat asks for permission or asks a question: wait for your answer, deny it, or fail at once';
  return choiceOption('--on-prompt <action>', description, ['wait', 'deny', 'fail']).default('wait');
}

function checkMayDetach(command: Command): void {
  const { detach, onPrompt } = command.opts<{ detach?: boolean; onPrompt: string }>();
  if (!detach || onPrompt === 'wait') return;
  command.error(
    `error: --on-prompt ${onPrompt} works only while the command runs, so it cannot go with --detach. Leave out --detach, and put the command in the background with "&".`,
  );
}

function checkIdOrAll(command: Command): void {
  const hasId = command.args.length > 0;
  if (hasId === Boolean(command.opts().all))
    command.error(`error: give an id or --all${hasId ? ', but not both' : ''}.`);
}

function parseOption(text: string, earlier: Record<string, unknown> = {}): Record<string, unknown> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw new InvalidArgumentError('Give it as name=value.');
  // Digits that a number would not keep, as in `007` or a long id, stay text.
  return { ...earlier, [name]: /^(true|false|0|[1-9]\d{0,14})$/.test(value) ? (JSON.parse(value) as unknown) : value };
}

function parseCount(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, such as 30.');
}
