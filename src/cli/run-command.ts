import { Refusal } from '../protocol/refusal.ts';
import { historyWarning } from '../settings/history-warning.ts';
import { locateHome } from '../settings/home.ts';
import { describeInstall } from '../settings/install.ts';
import { safeText } from '../text/safe-text.ts';
import type { Context, ExitCode } from './context.ts';
import { refusalText } from './print/refusal-text.ts';

/** Commands that print no history warning: they report it in their own way, or nobody reads their stderr. */
const commandsWithoutWarning = ['doctor', 'mcp', 'supervise', 'sweep', 'completion', 'complete'];

/** Runs a command as this process, and exits with its code. */
export async function runCommand(root: string, command: (context: Context) => ExitCode): Promise<void> {
  const { env, stdout, stderr } = process;
  const context: Context = {
    install: describeInstall(root),
    home: locateHome(env),
    env,
    stdout,
    stderr,
    get stdin() {
      return process.stdin;
    },
  };
  // A reader that closes the pipe early, as `head` does, is not a failure.
  stdout.on('error', () => {});

  const exitCode = await command(context).catch((error) => report(refusalOf(error), context));
  warnOfHistory(context);
  await Promise.all([stdout, stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))));
  process.exit(exitCode ?? 0);
}

/** Runs after the command, because the command may have started the supervisor that found the problem. */
function warnOfHistory({ home, stderr }: Context): void {
  const [name = '', ...rest] = process.argv.slice(2);
  if (commandsWithoutWarning.includes(name) || rest.includes('--tmux')) return;
  const warning = historyWarning(home.folder);
  if (warning) stderr.write(`warning: ${safeText(warning).replaceAll('\n', '\n  ')}\n`);
}

function refusalOf(error: unknown): Refusal {
  if ((error as NodeJS.ErrnoException | undefined)?.syscall !== 'uv_cwd') return Refusal.from(error);
  return new Refusal('invalid_cwd', 'The current folder has been deleted.', {
    next: 'Change to a folder that exists.',
  });
}

function report(refusal: Refusal, { stdout, stderr }: Context): number {
  if (process.argv.includes('--json')) stdout.write(`${JSON.stringify(refusal)}\n`);
  stderr.write(safeText(refusalText(refusal)));
  return 'exitCode' in refusal ? Number(refusal.exitCode) : 1;
}
