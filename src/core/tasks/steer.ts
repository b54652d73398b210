import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Author } from '../../protocol/task.ts';
import type { Settings } from '../../settings/schema.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { authorNames } from '../../text/authors.ts';
import { abridged } from '../../text/bytes.ts';
import { maskedExcerpt } from '../../text/mask.ts';
import { preambles, type Language } from '../../text/preamble.ts';
import type { Caller } from '../caller.ts';
import { memberNamed } from '../roster/members.ts';
import { newFence } from './brief.ts';
import { checkBriefSize } from './forwards.ts';
import type { LiveTask } from './live-task.ts';

const steersKept = 5;

/** Adds a message to a live task. Only one message can wait at a time. `task` is undefined once it has ended. */
export function steer(
  { id, provider, steers = [], session_id }: TaskRecord,
  task: LiveTask | undefined,
  caller: Caller,
  { message, request_id }: Pick<Params<'steer'>, 'message' | 'request_id'>,
  settings: Settings,
): void {
  if (steers.some((each) => each.request_id === request_id)) return;
  checkBriefSize(Buffer.byteLength(message));

  if (!task || task.steering.isClosed || task.stop) {
    throw new Refusal('not_running', `The seat of task ${id} has finished, so the message was not sent.`, {
      next: `Collect its result with wait.${session_id ? ` Then send a follow-up, with session_id ${session_id}.` : ''}`,
    });
  }
  if (!memberNamed(settings, provider).provider.abilities.resume) {
    throw new Refusal('unsupported', `${provider} cannot continue a thread, so it cannot be steered.`, {
      next: 'Cancel the task, and start another with the whole brief.',
    });
  }
  if (task.steering.pending !== undefined) throw steerPending();

  const by = caller.kind;
  const text = maskedExcerpt(message, task.mask);
  task.steering.pending = steerText(message, by, settings.language);
  task.note({ type: 'steer', by, text });
  task.saveSoon({
    steers: [...steers, { request_id, by, message: abridged(text, 500), taken: false }].slice(-steersKept),
  });
  if (by !== 'boss') task.events.emit('stepped_in', task.record);
  task.steering.deliver?.();
}

/** Wraps a steer message in the text that its seat is sent. */
export function steerText(message: string, by: Author, language: Language): string {
  const fence = newFence('message');
  return `${preambles[language].steer(fence.tag)}\n\n${fence.around(message, { author: authorNames[by] })}`;
}

export function steerPending(): Refusal {
  return new Refusal('steer_pending', 'The seat has not yet taken the last message.', {
    next: 'The seat reads the message after its running tool call ends, or after its prompt is answered. Wait; do not send it again.',
  });
}
