// From seats to the rows of the list: a row is one piece of work, or one thing that waits for the person.
import type { OpenPrompt } from '../../protocol/prompt.ts';
import { workerOf } from '../../render/wording.ts';
import { partNameOf } from '../../text/pipeline-text.ts';
import { equalityOf, firstEqual } from '../prompts/equal-prompts.ts';
import type { RoomState } from '../room-state.ts';
import type { Need, ViewName } from '../room.ts';
import { contendersOf, groupBy, hasUnread, promptsOf, type Seat } from './seat.ts';
import { sectionOf, sections, sinceOf, type Section } from './standing.ts';

export interface Row {
  /** The id of its seat, if it has one. */
  id: string;
  section: Section;
  title: string;
  /** Shown after the title and never cut, such as `×8` or `2/5`. */
  tag?: string;
  /** The seat in its pane. */
  seat?: Seat;
  /** All the seats that keys on this row act on. */
  seats: Seat[];
  /** The equal prompts that one answer on this row covers. */
  prompts: OpenPrompt[];
  /** The rows that fold into it. */
  steps: Row[];
  isStep?: boolean;
  isUnread?: boolean;
  /** Set if the row links to an item in another view. */
  need?: Need & { view: ViewName };
  /** The time that orders the row within its section. */
  since: number;
}

const urgency = ({ section }: Row): number => sections.indexOf(section);
export const asksForAction = ({ section }: Row): boolean => section === 'needs' || section === 'ready';

/** A row for each piece of work. `reading` is a seat that keeps its section while the person reads it. */
export function piecesOf(seats: Seat[], state: RoomState, reading?: string): Row[] {
  function rowOf(seat: Seat, title: string): Row {
    const prompts = firstEqual(promptsOf(seat), state.tasks);
    const isUnread = hasUnread(seat);
    const section = sectionOf(seat, isUnread || seat.id === reading);
    const steps = seat.steps.map((step) => ({ ...rowOf(step, stepTitleOf(step)), isStep: true }));
    const since = prompts[0] ? Date.parse(prompts[0].created_at) : sinceOf(seat.task).at;
    const row = { id: seat.id, section, title, seat, seats: [seat], prompts, steps, isUnread, since };
    // When only one candidate is left, the row shows that candidate in place of the pipeline.
    const [kept, ...others] = prompts.length === 0 ? contendersOf(seat) : [];
    if (!kept || others.length > 0 || seat.steps.length < 2 || section === 'working') return row;
    return { ...rowOf(kept, title), seats: [kept, seat], isUnread };
  }

  const together = groupBy(seats, linker(seats, state));
  return [...together.values()].flatMap((members) => joined(members.map((seat) => rowOf(seat, titleOf(seat)))));
}

function titleOf({ task, meeting }: Seat): string {
  return task.meeting ? `${task.meeting.member} · ${meeting?.title ?? task.title}` : task.title;
}

/** A step is titled by its role and worker, because its own title would only repeat the pipeline's. */
function stepTitleOf({ task, candidate }: Seat): string {
  return [candidate ? undefined : partNameOf(task), workerOf(task)].filter(Boolean).join(' ');
}

/** Returns a function that maps the members of one meeting, or the steps of one chain, to the same key. */
function linker(seats: Seat[], { lineup }: RoomState): (seat: Seat) => string {
  const links = new Map<string, string>();
  function rootOf(id: string): string {
    let root = id;
    while (links.has(root)) root = links.get(root)!;
    if (root !== id) links.set(id, root);
    return root;
  }
  for (const { id, after } of seats) {
    for (const task of after) {
      const [own, earlier] = [rootOf(id), rootOf(lineup.rowOf(task.seat_id)?.seat_id ?? id)];
      if (own !== earlier) links.set(own, earlier);
    }
  }
  return ({ id, task }) => task.meeting?.group_id ?? rootOf(id);
}

/** The most urgent step leads, and the others fold into it. No step that waits for the person is folded away. */
function joined(members: Row[]): Row[] {
  if (members.length === 1) return members;
  const isChain = !members[0]?.seat?.task.meeting;
  const rows = members.map((row, index) => (isChain ? { ...row, tag: `${index + 1}/${members.length}` } : row));
  const most = Math.min(...rows.map(urgency));
  const isOver = sections[most] === 'done';
  const lead = isOver ? rows.at(-1)! : rows.find((row) => urgency(row) === most)!;
  const others = rows.filter((row) => row !== lead);
  const folded = others.filter((row) => !asksForAction(row));
  const piece = {
    ...lead,
    tag: lead.tag ?? (folded.length > 0 ? `+${folded.length}` : undefined),
    seats: isOver ? [lead, ...others].flatMap(({ seats }) => seats) : lead.seats,
    isUnread: isOver ? rows.some(({ isUnread }) => isUnread) : lead.isUnread,
    steps: [...lead.steps, ...folded.map((row) => ({ ...row, isStep: true }))],
  };
  return [piece, ...others.filter(asksForAction)];
}

/** The key that groups this row with other rows that have equal prompts. */
export function commandOf({ prompts: [first] }: Row, { tasks }: RoomState): string | undefined {
  return first && equalityOf(first, tasks.get(first.invocation_id));
}

/** Rows that ask for the same command become one, unless the person has split them. */
export function mergeEqual(rows: Row[], state: RoomState, split: ReadonlySet<string>): Row[] {
  const groups = groupBy(rows, (row) => {
    const command = commandOf(row, state);
    return command === undefined || split.has(command) ? row : command;
  });
  return [...groups.values()].map((group) => {
    const [first] = group.sort((one, other) => one.since - other.since);
    const prompts = group.flatMap((row) => row.prompts);
    if (prompts.length < 2) return first!;
    const steps = group.flatMap((row) => row.steps);
    return { ...first!, prompts, steps, seats: group.flatMap(({ seats }) => seats), tag: `×${prompts.length}` };
  });
}

/**
 * Adds rows for the needs of other views, and for prompts of tasks that the room does not know. A meeting's need takes
 * the rows of its members as steps.
 */
export function withNeeds(pieces: Row[], needs: NonNullable<Row['need']>[], { prompts, tasks }: RoomState): Row[] {
  const bare = { section: 'needs' as const, seats: [], prompts: [], steps: [] };
  const resting = groupBy(pieces, ({ prompts, seat }) => (prompts[0] ? undefined : seat?.task.meeting?.group_id));
  const taken = new Set(needs.flatMap(({ id }) => resting.get(id) ?? []));
  const needRows = needs.map((need) => {
    const members = resting.get(need.id)?.flatMap((row) => [row, ...row.steps]) ?? [];
    const steps = members.map((row) => ({
      ...row,
      seats: row.seats.slice(0, 1),
      steps: [],
      tag: undefined,
      isStep: true,
    }));
    return { ...bare, id: `${need.view} ${need.id}`, title: need.title, need, steps, since: need.since ?? 0 };
  });
  const strays = [...prompts.values()]
    .filter(({ invocation_id }) => !tasks.has(invocation_id))
    .map((prompt) => ({
      ...bare,
      id: prompt.prompt_id,
      title: prompt.provider,
      prompts: [prompt],
      since: Date.parse(prompt.created_at),
    }));
  return [...pieces.filter((piece) => !taken.has(piece)), ...needRows, ...strays];
}

/**
 * Sorts rows by section. Among those that need the person, prompts come first, then decisions, then failures. Done rows
 * are newest first, with the unread ones on top.
 */
export function byWhoMustAct(one: Row, other: Row): number {
  const rank = ({ section, prompts, need, seat, isUnread }: Row): number => {
    if (section === 'done') return Number(!isUnread);
    return section !== 'needs' || prompts.length > 0 ? 0 : need ? 1 : seat?.task.status === 'blocked' ? 2 : 3;
  };
  const age = one.section === 'done' ? other.since - one.since : one.since - other.since;
  return urgency(one) - urgency(other) || rank(one) - rank(other) || age;
}
