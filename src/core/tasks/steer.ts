import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import type { Settings } from '../../settings/schema.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { authorNames } from '../../text/authors.ts';
import { abridged } from '../../text/bytes.ts';
import { preambles } from '../../text/preamble.ts';
import type { Caller } from '../caller.ts';
import type { Events } from './events.ts';
import type { Workspaces } from '../workspaces.ts';
import { newFence } from './brief.ts';
import { checkBriefSize } from './forwards.ts';
import type { Tasks } from './tasks.ts';

const steersKept = 5;

interface Parts {
  workspaces: Workspaces;
  tasks: Tasks;
  events: Events;
}

/** Adds a message to a task that has not ended, one at a time. */
export async function steer(
  { workspaces, tasks, events }: Parts,
  caller: Caller,
  { invocation_id, message, request_id }: Params<'steer'>,
  settings: Settings,
): Promise<TaskRecord> {
  const found = await tasks.find(invocation_id);
  await workspaces.checkMayActOn(caller, found);
  const { id, provider, steers = [], session_id } = tasks.latest(found);
  if (steers.some((each) => each.request_id === request_id)) return tasks.latest(found);
  checkBriefSize(Buffer.byteLength(message));

  const task = tasks.live.get(id);
  if (!task || task.steering.isClosed || task.stop) {
    throw new Refusal('not_running', `The seat of task ${id} has finished, so the message was not sent.`, {
      next: `Collect its result with wait.${session_id ? ` Then send a follow-up, with session_id ${session_id}.` : ''}`,
    });
  }
  if (!task.steering.isPossible) {
    throw new Refusal('unsupported', `${provider} cannot continue a thread, so it cannot be steered.`, {
      next: 'Cancel the task, and start another with the whole brief.',
    });
  }
  if (task.steering.pending !== undefined) {
    throw new Refusal('steer_pending', 'The seat has not yet taken the last message.', {
      next: 'It takes it after its running tool call, or once its prompt is answered. Wait; do not send it again.',
    });
  }

  const by = caller.kind;
  const fence = newFence('message');
  const text = abridged(task.mask(abridged(message, 20_000)), 4000);
  task.steering.pending = `${preambles[settings.language].steer(fence.tag)}\n\n${fence.around(message, { author: authorNames[by] })}`;
  task.note({ type: 'steer', by, text });
  task.update({
    steers: [...steers, { request_id, by, message: abridged(text, 500), taken: false }].slice(-steersKept),
  });
  if (by !== 'boss') events.emit('stepped_in', task.record);
  task.steering.deliver?.();
  return task.record;
}
