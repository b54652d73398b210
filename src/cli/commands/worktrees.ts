import type { WorktreeReply } from '../../protocol/worktree.ts';
import { pathOn } from '../../text/on-machine.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';
import { worktreeList } from '../print/worktree-list.ts';
import { warningText } from '../print/refusal-text.ts';

function warn({ stderr }: Context, { warnings = [] }: Pick<WorktreeReply, 'warnings'>): void {
  for (const warning of warnings) stderr.write(`${warningText(warning)}\n`);
}

export async function worktrees(context: Context, flags: JsonFlag): ExitCode {
  const { worktrees: all = [] } = await connect(context).request('worktree', { action: 'list' });
  const { isTTY, columns } = context.stdout;
  print(context, flags, all, worktreeList(all, (isTTY && columns) || Infinity));
}

export async function diff(context: Context, invocation_id: string, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('worktree', { action: 'diff', invocation_id });
  const { diff: text = '' } = reply;
  print(context, flags, reply, context.stdout.isTTY ? safeText(text) : text);
  warn(context, reply);
}

export async function update(context: Context, invocation_id: string, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('worktree', { action: 'update', invocation_id });
  const { status, base_branch = 'its base', path = '', conflicts = [] } = reply;
  const place = pathOn(path, reply);
  const summary =
    status === 'conflicted'
      ? `Merging ${base_branch} left conflicts in ${place}:`
      : status === 'updated'
        ? `Merged ${base_branch} into ${place}.`
        : `The worktree is up to date with ${base_branch}.`;
  print(
    context,
    flags,
    reply,
    `${[safeLine(summary), ...conflicts.map((file) => `  ${safeLine(file)}`)].join('\n')}\n`,
  );
  warn(context, reply);
  if (status !== 'conflicted') return 0;
  context.stderr.write(
    'These files have conflict markers. Resolve the conflicts yourself, or ask the seat to do so in a follow-up.\n',
  );
  return 1;
}

export async function keep(context: Context, invocation_id: string, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('worktree', { action: 'keep', invocation_id });
  const { discarded = [] } = reply;
  const others = discarded.length > 0 ? `discarded ${discarded.join(', ')}` : 'there was no other to discard';
  const summary = `Kept ${invocation_id}, and ${others}. \`seatmux land ${invocation_id}\` lands it.`;
  print(context, flags, reply, `${safeLine(summary)}\n`);
  warn(context, reply);
}

export async function push(context: Context, invocation_id: string, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('push', { invocation_id });
  const { commit, remote, branch, output } = reply;
  if (!flags.json && output.trim()) context.stderr.write(`${safeText(output).trimEnd()}\n`);
  print(context, flags, reply, `${safeLine(`Pushed ${commit.slice(0, 12)} to ${branch} on ${remote}.`)}\n`);
  warn(context, reply);
}

export async function merge(context: Context, invocation_id: string, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('worktree', { action: 'merge', invocation_id });
  const { commit, base_branch, files = [] } = reply;
  const summary = commit
    ? `Merged into ${base_branch} as ${commit.slice(0, 12)}.`
    : `There is nothing to merge into ${base_branch}.`;
  const lines = [
    safeLine(summary),
    ...files.map(({ path, added, removed }) => `  ${safeLine(path)} +${added} -${removed}`),
  ];
  print(context, flags, reply, `${lines.join('\n')}\n`);
  warn(context, reply);
}

export async function discard(
  context: Context,
  invocation_id: string,
  flags: JsonFlag & { force?: boolean },
): ExitCode {
  const reply = await connect(context).request('worktree', { action: 'discard', invocation_id, force: flags.force });
  warn(context, reply);
  const summary = `${reply.warnings ? 'Forgot' : 'Removed'} ${reply.path} and the branch ${reply.branch}.`;
  print(context, flags, reply, `${safeLine(summary)}\n`);
}
