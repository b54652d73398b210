import type { MeetingCard, TaskCard } from '../../protocol/room.ts';
import { roundId } from '../../protocol/meeting.ts';
import type { MeetingRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { newestTasks, type TaskRecord } from '../../store/tasks.ts';
import { workspacesById } from '../../store/workspaces.ts';
import { outlineOf, withResults } from '../meetings/round-views.ts';
import type { Rounds } from '../meetings/rounds.ts';
import { answerId } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';

const cardFilesBytes = 1000;

async function workspacesOf(
  database: Database,
  owned: { workspace_id: string }[],
): Promise<Map<string, TaskCard['workspace']>> {
  const ids = [...new Set(owned.map(({ workspace_id }) => workspace_id))];
  const found = ids.length > 0 ? await workspacesById(database, ids) : [];
  return new Map(found.map(({ id, title, host }) => [id, { id, title, host }]));
}

export async function meetingCardsOf(
  { database, rounds, tasks }: { database: Database; rounds: Rounds; tasks: Tasks },
  meetings: MeetingRecord[],
): Promise<MeetingCard[]> {
  const workspaces = await workspacesOf(database, meetings);
  return Promise.all(
    meetings.map(async ({ id, workspace_id, title, members, entries, rounds: count, created_at, updated_at }) => ({
      group_id: id,
      workspace: workspaces.get(workspace_id) ?? { id: workspace_id },
      title,
      members: members.map((member) => member.id),
      entries,
      last_round:
        count > 0
          ? await withResults(outlineOf(await rounds.find(roundId(id, count))), tasks, cardFilesBytes)
          : undefined,
      created_at,
      updated_at,
    })),
  );
}

export async function cardsOf(database: Database, tasks: TaskRecord[]): Promise<TaskCard[]> {
  const workspaces = await workspacesOf(database, tasks);
  return tasks.map((task) => ({
    invocation_id: task.id,
    seat_id: task.seat_id,
    workspace: workspaces.get(task.workspace_id) ?? { id: task.workspace_id },
    title: task.name ?? task.title,
    provider: task.provider,
    model: task.model,
    role: task.post ?? task.role ?? task.meeting?.member,
    tier: task.tier,
    access: task.access,
    cwd: task.cwd,
    machine: task.machine,
    session_id: task.session_id,
    worktree: task.worktree,
    checkout: task.checkout,
    meeting: task.meeting,
    status: task.status,
    outcome: outcomeOf(task),
    error: task.error,
    usage: task.usage,
    created_at: task.created_at,
    started_at: task.started_at,
    ended_at: task.ended_at,
    unread: task.unread,
    message_id: task.status === 'succeeded' && !task.meeting ? answerId(task.id) : undefined,
    held: task.held,
    archived: task.archived,
  }));
}

/** The newest tasks, and every live one however old, oldest first. */
export async function recentTasks(database: Database, tasks: Tasks, limit: number): Promise<TaskRecord[]> {
  const newest = (await newestTasks(database, limit)).reverse().map((task) => tasks.latest(task));
  const listed = new Set(newest.map((task) => task.id));
  const others = [...tasks.live.values()].flatMap(({ record }) => (listed.has(record.id) ? [] : [record]));
  return [...others, ...newest].sort((a, b) => a.created_at - b.created_at);
}
