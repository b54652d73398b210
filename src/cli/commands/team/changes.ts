import type { Mark, TeamChange } from '../../../protocol/team.ts';
import { connect } from '../../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../../context.ts';
import { printReply } from './reply.ts';

export async function unmark(context: Context, node: string, mark: Mark, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('unmark', { cwd: process.cwd(), node, mark });
  printReply(context, reply, `Took ${mark} off ${node}.`, flags);
}

export function retire(context: Context, department: string, flags: JsonFlag & { into?: string }): ExitCode {
  const done = `Retired ${department}. Its open work went to ${flags.into ?? 'the lead'}.`;
  return send(context, { change: 'retire', department, into: flags.into }, done, flags);
}

export function merge(context: Context, department: string, into: string, flags: JsonFlag): ExitCode {
  return send(context, { change: 'merge', department, into }, `Merged ${department} into ${into}.`, flags);
}

export function replace(
  context: Context,
  department: string,
  { provider, model, json }: JsonFlag & { provider?: string; model?: string },
): ExitCode {
  const done = `The next seat of ${department} starts from its handoff file.`;
  return send(context, { change: 'replace', department, provider, model }, done, { json });
}

async function send(context: Context, change: TeamChange, done: string, flags: JsonFlag): ExitCode {
  printReply(context, await connect(context).request('change_team', { cwd: process.cwd(), change }), done, flags);
}
