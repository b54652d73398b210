import type { Client } from '../../client/client.ts';
import { linkRoom, type RoomLink } from '../../client/room-link.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { RoomUpdate, TaskCard } from '../../protocol/room.ts';
import type { Invocation } from '../../protocol/task.ts';
import type { WorktreeReply } from '../../protocol/worktree.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';
import { collectResults } from '../collect-results.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { OnPrompt, type OnPromptFlag } from '../on-prompt.ts';
import { printLanding } from '../print/landing.ts';
import { progressPrinter } from '../print/progress.ts';
import { refusalText } from '../print/refusal-text.ts';
import { watchPrompts } from '../watch-prompts.ts';

interface Flags extends JsonFlag, OnPromptFlag {
  check?: string;
  message?: string;
  squash?: boolean;
  attempts?: number;
  force?: boolean;
  detach?: boolean;
}

/** One id from the command line. `task` is that id as it was typed, and `id` names its landing. */
interface Landing {
  task: string;
  id?: string;
  path?: string;
  /** The latest report on the landing. */
  report: WorktreeReply | Invocation | Refusal;
}

export async function land(context: Context, tasks: string[], flags: Flags): ExitCode {
  const { stdout, stderr } = context;
  const client = connect(context);
  const interrupted = new AbortController();
  const submitting = submitAll(context, client, tasks, flags, interrupted.signal);
  // The first Ctrl-C cancels the landings. A second one exits without waiting.
  process.once('SIGINT', () => {
    interrupted.abort();
    stderr.write('\nCancelling.\n');
    void submitting.then((landings) => cancelAll(client, landings));
  });
  const landings = await submitting;
  const ids = landings.flatMap(({ id }) => id ?? []);

  const isDetached = flags.detach && !interrupted.signal.aborted;
  const code = isDetached || ids.length === 0 ? 0 : await followLandings(context, client, landings, flags);
  if (flags.json) stdout.write(`${JSON.stringify(landings.map(jsonOf))}\n`);
  else if (isDetached) stdout.write(ids.map((id) => `${id}\n`).join(''));
  return ids.length < tasks.length ? 1 : code;
}

/** Submits one at a time, because the landings on a branch run in the order of their requests. */
async function submitAll(
  { stderr }: Context,
  client: Client,
  tasks: string[],
  { check, message, squash, attempts, force, detach }: Flags,
  interrupted: AbortSignal,
): Promise<Landing[]> {
  const landings: Landing[] = [];
  for (const task of tasks) {
    if (interrupted.aborted) break;
    const request = { invocation_id: task, request_id: newId(), check, message, squash, attempts, force };
    try {
      const report = await client.request('worktree', { action: 'land', ...request });
      landings.push({ task, id: report.invocation_id, path: report.path, report });
      if (!detach) stderr.write(`${safeLine(task)}: landing ${report.invocation_id} is ${report.status}\n`);
    } catch (error) {
      const report = Refusal.from(error);
      landings.push({ task, report });
      stderr.write(safeText(refusalText(report, safeLine(task))));
    }
  }
  return landings;
}

/** Cancels in reverse order, so that cancelling one landing does not let the next one start. */
async function cancelAll(client: Client, landings: Landing[]): Promise<void> {
  const ids = landings.flatMap(({ id }) => id ?? []).reverse();
  await Promise.allSettled(ids.map((id) => client.request('cancel', { id })));
}

/** Shows progress and prompts until every landing has ended. Returns the exit code. */
function followLandings(context: Context, client: Client, landings: Landing[], flags: Flags): Promise<number> {
  const ids = landings.flatMap(({ id }) => id ?? []);
  const link = linkRoom(client, ids);
  // A seat that is fixing a failed landing is matched to that landing by its worktree.
  const landingOf = ({ landing, worktree }: TaskCard): Promise<string | undefined> =>
    Promise.resolve(landing?.id ?? landings.find(({ path }) => path === worktree?.path)?.id);
  const onPrompt = new OnPrompt(flags.onPrompt, link, context, landingOf);
  watchPrompts(link, onPrompt.handle, progressFollower(link, context));

  function onResult(result: Invocation): void {
    const landing = landings.find(({ id }) => id === result.invocation_id);
    if (!landing) return;
    const report = { ...result, warnings: onPrompt.withWarnings(result.warnings, landing.id) };
    landing.report = report;
    if (!flags.json) printLanding(context, landing.task, report);
  }
  return onPrompt.exitCodeOf(collectResults(client, ids, { onResult }));
}

/** Prints the progress of each task that the link reports: a landing's attempts, and a seat's fixes between them. */
function progressFollower(link: RoomLink, { stderr }: Context): (update: RoomUpdate) => void {
  const followed = new Set<string>();
  return ({ tasks }) => {
    for (const { invocation_id, status, landing, provider } of tasks) {
      if (status !== 'running' || followed.has(invocation_id)) continue;
      followed.add(invocation_id);
      if (!landing) stderr.write(`${safeLine(provider)}: task ${invocation_id} is fixing what failed\n`);
      link.follow(invocation_id, progressPrinter(stderr));
    }
  };
}

function jsonOf({ task, report }: Landing): object {
  return { task, ...(report instanceof Refusal ? report.toJSON() : report) };
}
