// Keep the imports small: every command loads this file. See start.ts.
import { askOnce } from '../../client/ask-once.ts';
import type { SupervisorStatus } from '../../protocol/requests.ts';
import { readUnread } from '../../settings/unread-file.ts';
import { counted } from '../../text/counted.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';

const nothingRuns: SupervisorStatus = { supervisor: null, running: 0, queued: 0, prompts: 0, gates: 0 };

export async function status(context: Context, { json, tmux }: JsonFlag & { tmux?: boolean }): ExitCode {
  const reply = await askOnce(context, 'status', {}).catch((error: unknown) => {
    // A status bar shows only stdout.
    if (tmux) context.stdout.write('seatmux does not answer\n');
    throw error;
  });
  const found = reply ?? { ...nothingRuns, ...readUnread(context.home) };
  const { supervisor, running, queued, prompts, gates } = found;
  const summary = supervisor
    ? `${running} running, ${queued} queued, ${prompts} waiting for an answer${gates > 0 ? `, ${gates} at a gate` : ''} (supervisor ${supervisor.version}, pid ${supervisor.pid})`
    : 'No supervisor is running. The first task starts one.';
  context.stdout.write(`${json ? JSON.stringify(found) : tmux ? statusLine(found) : summary + unreadLine(found)}\n`);
}

function unreadLine({ unread_failures = 0, unread_results = 0 }: SupervisorStatus): string {
  const counts = [
    unread_failures > 0 && counted(unread_failures, 'failure'),
    unread_results > 0 && counted(unread_results, 'result'),
  ].filter(Boolean);
  return counts.length > 0 ? `\nUnread in the control room: ${counts.join(' and ')}.` : '';
}

function statusLine(found: SupervisorStatus): string {
  const { running, queued, prompts, gates, unread_failures = 0, unread_results = 0 } = found;
  const marks = [
    prompts > 0 && `#[push-default,bold,reverse] ?${prompts} #[default,pop-default]`,
    gates > 0 && `◆${gates}`,
    unread_failures > 0 && `✗${unread_failures}`,
    unread_results > 0 && `✓${unread_results}`,
    running > 0 && `●${running}`,
    queued > 0 && `○${queued}`,
  ];
  return marks.filter(Boolean).join(' ');
}
