import type { Caller } from '../../core/caller.ts';
import type { Invocations } from '../../core/tasks/invocations.ts';
import { briefId, fullMessageId, pageOf, taskOfMessage, type Messages } from '../../core/tasks/messages.ts';
import { withOutcome } from '../../core/tasks/outcome.ts';
import { maskedInput } from '../../core/tasks/pending-prompt.ts';
import type { Prompts } from '../../core/tasks/prompts.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { eventsOf } from '../../core/tasks/transcript.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import type { Preview, TaskDetails } from '../../protocol/history.ts';
import { uniqueMatch } from '../../protocol/ids.ts';
import { limits } from '../../protocol/limits.ts';
import { isEntryId, isInstructionsId, isRoundId, partsOf, type Minutes } from '../../protocol/meeting.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ListReply, PastTask, ReadReply } from '../../protocol/replies.ts';
import type { Params } from '../../protocol/requests.ts';
import { decisionsOf } from '../../store/decisions.ts';
import { meetingsByPrefix, newestMeetings, usageOfMeeting, type MeetingRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { countWork, newestWork, tasksNamed, type TaskRecord } from '../../store/tasks.ts';
import { eventsOfType, lastBatches } from '../../store/transcripts.ts';
import { newestWorkspaces } from '../../store/workspaces.ts';
import { jsonBytes, takeJsonBytes } from '../../text/bytes.ts';
import { findEntry, findMeeting } from '../meetings/entries.ts';
import type { RoundViews } from '../meetings/round-views.ts';
import { pipelineFieldsOf } from './cards.ts';
import { conversationOf } from './conversations.ts';
import { minutesOf } from './minutes.ts';

const defaultLimit = 20;
// Bytes reserved for a reply's other fields.
const frameBytes = 500;
const smallestTaskBytes = 1500;
const previewBytes = 32 * 1024;

/** Anybody may read any workspace's history. Reading leaves the inbox unchanged. */
export class History {
  constructor(
    private readonly database: Database,
    private readonly workspaces: Workspaces,
    private readonly tasks: Tasks,
    private readonly prompts: Prompts,
    private readonly messages: Messages,
    private readonly invocations: Invocations,
    private readonly rounds: RoundViews,
  ) {}

  async list(caller: Caller, { kind, limit = defaultLimit, max_bytes = Infinity }: Params<'list'>): Promise<ListReply> {
    const { database, tasks, invocations } = this;
    const [hasTasks, hasMeetings] = [kind !== 'show', kind !== 'task'];
    const room = max_bytes - frameBytes;
    const sources = [
      ...(hasTasks ? await newestWorkspaces(database, limit) : []),
      ...(hasMeetings ? await newestMeetings(database, limit) : []),
    ].sort((a, b) => b.updated_at - a.updated_at);
    const conversations = takeJsonBytes(sources.slice(0, limit).map(conversationOf), room / 3);
    const newest = (await newestWork(database, limit))
      .filter(({ owner }) => (owner?.conversation ? hasMeetings && !caller.nested : hasTasks))
      .map((task) => invocations.of(tasks.latest(task), Math.min(room / 2, 4000)));
    return {
      invocations: takeJsonBytes(newest, room - jsonBytes(conversations)),
      conversations,
      total: (hasTasks ? await database.count('workspaces') : 0) + (hasMeetings ? await database.count('meetings') : 0),
    };
  }

  async read(caller: Caller, request: Params<'read'>): Promise<ReadReply> {
    const { database, workspaces, tasks } = this;
    const { conversation_id, message_id, offset, limit = defaultLimit, max_bytes = Infinity } = request;
    const room = max_bytes - frameBytes;
    if (message_id !== undefined) return this.readMessage(caller, message_id, offset ?? 0, room);
    if (offset !== undefined)
      throw new Refusal('invalid_argument', 'An offset is a place in one message.', { next: 'Give message_id too.' });

    const [meeting] = conversation_id === undefined ? [] : await meetingsByPrefix(database, conversation_id);
    if (meeting && meeting.id === conversation_id) {
      if (request.include_private) checkMayReadPrivate(caller);
      return minutesOf(this.database, this.messages, this.tasks, meeting, { ...request, maxBytes: room });
    }
    const { id, title } = await (conversation_id === undefined
      ? workspaces.of(caller)
      : workspaces.find(conversation_id));
    const newest = await newestWork(database, Math.min(limit, Math.floor(room / smallestTaskBytes)), id);
    const past = await Promise.all(newest.map((task) => this.pastTask(tasks.latest(task), room / newest.length)));
    return {
      conversation_id: id,
      title,
      tasks: takeJsonBytes(past, room).reverse(),
      total: await countWork(database, id),
    };
  }

  async show(caller: Caller, { id, include_private }: Params<'show'>): Promise<TaskDetails | Minutes> {
    const { database, tasks, messages, invocations } = this;
    const task = await this.find(id);
    if ('members' in task ? include_private : task.owner?.conversation) checkMayReadPrivate(caller);
    if ('members' in task) return minutesOf(this.database, this.messages, this.tasks, task, { include_private });
    await tasks.live.get(task.id)?.saveTranscript();
    return {
      invocation: await invocations.withOutput(task),
      title: task.title,
      part_of: pipelineFieldsOf(task).part_of,
      prompt: (await messages.page(briefId(task.id))).output,
      decisions: await decisionsOf(database, task.id),
      transcript: withOutcome(eventsOf(await lastBatches(database, task.id, 2 * limits.transcriptBytes)), task),
    };
  }

  async preview(id: string): Promise<Preview> {
    const { database, tasks, messages, invocations } = this;
    const found = await this.find(id);
    await tasks.live.get(found.id)?.saveTranscript();
    const decisions = await eventsOfType(database, found.id, 'decision');
    if ('members' in found) {
      return {
        minutes: await minutesOf(this.database, this.messages, this.tasks, found, {
          since_round: 0,
          include_private: true,
          maxBytes: 2 * previewBytes,
        }),
        decisions,
        usage: await usageOfMeeting(database, found.id),
      };
    }
    const brief = await messages.page(briefId(found.id), 0, previewBytes);
    return {
      invocation: await invocations.withOutput(found, previewBytes),
      prompt: brief.output,
      prompt_truncated: brief.next_offset !== undefined,
      decisions,
      usage: found.usage,
    };
  }

  /** A round's id resolves to its meeting. */
  private async find(id: string): Promise<TaskRecord | MeetingRecord> {
    const { database, tasks, rounds } = this;
    const live = tasks.live.get(id);
    if (live) return live.record;
    if (isRoundId(id)) return findMeeting(database, (await rounds.find(id)).meeting_id);
    const prefix = id.toLowerCase();
    const matches = await Promise.all([tasksNamed(database, prefix), meetingsByPrefix(database, prefix)]);
    const found = uniqueMatch<TaskRecord | MeetingRecord>(matches.flat(), 'work', id);
    return 'members' in found ? found : tasks.latest(found);
  }

  private async readMessage(caller: Caller, message_id: string, offset: number, maxBytes: number): Promise<ReadReply> {
    const { database, prompts, messages, tasks } = this;
    if (isEntryId(message_id) || isInstructionsId(message_id)) {
      const entry = isEntryId(message_id) ? (await findEntry(database, message_id)).entry : undefined;
      if (!entry) checkMayReadPrivate(caller);
      const content_source = entry && entry.kind !== 'task' && entry.kind !== 'host' ? 'subagent_data' : undefined;
      const page = await messages.page(entry?.text_id ?? message_id, offset, maxBytes);
      return { conversation_id: partsOf(entry?.message_id ?? message_id)[0], message_id, content_source, ...page };
    }
    const prompt = prompts.open.get(message_id);
    const task = prompt?.task.record ?? (await tasks.find(taskOfMessage(message_id)));
    const fullId = fullMessageId(message_id, task.id);
    const page = prompt
      ? pageOf(Buffer.from(maskedInput(prompt.masked)), offset, maxBytes)
      : await messages.page(fullId, offset, maxBytes);
    if (task.owner?.conversation) checkMayReadPrivate(caller);
    const content_source = fullId === briefId(task.id) ? undefined : 'subagent_data';
    return { conversation_id: task.owner?.conversation ?? task.workspace_id, message_id, content_source, ...page };
  }

  private async pastTask(task: TaskRecord, maxBytes: number): Promise<PastTask> {
    const { messages, invocations } = this;
    const brief = await messages.page(briefId(task.id), 0, Math.floor(maxBytes / 4));
    const head = {
      title: task.title,
      prompt: brief.output,
      prompt_message_id: brief.next_offset === undefined ? undefined : briefId(task.id),
    };
    return { ...head, ...(await invocations.withOutput(task, maxBytes - jsonBytes(head) - 2)) };
  }
}

/** Refuses seats. Otherwise a meeting member could look up what the meeting's rules hide from it. */
function checkMayReadPrivate({ nested }: Caller): void {
  if (!nested) return;
  throw new Refusal('nested_dispatch', 'You are running as a seat, and a seat may read only the record of a meeting.', {
    next: 'Read its entries instead.',
  });
}
