import type { TeamReply } from '../../../protocol/team.ts';
import { safeLine } from '../../../text/safe-text.ts';
import type { Context, JsonFlag } from '../../context.ts';

/** Says what was done, and what follows from it for the person. */
export function printReply({ stdout, stderr }: Context, reply: TeamReply, done: string, { json }: JsonFlag): void {
  if (json) return void stdout.write(`${JSON.stringify(reply)}\n`);
  const { node, paste = [], warnings = [] } = reply;
  const lines = [
    done,
    ...(node ? [`${node.node} is ${node.state}${node.commit ? `, in commit ${node.commit}` : ''}.`] : []),
    ...paste.map(({ department, line }) => `Paste into the window of ${department}: ${line}`),
  ];
  stdout.write(lines.map((line) => `${safeLine(line)}\n`).join(''));
  stderr.write(warnings.map((warning) => `seatmux: ${safeLine(warning)}\n`).join(''));
}
