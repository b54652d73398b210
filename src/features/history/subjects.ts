import { isRoundId, roundId } from '../../protocol/meeting.ts';
import { meetingsByPrefix, type MeetingRecord, type RoundRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksByPrefix, type TaskRecord } from '../../store/tasks.ts';
import type { Rounds } from '../meetings/rounds.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { uniqueMatch } from '../../core/unique-match.ts';

interface Parts {
  database: Database;
  tasks: Tasks;
  rounds: Rounds;
}

/** A round's id stands for its meeting. */
export async function findTaskOrMeeting(
  { database, tasks, rounds }: Parts,
  id: string,
): Promise<TaskRecord | MeetingRecord> {
  const live = tasks.live.get(id);
  if (live) return live.record;
  if (isRoundId(id)) return (await rounds.sitting((await rounds.find(id)).meeting_id)).meeting;
  const prefix = id.toLowerCase();
  const matches = await Promise.all([tasksByPrefix(database, prefix), meetingsByPrefix(database, prefix)]);
  const found = uniqueMatch<TaskRecord | MeetingRecord>(matches.flat(), 'task or meeting', id);
  return 'members' in found ? found : tasks.latest(found);
}

/** What can be waited for or cancelled. A meeting's id stands for its last round. */
export async function findTaskOrRound(parts: Parts, id: string): Promise<TaskRecord | RoundRecord> {
  if (isRoundId(id)) return parts.rounds.find(id);
  const found = await findTaskOrMeeting(parts, id);
  return 'members' in found ? parts.rounds.find(roundId(found.id, Math.max(1, found.rounds))) : found;
}
