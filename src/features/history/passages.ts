// Which texts of a task or a meeting are searched.
import { answerId, briefId } from '../../core/tasks/messages.ts';
import type { Snippet } from '../../protocol/history.ts';
import { instructionsId } from '../../protocol/meeting.ts';
import { entriesOfRounds, meetingsByPrefix, roundsOf, type MeetingRecord } from '../../store/meetings.ts';
import { messageBytes, messageSize } from '../../store/messages.ts';
import type { Subject } from '../../store/search.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksByPrefix, type TaskRecord } from '../../store/tasks.ts';
import { eventsOfType } from '../../store/transcripts.ts';

/** Only this much of each end of a long text is searched. */
const endBytes = 64 * 1024;

/** One searchable text. It never changes, so it is indexed only once. */
export interface Passage {
  name: string;
  in: Snippet['in'];
  /** Hidden from seats. */
  isPrivate?: boolean;
  read(): Promise<string>;
}

export async function recordOf(
  database: Database,
  { id, kind }: Subject,
): Promise<TaskRecord | MeetingRecord | undefined> {
  return (await (kind === 'meeting' ? meetingsByPrefix : tasksByPrefix)(database, id))[0];
}

export async function passagesOf(database: Database, record: TaskRecord | MeetingRecord): Promise<Passage[]> {
  const title: Passage = { name: 'title', in: 'title', read: () => Promise.resolve(record.title) };
  if ('members' in record) return [title, ...(await ofMeeting(database, record))];
  const tools: Passage[] =
    record.ended_at === undefined ? [] : [{ name: 'tools', in: 'tools', read: () => toolsOf(database, record) }];
  // A member's brief and answer are indexed under its meeting.
  if (record.owner?.conversation) return tools.map((passage) => ({ ...passage, isPrivate: true }));
  // An answer can change until its task has ended.
  const answer =
    record.output_bytes === undefined || record.ended_at === undefined
      ? []
      : [message(database, 'answer', answerId(record.id))];
  return [title, message(database, 'brief', briefId(record.id)), ...answer, ...tools];
}

async function ofMeeting(database: Database, { id, rounds: last }: MeetingRecord): Promise<Passage[]> {
  const [rounds, entries] = await Promise.all([
    roundsOf(database, id, 0, last),
    entriesOfRounds(database, id, 0, last),
  ]);
  const onRecord = new Set(entries.map(({ text_id }) => text_id));
  const kept = rounds.flatMap((round) =>
    round.runs.flatMap(({ member, has_instructions, task_id, answer_bytes }) => [
      ...(has_instructions ? [instructionsId(round.id, member)] : []),
      ...(task_id && answer_bytes !== undefined && !onRecord.has(answerId(task_id)) ? [answerId(task_id)] : []),
    ]),
  );
  return [
    ...entries.map(({ message_id, text_id }) => ({ ...message(database, 'entry', text_id), name: message_id })),
    ...kept.map((name) => ({ ...message(database, 'private', name), isPrivate: true })),
  ];
}

function message(database: Database, where: Passage['in'], id: string): Passage {
  const read = async (): Promise<string> =>
    bothEnds((await messageSize(database, id)) ?? 0, (start, end) => messageBytes(database, id, start, end));
  return { name: id, in: where, read };
}

async function toolsOf(database: Database, { id, files_changed = [], check }: TaskRecord): Promise<string> {
  const calls = await eventsOfType(database, id, 'tool_started');
  const lines = new Set([...calls.map(({ summary }) => summary), ...files_changed, check?.command ?? '']);
  const bytes = Buffer.from([...lines].join('\n'));
  return bothEnds(bytes.length, (start, end) => Promise.resolve(bytes.subarray(start, end)));
}

async function bothEnds(size: number, read: (start: number, end: number) => Promise<Buffer>): Promise<string> {
  if (size <= 2 * endBytes) return (await read(0, size)).toString();
  const [head, tail] = await Promise.all([read(0, endBytes), read(size - endBytes, size)]);
  // Drop a word that was cut: it may be part of a secret, which the mask would no longer match.
  return `${head.toString().replace(/(?<![!-~])[!-~]{1,200}$|\ufffd$/, '')}\n…\n${tail.toString().replace(/^[!-~\ufffd]{0,200}/, '')}`;
}
