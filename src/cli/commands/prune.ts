import type { PrunedHistory } from '../../protocol/history.ts';
import { counted } from '../../text/counted.ts';
import { unitMs } from '../../text/duration.ts';
import { pathOn } from '../../text/on-machine.ts';
import { safeLine } from '../../text/safe-text.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';

interface Flags extends JsonFlag {
  days?: number;
  keep: number;
  dryRun?: boolean;
}

export async function prune(context: Context, { keep, dryRun, json, ...flags }: Flags): ExitCode {
  const { days = 90 } = flags;
  const worktrees_before = flags.days === undefined ? undefined : Date.now() - days * unitMs.d;
  const reply = await connect(context).request('prune', { dry_run: dryRun, history: { days, keep }, worktrees_before });
  const verb = dryRun ? 'Would remove' : 'Removed';
  const lines = [
    ...reply.removed.map((each) => `${verb} ${pathOn(each.path, each)}`),
    ...reply.kept.map((each) => `Kept ${pathOn(each.path, each)} (task ${each.invocation_id}). ${each.reason}`),
    ...(reply.history ? historyLines(reply.history, verb) : []),
  ];
  const nothing = `No worktree can be removed, and no history is older than ${counted(days, 'day')} or beyond the newest ${keep}.`;
  context.stdout.write(`${json ? JSON.stringify(reply) : lines.map(safeLine).join('\n') || nothing}\n`);
  if (reply.history?.warning) context.stderr.write(`warning: ${safeLine(reply.history.warning)}\n`);
}

function historyLines({ tasks, meetings, in_use, freed_bytes }: PrunedHistory, verb: string): string[] {
  const freed = freed_bytes ? `, which freed ${(freed_bytes / 2 ** 20).toFixed(1)} MiB` : '';
  return [
    tasks + meetings > 0 &&
      `${verb} ${counted(tasks, 'task')} and ${counted(meetings, 'meeting')} from the history${freed}.`,
    in_use > 0 && `Kept ${in_use} in the history as still in use or not yet received.`,
  ].filter((line) => line !== false);
}
