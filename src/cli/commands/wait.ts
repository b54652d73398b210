import { linkRoom } from '../../client/room-link.ts';
import type { Round } from '../../protocol/meeting.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { hasEnded, stateOf } from '../../protocol/status.ts';
import type { Invocation } from '../../protocol/task.ts';
import { providersOf, waitingWords } from '../../text/pipeline-text.ts';
import { safeLine } from '../../text/safe-text.ts';
import { collectResults } from '../collect-results.ts';
import { connect, isPerson } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { roundText } from '../print/meeting-text.ts';
import { printResult } from '../print/result.ts';
import { relayPrompts } from '../relay-prompts.ts';
import { watchPrompts } from '../watch-prompts.ts';

export async function wait(context: Context, ids: string[], { json }: JsonFlag): ExitCode {
  const client = connect(context);
  const only = ids.length > 0 ? ids.map((id) => id.toLowerCase()) : undefined;
  await client.ready();
  const link = linkRoom(client, only);
  const relay = relayPrompts(link, context);
  const isWanted = (task: TaskCard): boolean => only !== undefined || task.workspace.host === undefined;
  const printStates = statePrinter(context.stderr);
  watchPrompts(
    link,
    async (prompt, task, closed) => {
      if (isWanted(task)) await relay(prompt, task, closed);
    },
    ({ tasks }) => isPerson() && printStates(tasks.filter(isWanted)),
  );
  process.once('SIGINT', () => {
    context.stderr.write('\nThe work continues. Run `seatmux wait` again to get its results.\n');
    process.kill(process.pid, 'SIGINT');
  });

  const results: (Invocation | Round)[] = [];
  const code = await collectResults(client, only, {
    onResult(result) {
      results.push(result);
      if (json) return;
      if (ids.length !== 1)
        context.stdout.write(`== ${result.invocation_id} ${providersOf(result)} ${stateOf(result)}\n`);
      printResult(context, result, false);
    },
    onRound(round) {
      results.push(round);
      if (!json) context.stdout.write(roundText(round));
    },
  });
  if (json) context.stdout.write(`${JSON.stringify(results)}\n`);
  else if (results.length === 0)
    context.stderr.write('No task started from the shell is running or has a result to collect.\n');
  return code;
}

/** Prints a line whenever an unfinished task starts to run or to wait, so that a long wait does not look like a hang. */
function statePrinter(stderr: Context['stderr']): (tasks: TaskCard[]) => void {
  const printed = new Map<string, string>();
  return (tasks) => {
    for (const { invocation_id: id, title, status, waiting, part_of } of tasks) {
      const state = waiting ? waitingWords(waiting).join(' ') : `is ${status}`;
      if (hasEnded(status) || part_of || printed.get(id) === state) continue;
      printed.set(id, state);
      stderr.write(`${id} ${state}: ${safeLine(title)}\n`);
    }
  };
}
