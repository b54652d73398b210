import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { fellShort } from '../../protocol/status.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Caller } from '../caller.ts';
import type { Workspaces } from '../workspaces.ts';
import type { Forwarded } from './brief.ts';
import { answerId, fullMessageId, taskOfMessage, type Messages } from './messages.ts';
import { outcomeOf } from './outcome.ts';
import type { Tasks } from './tasks.ts';

export interface Forwardable {
  messageId: string;
  textId: string;
  author: string;
  bytes: number;
  workspace_id: string;
}

/** Finds a message that a flow stores, and refuses a private one. `task` is set if the id names a task's answer. */
export type FindInFlow = (messageId: string, task: TaskRecord | undefined) => Promise<Forwardable | undefined>;

/** What may be passed on: the answer of a succeeded task, or a message that a flow has published. */
export class Forwards {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly tasks: Tasks,
    private readonly messages: Messages,
    private readonly findInFlow: FindInFlow,
  ) {}

  /** Also checks that the messages and `prompt` fit in one brief. */
  async check(caller: Caller, prompt: string, messageIds: string[] = []): Promise<Forwardable[]> {
    const named = await Promise.all(messageIds.map((id) => this.find(id)));
    const found = [...new Map(named.map((each) => [each.messageId, each])).values()];
    for (const each of found) await this.workspaces.checkMayActOn(caller, { ...each, id: each.messageId });
    checkBriefSize(found.reduce((sum, { bytes }) => sum + bytes, Buffer.byteLength(prompt)));
    return found;
  }

  async bytesOf(messageIds: string[]): Promise<number> {
    return (await Promise.all(messageIds.map((id) => this.find(id)))).reduce((sum, { bytes }) => sum + bytes, 0);
  }

  async read(messageId: string): Promise<Forwarded> {
    const { author, textId } = await this.find(messageId);
    return { messageId, author, text: (await this.messages.page(textId)).output };
  }

  private async find(messageId: string): Promise<Forwardable> {
    const named = await this.tasks.find(taskOfMessage(messageId)).catch((error: unknown) => {
      if (Refusal.from(error).code !== 'not_found') throw error;
    });
    const task = named && fullMessageId(messageId, named.id) === answerId(named.id) ? named : undefined;
    const published = await this.findInFlow(messageId, task);
    if (published) return published;
    if (!task) {
      throw new Refusal('not_found', `No answer has the message_id ${JSON.stringify(messageId)}.`, {
        next: 'Forward the message_id that came with a result, not its invocation_id.',
      });
    }
    if (task.status !== 'succeeded') {
      const message = `Task ${task.id} is ${task.status}, and only the answer of a succeeded task can be forwarded.`;
      throw new Refusal('invalid_argument', message, {
        next: 'Leave it out of forward, and quote what matters in the brief.',
      });
    }
    const { provider, id, output_bytes: bytes, workspace_id } = task;
    if (bytes === undefined) {
      throw new Refusal('not_found', `Task ${id} has no answer of its own.`, {
        next: 'Forward the message_id that came with a result.',
      });
    }
    const outcome = outcomeOf(task);
    // Name a bad outcome, because the answer itself may claim success.
    const author = `${provider}, task ${id}${fellShort(outcome) ? `, outcome ${outcome}` : ''}`;
    return { messageId: answerId(id), textId: answerId(id), author, bytes, workspace_id };
  }
}

export function checkBriefSize(bytes: number): void {
  if (bytes <= limits.briefBytes) return;
  throw new Refusal(
    'too_large',
    `The brief, with all that it forwards, is ${bytes} bytes. The limit is ${limits.briefBytes / 2 ** 20} MiB.`,
    {
      next: 'Put the long material in a file in the temp folder, and give its path in the brief.',
    },
  );
}
