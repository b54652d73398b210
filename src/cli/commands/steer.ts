import { newId } from '../../protocol/ids.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { readBrief, type StdinFlag } from '../read-brief.ts';

export async function steer(
  context: Context,
  invocation_id: string,
  text: string,
  flags: JsonFlag & StdinFlag,
): ExitCode {
  const { prompt: message, warnings } = await readBrief(context, text, 'message', flags);
  const task = await connect(context).request('steer', { invocation_id, message, request_id: newId() });
  if (warnings) task.warnings = [...(task.warnings ?? []), ...warnings];
  context.stdout.write(`${flags.json ? JSON.stringify(task) : `Sent to ${task.invocation_id}.`}\n`);
}
