import type { ListedWorktree, WorktreeReply } from '../../protocol/worktree.ts';
import { pathOn } from '../../text/on-machine.ts';
import { safeLine, safeText } from '../../text/safe-text.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';
import { listTable } from '../print/table.ts';

function warn({ stderr }: Context, { warnings = [] }: WorktreeReply): void {
  for (const warning of warnings) stderr.write(`warning: ${safeLine(warning)}\n`);
}

export async function worktrees(context: Context, flags: JsonFlag): ExitCode {
  const { worktrees: all = [] } = await connect(context).request('worktree', { action: 'list' });
  const rowOf = ({ invocation_id, state, unmerged_files, outcome, title, path, machine }: ListedWorktree): string[] => [
    invocation_id,
    state,
    String(unmerged_files ?? ''),
    outcome ?? '',
    title,
    pathOn(path, { machine }),
  ];
  const headings = ['TASK', 'STATE', 'FILES', 'OUTCOME', 'TITLE', 'PATH'];
  print(context, flags, all, listTable(headings, all.map(rowOf), 'There are no worktrees.'));
}

export async function diff(context: Context, invocation_id: string, flags: JsonFlag): ExitCode {
  const reply = await connect(context).request('worktree', { action: 'diff', invocation_id });
  const { diff: text = '' } = reply;
  print(context, flags, reply, context.stdout.isTTY ? safeText(text) : text);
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
