import { waitingOf } from '../../core/tasks/invocations.ts';
import { answerId } from '../../core/tasks/messages.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { roundId } from '../../protocol/meeting.ts';
import type { MeetingCard, TaskCard } from '../../protocol/room.ts';
import type { MeetingRecord } from '../../store/meetings.ts';
import { seatsById } from '../../store/seats.ts';
import type { Database } from '../../store/sqlite.ts';
import { newestTasks, pipelineName, tasksById, type TaskRecord } from '../../store/tasks.ts';
import { latestInWorktrees, relativesOf, threadsOf, workSeatsOf } from '../../store/threads.ts';
import { workspacesById } from '../../store/workspaces.ts';
import { stepOf } from '../../core/tasks/heads.ts';
import { abridged } from '../../text/bytes.ts';
import { outlineOf, withResults, type RoundViews } from '../meetings/round-views.ts';
import type { SeatMessages } from '../messages/seat-messages.ts';
import type { Unread } from '../messages/unread.ts';
import type { WorkStates } from '../worktrees/work-states.ts';

const cardFilesBytes = 1000;
const commandLength = 500;
const mostConflicts = 30;
const mostEarlier = 50;
/** Besides the newest tasks, a room's snapshot has up to this many unread pieces, and up to this many worktrees. */
const mostOld = 200;
const mostRelatives = 1000;

/** Tasks and meetings as the person sees them in a list. */
export class Cards {
  constructor(
    private readonly database: Database,
    private readonly tasks: Tasks,
    private readonly rounds: RoundViews,
    private readonly seatMessages: SeatMessages,
    private readonly workStates: WorkStates,
    private readonly unread: Unread,
  ) {}

  async ofMeetings(meetings: MeetingRecord[]): Promise<MeetingCard[]> {
    const { rounds, tasks } = this;
    const workspaces = await this.workspacesOf(meetings);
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

  /** Cards for the list of seats. Each has its thread's title, the thread's earlier tasks and the state of its work. */
  async ofSeats(tasks: TaskRecord[]): Promise<TaskCard[]> {
    const { database } = this;
    const heads = tasks.filter(({ work_id }) => work_id !== undefined);
    const [cards, workSeats] = await Promise.all([
      this.ofTasks(tasks),
      workSeatsOf(
        database,
        heads.map(({ id }) => id),
      ),
    ]);
    const seatIds = [...tasks.map(({ seat_id }) => seat_id), ...workSeats.values()];
    const threads = await threadsOf(database, seatIds, mostEarlier + 1);
    return cards.map((card, index) => {
      const own = threads.get(card.seat_id);
      if (!own) return card;
      // A pipeline that continues a seat's thread takes that thread's title, like any other follow-up.
      const { title } = (!own.isNamed && threads.get(workSeats.get(card.invocation_id) ?? '')) || own;
      const isLast = own.taskIds.at(-1) === card.invocation_id;
      const earlier = isLast && own.taskIds.length > 1 ? own.taskIds.slice(0, -1) : undefined;
      return { ...card, title, earlier, work: this.workStates.of(tasks[index]!, isLast) };
    });
  }

  /** Cards with each task's own title, not its thread's. */
  async ofTasks(tasks: TaskRecord[]): Promise<TaskCard[]> {
    const { database } = this;
    const landingIds = tasks.flatMap(({ id, job, owner }) => (job && owner ? id : []));
    const [workspaces, seats, landedSeats] = await Promise.all([
      this.workspacesOf(tasks),
      seatsById(
        database,
        tasks.map(({ seat_id }) => seat_id),
      ),
      workSeatsOf(database, landingIds),
    ]);
    return tasks.map((task) => {
      const { conversation: group_id, part_of: round_id = '', step: member = '' } = task.owner ?? {};
      const meeting = group_id === undefined ? undefined : { group_id, round_id, member };
      const { name, named_since, is_archived, last_task_id } = seats.get(task.seat_id) ?? {};
      const isLast = last_task_id === task.id;
      return {
        invocation_id: task.id,
        seat_id: task.seat_id,
        workspace: workspaces.get(task.workspace_id) ?? { id: task.workspace_id },
        title: name && task.created_at >= (named_since ?? 0) ? name : task.title,
        provider: task.provider,
        model: task.model,
        role: task.post ?? task.role ?? meeting?.member,
        tier: task.tier,
        access: task.access,
        cwd: task.cwd,
        machine: task.machine,
        session_id: task.session_id,
        worktree: task.worktree,
        checkout: task.checkout,
        meeting,
        landing:
          task.job && task.owner
            ? {
                id: task.owner.flow,
                seat_id: landedSeats.get(task.id),
                landed: task.landed,
                conflicts: task.conflicts?.slice(0, mostConflicts),
              }
            : undefined,
        ...pipelineFieldsOf(task),
        waiting: waitingOf(task),
        review: task.review,
        check: task.check && { command: abridged(task.check.command, commandLength), exit_code: task.check.exit_code },
        status: task.status,
        outcome: outcomeOf(task),
        error: task.error,
        usage: task.usage,
        created_at: task.created_at,
        started_at: task.started_at,
        ended_at: task.ended_at,
        unread: task.unread,
        message_id:
          task.status === 'succeeded' && !meeting && task.output_bytes !== undefined ? answerId(task.id) : undefined,
        held: isLast ? this.seatMessages.heldFor(task.seat_id) : undefined,
        archived: (isLast && is_archived === 1) || undefined,
      };
    });
  }

  /** The newest tasks, and every unfinished one however old, oldest first. */
  async recentTasks(limit: number): Promise<TaskRecord[]> {
    const newest = (await newestTasks(this.database, limit)).reverse().map((task) => this.tasks.latest(task));
    const listed = new Set(newest.map((task) => task.id));
    const others = [...this.tasks.headRecords, ...this.tasks.liveRecords].filter(({ id }) => !listed.has(id));
    return [...others, ...newest].sort((a, b) => a.created_at - b.created_at);
  }

  /** The recent tasks, older tasks that may need the person, and the related tasks that their rows show. Unordered. */
  async tasksForRoom(limit: number): Promise<TaskRecord[]> {
    const { database, tasks, unread } = this;
    const [recent, ...old] = await Promise.all([
      this.recentTasks(limit),
      unread.taskIds(mostOld),
      latestInWorktrees(database, mostOld),
    ]);
    const listed = new Set(recent.map(({ id }) => id));
    const ids = new Set([...listed, ...old.flat()]);
    const most = ids.size + mostRelatives;
    for (let found = [...ids]; found.length > 0;) {
      found = (await relativesOf(database, found)).filter((id) => !ids.has(id)).slice(0, most - ids.size);
      for (const id of found) ids.add(id);
    }
    const others = await tasksById(
      database,
      [...ids].filter((id) => !listed.has(id)),
    );
    return [...others.map((task) => tasks.latest(task)), ...recent];
  }

  private async workspacesOf(owned: { workspace_id: string }[]): Promise<Map<string, TaskCard['workspace']>> {
    const ids = owned.map(({ workspace_id }) => workspace_id);
    const found = await workspacesById(this.database, ids);
    return new Map(found.map(({ id, title, host }) => [id, { id, title, host }]));
  }
}

export function pipelineFieldsOf(task: TaskRecord): Pick<TaskCard, 'pipeline' | 'part_of'> {
  const { job, owner, spec, attempts_used, candidates, landed } = task;
  const step = stepOf(task);
  if (owner && step) return { part_of: { id: owner.flow, step } };
  return job === pipelineName ? { pipeline: { attempts_used, candidates, landed, after: spec.after } } : {};
}
