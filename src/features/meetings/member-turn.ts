import { limits } from '../../protocol/limits.ts';
import { instructionsId } from '../../protocol/meeting.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import {
  entriesAt,
  type MeetingRecord,
  type MemberRecord,
  type RoundRecord,
  type RunRecord,
} from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { authorNames } from '../../text/authors.ts';
import { fairShares } from '../../text/bytes.ts';
import { preambles } from '../../text/preamble.ts';
import type { Caller } from '../../core/caller.ts';
import type { Machines } from '../../core/machines.ts';
import type { Roster, RosterRequest } from '../../core/roster/roster.ts';
import { newFence } from '../../core/tasks/brief.ts';
import type { Messages } from '../../core/tasks/messages.ts';
import type { Order } from '../../core/tasks/order.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import type { Workspaces } from '../../core/workspaces.ts';
import type { Worktrees } from '../worktrees/worktrees.ts';
import { authorOfEntry } from './entries.ts';

export interface TurnParts {
  database: Database;
  settings: SettingsFile;
  workspaces: Workspaces;
  worktrees: Worktrees;
  machines: Machines;
  roster: Roster;
  tasks: Tasks;
  messages: Messages;
}

export interface MemberTurn {
  meeting: MeetingRecord;
  round: RoundRecord;
  run: RunRecord;
  member: MemberRecord;
}

export function wishOf({
  provider,
  machine,
  options,
  asked_access,
}: Pick<MemberRecord, 'provider' | 'machine' | 'options' | 'asked_access'>): RosterRequest {
  return { mode: 'discussion', provider, machine, options, access: asked_access };
}

/** A member's turn is an ordinary task on its own thread. It always queues. */
export async function orderFor(turn: MemberTurn, caller: Caller, parts: TurnParts): Promise<Order> {
  const { meeting, round, run, member } = turn;
  const { seat_id, role, session_id, last_task_id } = member;
  const previous = last_task_id === undefined ? undefined : await parts.tasks.find(last_task_id);
  // This runs under the lock of all meetings, so what another machine has to say is left to the task.
  const wish = { ...wishOf(member), cwd: member.cwd, isHurried: true };
  const machine = parts.machines.named(member.machine);
  const [workspace, choice, { worktree, ...place }, { warnings, ...briefs }] = await Promise.all([
    parts.workspaces.find(caller, meeting.workspace_id),
    parts.roster.choose(wish, caller, parts.settings.current()),
    parts.worktrees.place(
      { cwd: member.cwd, wanted: member.wants_worktree, previous, isHurried: true },
      machine,
      caller.env,
    ),
    briefFor(turn, parts),
  ]);
  const id = run.task_id ?? '';
  const fields = {
    id,
    request_id: id,
    seat_id,
    session_id,
    role,
    ...place,
    warnings: [...place.warnings, ...warnings],
    manager_model: round.manager_model,
    meeting: { group_id: meeting.id, round_id: round.id, member: member.id },
  };
  return {
    caller,
    workspace,
    wish,
    choice,
    fields,
    ...briefs,
    title: meeting.title,
    resume: session_id,
    previous,
    worktree,
    mayQueue: true,
  };
}

/** Only what the member has not seen, each entry fenced under an author that no text can forge. */
async function briefFor(
  { meeting, round, run, member }: MemberTurn,
  { database, messages, settings }: TurnParts,
): Promise<{ brief: string; shownBrief: string; warnings: string[] }> {
  const { from = 0, to = 0 } = run.input ?? {};
  const isOwnAnswer = ({ kind, seat }: { kind: string; seat?: string }): boolean =>
    kind === 'answer' && seat === member.id;
  const entries = (await entriesAt(database, meeting.id, from, to)).filter((entry) => !isOwnAnswer(entry));
  const instructions = run.has_instructions
    ? (await messages.page(instructionsId(round.id, member.id))).output
    : undefined;
  const shares = fairShares(
    entries.map(({ bytes }) => bytes),
    limits.briefBytes - Buffer.byteLength(instructions ?? ''),
  );
  const pages = await Promise.all(
    entries.map(({ text_id, bytes }, index) =>
      messages.page(text_id, 0, shares[index] === bytes ? Infinity : shares[index]),
    ),
  );

  const words = preambles[settings.current().language].meeting;
  const fence = newFence('entry');
  const blocks = entries.map((entry, index) => {
    const { output = '', next_offset } = pages[index] ?? {};
    const cut: Record<string, string> =
      next_offset === undefined ? {} : { cut: `after ${next_offset} of ${entry.bytes} bytes` };
    return fence.around(output, {
      kind: entry.kind,
      round: entry.round,
      author: authorOfEntry(entry),
      message_id: entry.message_id,
      ...cut,
    });
  });
  const everybody = meeting.members.map(({ id, role }) => (role ? `${id} (${JSON.stringify(role)})` : id)).join(', ');
  const own =
    instructions === undefined
      ? []
      : [words.instructions, fence.around(instructions, { kind: 'instructions', author: authorNames[round.by] })];
  const isCut = pages.some(({ next_offset }) => next_offset !== undefined);
  const task = pages[entries.findLastIndex(({ kind }) => kind === 'task')]?.output;
  return {
    brief: [
      words.member(member.id, everybody),
      words.record(fence.tag),
      ...blocks,
      ...own,
      words.turn(round.number),
    ].join('\n\n'),
    shownBrief: [task, instructions].filter(Boolean).join('\n\n'),
    warnings: isCut
      ? [`What it had not seen passed ${limits.briefBytes / 2 ** 20} MiB, so it was sent the longest entries cut.`]
      : [],
  };
}
