import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { thisMachine } from '../../protocol/task.ts';
import { isWider } from '../../protocol/tiers.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { preambles } from '../../text/preamble.ts';
import type { Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import type { Dispatcher } from '../../core/tasks/dispatcher.ts';
import { briefId, type Messages } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';

export interface FollowUpParts {
  settings: SettingsFile;
  messages: Messages;
  dispatcher: Dispatcher;
}

type Brief = Pick<Params<'start'>, 'request_id' | 'prompt' | 'forward' | 'title'>;

/** The next task on a seat that has ended, with the model and the access that it had. */
export async function followUp(parts: FollowUpParts, caller: Caller, last: TaskRecord, brief: Brief): Promise<void> {
  checkNotMember(last);
  if (last.session_id === undefined) {
    throw new Refusal('unsupported', `${last.provider} opened no thread for this seat, so nothing can follow on it.`, {
      next: 'Continue it to send its brief again, or start a new task.',
    });
  }
  await startAfter(parts, caller, last, { ...brief, session_id: last.session_id });
}

/** The brief goes again, since a seat that was cut short may never have taken it. */
export async function continueSeat(
  parts: FollowUpParts,
  caller: Caller,
  last: TaskRecord,
  request_id: string,
): Promise<void> {
  if (last.request_id === request_id) return;
  checkNotMember(last);
  if (!['blocked', 'interrupted', 'failed', 'cancelled'].includes(last.status)) {
    throw new Refusal(
      'seat_busy',
      `This seat's last task, ${last.id}, is not one that was cut short: ${outcomeOf(last) ?? last.status}.`,
      {
        next: 'Send it a message instead.',
      },
    );
  }
  const settings = parts.settings.strict();
  const session_id = memberNamed(settings, last.provider).provider.abilities.resume ? last.session_id : undefined;
  const { output: brief } = await parts.messages.page(briefId(last.id));
  const isPlain = session_id === undefined || Object.values(preambles).some(({ resume }) => brief.startsWith(resume));
  const prompt = isPlain ? brief : `${preambles[settings.language].resume}\n\n${brief}`;
  await startAfter(parts, caller, last, { request_id, prompt, session_id, title: last.title, forward: last.forward });
}

export function checkNotMember({ meeting }: TaskRecord): void {
  if (!meeting) return;
  throw new Refusal('unsupported', `${meeting.member} sits in a meeting, whose rounds give it its turns.`, {
    next: 'Steer it while it speaks, or start a round or a retry in the Meetings view.',
  });
}

function startAfter(
  { settings, dispatcher }: FollowUpParts,
  caller: Caller,
  last: TaskRecord,
  brief: Brief & Pick<Params<'start'>, 'session_id'>,
): Promise<TaskRecord> {
  const { provider, cwd, role, post, access, tier, machine = thisMachine, wants_worktree: worktree } = last;
  // Beside its model, only what narrows it carries over: wider permissions were asked for one task, and may have been denied.
  const { restricted_tools } = last.options;
  const isNarrowed = isWider(memberNamed(settings.strict(), provider).tier, tier);
  const terms = { access, tier: isNarrowed ? tier : undefined, provider_options: { restricted_tools } };
  const seat = brief.session_id === undefined ? post : undefined;
  return dispatcher.start(
    caller,
    { ...brief, ...terms, provider, cwd, machine, worktree, role, seat, queue: true },
    last,
  );
}
