import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseLimit, type Builder } from './builder.ts';
import { addPipelineOptions, parseAttempts, parseCheck } from './pipeline-options.ts';

const tiers = ['ask', 'auto', 'sandbox', 'full'];

export function addWorkCommands({ from }: Builder): void {
  const run = takingText(
    from(() => import('../commands/run.ts')).listing(
      'run <who> <brief>',
      'run one task on a provider or a post; a brief of "-" is read from stdin',
    ),
  )
    .option('--cwd <folder>', "where it works (default: here, or the thread's own folder)")
    .option('--machine <name>', 'run it on this machine of the settings; --cwd is a whole path there')
    .option('--read', 'forbid edits')
    .option('--resume <id>', 'continue this thread, or that of this task')
    .option('--fork', 'with --resume: start a new seat on a copy of that thread')
    .addOption(imageOption())
    .option('--output-schema <file>', 'a JSON Schema; the answer is validated against it, and printed as JSON')
    .option('--model <name>', "the model, by the CLI's own name for it")
    .option('--effort <level>', "the reasoning effort, by the CLI's own name for it")
    .addOption(tierOption('what it may do unasked, this once'))
    .option('--option <name=value>', "one of the provider's own options; repeat it for more", parseOption)
    .option('--worktree', 'work in a new git worktree and branch')
    .option('--base <ref>', 'with --worktree: the branch or commit to start from (default: your last commit)')
    .option('--check <command>', 'run this in its folder once the seat has succeeded', parseCheck)
    .option('--title <text>', 'its name in lists (default: the start of the brief)')
    .addOption(onPromptOption())
    .option('--detach', "print the task's id and leave it running")
    .hook('preAction', checkMayDetach);
  addPipelineOptions(run);
  from(() => import('../commands/wait.ts')).listing(
    'wait [id...]',
    'wait for these tasks, rounds or landings, or for all that were started from the shell, and print the results',
  );
  takingText(
    from(() => import('../commands/meet.ts')).listing(
      'meet <topic>',
      'hold a meeting of read-only members; a topic of "-" is read from stdin',
    ),
  )
    .option('--with <providers>', 'its members, such as claude,codex,grok (default: meeting_members)')
    .option('--rounds <count>', 'how many', parseLimit, 2)
    .option('--serial', 'each member sees the answers before it in the same round')
    .option('--cwd <folder>', 'where they work (default: here)')
    .option('--continue <meeting>', 'hold further rounds of this meeting')
    .addOption(imageOption())
    .addOption(onPromptOption());
  from(() => import('../commands/cancel.ts'))
    .listing('cancel [id]', 'end a task, a round or a landing, with all its processes')
    .option('--all', 'end all unfinished work, of every boss too, and start nothing that waits')
    .hook('preAction', checkIdOrAll);
  takingText(
    from(() => import('../commands/steer.ts')).listing(
      'steer <id> <text>',
      'add a message to a running task; a text of "-" is read from stdin',
    ),
  );
  from(() => import('../commands/handover.ts'))
    .listing('handover [workspace]', 'offer a workspace to a new boss; without one, list the workspaces')
    .option('--note <text>', 'what the new boss should know')
    .option('--withdraw', 'take the offer back');

  const worktrees = from(() => import('../commands/worktrees.ts'));
  worktrees.listing('worktrees', 'list the worktrees, with what each has unmerged');
  worktrees.listing('diff <id>', "print the unmerged work in a task's worktree");
  from(() => import('../commands/land.ts'))
    .listing('land <id...>', "merge each task's worktree into its base branch, if the merged result passes the check")
    .option(
      '--check <command>',
      "run this on the merged result (default: the project's check, or else the task's)",
      parseCheck,
    )
    .option('-m, --message <text>', 'the commit message')
    .option('--squash', "land the work as one commit (default: the project's land.squash)")
    .option('--no-squash', "keep the seat's commits")
    .option(
      '--attempts <count>',
      'above 1, its seat is sent what failed, and the landing is tried again',
      parseAttempts,
    )
    .option('--force', 'land unfinished work although no check runs')
    .addOption(onPromptOption())
    .option('--detach', "print each landing's id and leave it running")
    .hook('preAction', checkMayDetach);
  worktrees.listing('keep <id>', "keep one candidate of --best-of, and discard the others' worktrees for good");
  worktrees.listing('update <id>', "merge the base branch into a task's worktree");
  worktrees.listing('push <id>', "push a task's worktree to a branch named after its title; needs a terminal");
  worktrees.listing('merge <id>', "merge a task's worktree with no check and no hooks; prefer land");
  worktrees
    .listing('discard <id>', "remove a task's worktree and its branch")
    .option('--force', 'even with unmerged work, for good');
  from(() => import('../commands/prune.ts'))
    .listing('prune', 'remove old history, and the worktrees that hold nothing unmerged')
    .option(
      '--days <count>',
      'remove only what is older (default: history after 90 days, worktrees at once)',
      parseCount,
    )
    .option('--keep <count>', 'remove all but this many of the newest', parseCount, 10_000)
    .option('--dry-run', 'only say what would go');
}

function takingText(command: Command): Command {
  return command
    .option('--stdin', 'wait for stdin and add it as material; it is an error if that is empty')
    .option('--no-stdin', 'leave stdin alone');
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
  return new Option('--image <file>', 'a PNG, JPEG, GIF or WebP file to show; repeat it for more').argParser(
    (path, earlier: string[] | undefined) => [...(earlier ?? []), path],
  );
}

function onPromptOption(): Option {
  const description = 'at a prompt: wait for the person, deny it, or fail at once';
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
  return { ...earlier, [name]: /^(true|false|\d+)$/.test(value) ? (JSON.parse(value) as unknown) : value };
}

function parseCount(text: string): number {
  if (/^\d{1,9}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, such as 30.');
}
