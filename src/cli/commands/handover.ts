import { Refusal } from '../../protocol/refusal.ts';
import { shortDuration } from '../../text/duration.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { print } from '../print/output.ts';
import { listTable } from '../print/table.ts';

const workspacesShown = 20;

interface Flags extends JsonFlag {
  note?: string;
  withdraw?: boolean;
}

export async function handover(context: Context, workspace_id: string | undefined, flags: Flags): ExitCode {
  const { note, withdraw } = flags;
  if (workspace_id === undefined && (withdraw || note !== undefined)) {
    throw new Refusal('invalid_argument', '--note and --withdraw need a workspace.', {
      next: 'Run `seatmux handover` to list them.',
    });
  }
  const client = connect(context);
  if (workspace_id !== undefined) {
    const reply = await client.request('handover', { workspace_id, release: !withdraw, note });
    const offered = `Offered. Ask a new chat to take over the seatmux workspace ${reply.workspace_id}.`;
    return print(context, flags, reply, `${withdraw ? 'The workspace is no longer offered.' : offered}\n`);
  }
  const [{ waiting = [] }, { conversations }] = await Promise.all([
    client.request('handover', {}),
    client.request('list', { kind: 'task', limit: workspacesShown }),
  ]);
  const listed = conversations.map(({ conversation_id: id, title, updated }) => ({
    workspace_id: id,
    title,
    updated,
    offered: waiting.some((offer) => offer.workspace_id === id),
  }));
  const rows = listed.map(({ workspace_id: id, title = '', updated, offered }) => [
    id,
    shortDuration(Date.now() - Date.parse(updated)),
    offered ? 'yes' : '',
    title,
  ]);
  const headings = ['WORKSPACE', 'IDLE', 'OFFERED', 'TITLE'];
  print(context, flags, listed, listTable(headings, rows, 'There are no workspaces yet.'));
}
