// Lets the person send a failure back to the seat that did the work. This starts one follow-up, and lands nothing.
import type { Caller } from '../../core/caller.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { hasEnded } from '../../protocol/status.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { preambles } from '../../text/preamble.ts';
import { someOf } from '../../text/some-of.ts';
import type { SeatMessages } from '../messages/seat-messages.ts';
import { checkBlocks, fenced, type Block } from '../pipelines/briefs.ts';
import type { WorktreeActions } from '../worktrees/actions.ts';

interface Parts {
  settings: SettingsFile;
  tasks: Tasks;
  seatMessages: SeatMessages;
  worktreeActions: WorktreeActions;
}

export async function sendBack(
  { settings, tasks, seatMessages, worktreeActions }: Parts,
  caller: Caller,
  { invocation_id, request_id, failure, landing_id }: Params<'send_back'>,
): Promise<void> {
  if (await tasks.byRequest(request_id)) return;
  const whole = await tasks.find(invocation_id);
  const work = await tasks.lastOnSeat((await tasks.findWorking(invocation_id)).seat_id);
  if (!hasEnded(work.status) || tasks.headHolding(work.seat_id))
    throw new Refusal('seat_busy', 'The seat of this task is working again.', { next: 'Wait for it, or cancel it.' });
  const landing = landing_id === undefined ? undefined : await tasks.find(landing_id);
  const reports = [landing, whole, work].filter((task) => task !== undefined);

  // The seat can reproduce and fix a failure of the merged result only with the base branch in its worktree.
  const failedLanding = reports.find(({ error }) => error?.code === 'check_failed' || error?.code === 'merge_conflict');
  const conflicts =
    failure === 'conflict' || failedLanding ? await bringInBase(worktreeActions, caller, work) : undefined;
  const check = reports.find((task) => task.check?.exit_code)?.check;
  const blocks: Block[] = [
    ['files with conflicts', conflicts],
    ['why it did not land', failure === 'check' ? failedLanding?.error?.message : undefined],
    ...(failure === 'check' && check ? checkBlocks(check) : []),
    ['findings', failure === 'review' ? (whole.review ?? work.review)?.findings : undefined],
  ];
  if (blocks.every(([, text]) => !text))
    throw new Refusal('not_found', 'Nothing is left to send back.', { next: 'Send it a message instead.' });

  const { sentBack } = preambles[settings.current().language];
  const message = `${sentBack[failure]}\n\n${fenced(sentBack.blocks, blocks)}`;
  const checked = [landing, work].find((task) => task?.check && task.cwd === work.cwd);
  await seatMessages.sendWork(caller, { invocation_id: work.id, request_id }, message, checked);
}

/**
 * Updates the worktree from its base branch. Returns the files that now conflict, or why the update was refused, such
 * as earlier unresolved conflicts.
 */
async function bringInBase(actions: WorktreeActions, caller: Caller, { id }: TaskRecord): Promise<string> {
  try {
    const { conflicts = [] } = await actions.act(caller, { action: 'update', invocation_id: id });
    return conflicts.length > 0 ? someOf(conflicts, 100) : '';
  } catch (error) {
    if (error instanceof Refusal && error.code === 'merge_conflict') return error.message;
    throw error;
  }
}
