import { isEntryId } from '../../protocol/meeting.ts';
import { limits } from '../../protocol/limits.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { fellShort } from '../../protocol/status.ts';
import type { Database } from '../../store/sqlite.ts';
import type { Caller } from '../caller.ts';
import { authorOfEntry, findEntry } from '../../features/meetings/entries.ts';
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

interface Parts {
  database: Database;
  workspaces: Workspaces;
  tasks: Tasks;
  messages: Messages;
}

/** What may be passed on: the answer of a succeeded task, or a meeting's entry. */
export class Forwards {
  constructor(private readonly parts: Parts) {}

  /** Also checks that they fit one brief with `prompt`. */
  async check(caller: Caller, prompt: string, messageIds: string[] = []): Promise<Forwardable[]> {
    const named = await Promise.all(messageIds.map((id) => this.find(id)));
    const found = [...new Map(named.map((each) => [each.messageId, each])).values()];
    for (const each of found) await this.parts.workspaces.checkMayActOn(caller, { ...each, id: each.messageId });
    checkBriefSize(found.reduce((sum, { bytes }) => sum + bytes, Buffer.byteLength(prompt)));
    return found;
  }

  async read(messageId: string): Promise<Forwarded> {
    const { author, textId } = await this.find(messageId);
    return { messageId, author, text: (await this.parts.messages.page(textId)).output };
  }

  private async find(messageId: string): Promise<Forwardable> {
    if (isEntryId(messageId)) {
      const { meeting, entry } = await findEntry(this.parts.database, messageId);
      const author = `${authorOfEntry(entry)}, in meeting ${meeting.id}`;
      return {
        messageId: entry.message_id,
        textId: entry.text_id,
        author,
        bytes: entry.bytes,
        workspace_id: meeting.workspace_id,
      };
    }
    const task = await this.parts.tasks.find(taskOfMessage(messageId)).catch((error: unknown) => {
      if (Refusal.from(error).code !== 'not_found') throw error;
    });
    if (!task || fullMessageId(messageId, task.id) !== answerId(task.id)) {
      throw new Refusal('not_found', `No answer has the message_id ${JSON.stringify(messageId)}.`, {
        next: 'Forward the message_id that came with a result, not its invocation_id.',
      });
    }
    if (task.meeting) {
      throw new Refusal(
        'invalid_argument',
        `${messageId} was said in a meeting, where only what is committed can be forwarded.`,
        {
          next: "Forward the message_id of its entry, from the round's entries. A private answer has none.",
        },
      );
    }
    if (task.status !== 'succeeded') {
      throw new Refusal(
        'invalid_argument',
        `Task ${task.id} is ${task.status}, and only the answer of a succeeded task can be forwarded.`,
        {
          next: 'Leave it out of forward, and quote what matters in the brief.',
        },
      );
    }
    const { provider, id, output_bytes: bytes = 0, workspace_id } = task;
    const outcome = outcomeOf(task);
    // The answer itself may claim that all is well.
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
