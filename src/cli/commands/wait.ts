import { linkRoom } from '../../client/room-link.ts';
import type { Round } from '../../protocol/meeting.ts';
import { stateOf } from '../../protocol/status.ts';
import type { Invocation } from '../../protocol/task.ts';
import { providersOf } from '../../text/pipeline-text.ts';
import { collectResults } from '../collect-results.ts';
import { connect } from '../connect.ts';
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
  watchPrompts(link, async (prompt, task, closed) => {
    if (only !== undefined || task.workspace.host === undefined) await relay(prompt, task, closed);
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
