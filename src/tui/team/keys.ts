import type { TaskCard } from '../../protocol/room.ts';
import type { Board } from '../../protocol/team.ts';
import { t } from '../../text/words.ts';
import { ends, vertical, way, type KeyTable, type Scroller } from '../input/key-table.ts';
import type { Room } from '../room.ts';
import { showNotice } from '../sheets/notice.ts';
import { departmentLines } from './departments.ts';
import { startExperience } from './experience.ts';
import { approve, commit, decideInWords } from './gates.ts';
import type { Lead } from './lead.ts';
import type { Place } from './place.ts';
import { tryTo } from './replies.ts';
import { discard, resume, setAside } from './shelving.ts';
import { copyWakeUp, openPreview, readReport } from './team-files.ts';

interface Controls {
  room: Room;
  place: Place;
  board: Board;
  lead: Lead;
  card: Scroller;
}

const hasGate = ({ place }: Controls): boolean => place.gate !== undefined;
const hasDepartments = ({ board }: Controls): boolean => board.departments.length > 0;

const isOpen = ({ place: { node } }: Controls): boolean =>
  !!node && node.state !== 'released' && node.state !== 'dropped';
const isPostponed = ({ place }: Controls): boolean => place.node?.state === 'postponed';
const isUncommitted = ({ place: { node } }: Controls): boolean => node?.state === 'released' && !!node.cause;

/** The node can be worked on, and no seat is on it. */
function isIdle(controls: Controls): boolean {
  return isOpen(controls) && !isPostponed(controls) && (controls.place.node?.turn?.status ?? 'manual') === 'manual';
}

function taskOf({ room, place }: Controls): TaskCard | undefined {
  return room.state.tasks.get(place.node?.turn?.invocation_id ?? '');
}

export const teamKeys: KeyTable<Controls> = {
  title: 'Team',
  bindings: [
    {
      name: 'team.preview',
      keys: ['o'],
      does: 'Open the design preview',
      hint: 'preview',
      when: ({ place }) => place.card?.preview !== undefined,
      run: ({ room, place, board }) => tryTo(room, t('Not opened'), openPreview(room, board, place.card!.preview!)),
    },
    {
      name: 'team.try',
      keys: ['e'],
      does: "Run the card's command, to try the result",
      hint: 'try it',
      when: ({ place }) => place.card?.experience?.start_command !== undefined,
      run: ({ room, place, board }) => startExperience(room, board, place.card!.experience!),
    },
    {
      name: 'team.approve',
      keys: ['p'],
      does: 'Approve at the gate',
      hint: 'approve',
      when: hasGate,
      run: ({ room, place }) => approve(room, { ...place.list.selected!, gate: place.gate! }),
    },
    {
      name: 'team.commit',
      keys: ['P'],
      does: 'Try again to commit a released node',
      hint: 'commit',
      when: isUncommitted,
      run: ({ room, place, board }) => commit(room, board, place.list.selected!, false),
    },
    {
      name: 'team.alone',
      keys: ['C'],
      does: 'Release and commit the node, without changes that belong to no node',
      when: (controls) => isUncommitted(controls) || controls.place.gate?.topic === 'release',
      run: ({ room, place, board }) => commit(room, board, place.list.selected!, true),
    },
    {
      name: 'team.reject',
      keys: ['x'],
      does: 'Reject at the gate, with a reason',
      hint: 'reject',
      when: hasGate,
      run: ({ room, place }) => decideInWords(room, { ...place.list.selected!, gate: place.gate! }, 'reject'),
    },
    {
      name: 'team.copy',
      keys: ['Y'],
      does: 'Copy the line that wakes its department',
      hint: 'copy its line',
      when: ({ place: { node } }) => node?.turn?.status === 'manual' && node.turn.purpose !== 'blind_review',
      run: ({ room, place, board }) => tryTo(room, t('Not copied'), copyWakeUp(room, board, place.node!)),
    },
    {
      name: 'team.seat',
      keys: ['t'],
      does: 'Go to the seat working on the node',
      when: (controls) => taskOf(controls) !== undefined,
      run: (controls) => controls.room.show('seats', taskOf(controls)?.seat_id),
    },
    {
      name: 'team.report',
      keys: ['enter'],
      does: "Read the card's report",
      hint: 'report',
      when: ({ place }) => place.report !== undefined,
      run: ({ room, place, board }) => tryTo(room, t('Not opened'), readReport(room, board, place.report!)),
    },
    {
      name: 'team.dispatch',
      keys: ['d'],
      does: 'Dispatch the node to a department',
      hint: 'dispatch',
      // While a gate is open, only a feasibility study can be dispatched, and only if it is a design gate.
      when: (controls) => isIdle(controls) && (controls.place.gate?.topic ?? 'design') === 'design',
      run: ({ place, lead }) => lead.dispatch(place.node!),
    },
    {
      name: 'team.advance',
      keys: ['A'],
      does: 'Advance the node, as the lead',
      hint: 'advance',
      when(controls) {
        const { node, gate } = controls.place;
        // While a gate is open, only a feasibility study can be advanced, whether it is under way or has stopped.
        const hasStudy =
          gate?.topic === 'design' && (!!node?.turn || node?.state === 'held' || node?.state === 'blocked');
        return isIdle(controls) && (!gate || hasStudy);
      },
      run: ({ place, lead }) => lead.advance(place.node!),
    },
    {
      name: 'team.new',
      keys: ['c'],
      does: 'Dispatch a new node',
      hint: 'new node',
      when: hasDepartments,
      run: ({ lead }) => lead.newNode(),
    },
    {
      name: 'team.unmark',
      keys: ['u'],
      does: "Remove one of the node's marks",
      when: (controls) => isOpen(controls) && !!controls.place.node?.marks.length,
      run: ({ place, lead }) => lead.unmark(place.node!),
    },
    {
      name: 'team.postpone',
      keys: ['z'],
      does: 'Postpone it',
      when: (controls) => isOpen(controls) && !isPostponed(controls),
      run: ({ room, place, board }) => setAside(room, board, place.node!, 'postpone'),
    },
    {
      name: 'team.resume',
      keys: ['Z'],
      does: 'Take it up again',
      hint: 'take up',
      when: isPostponed,
      run: ({ room, place, board }) => resume(room, board, place.node!),
    },
    {
      name: 'team.drop',
      keys: ['X'],
      does: 'Drop it',
      when: isOpen,
      run: ({ room, place, board }) => setAside(room, board, place.node!, 'drop'),
    },
    {
      name: 'team.discard',
      keys: ['R'],
      does: "Move a dropped node's changes to a git stash",
      hint: 'discard its changes',
      when: ({ place: { node } }) => node?.state === 'dropped' && node.card?.files !== undefined,
      run: ({ room, place, board }) => discard(room, board, place.node!),
    },
    {
      name: 'team.staff',
      keys: ['S'],
      does: 'Bring the departments on duty',
      when: hasDepartments,
      run: ({ lead }) => lead.staff(),
    },
    {
      name: 'team.departments',
      keys: ['D'],
      does: 'List the departments in full',
      when: hasDepartments,
      run: ({ room, board }) =>
        showNotice(room, { title: `${t('Departments')} · ${board.cwd}`, lines: departmentLines(board) }),
    },
    {
      name: 'team.select',
      keys: vertical,
      does: 'Select the next or previous',
      hint: 'select',
      when: ({ place }) => place.list.items.length > 1,
      run: ({ place }, key) => place.list.scroll(way(key), 'rows'),
    },
    {
      name: 'team.ends',
      keys: ends,
      does: 'Select the first or last',
      run: ({ place }, key) => place.list.scroll(way(key) * Infinity, 'rows'),
    },
    {
      name: 'team.card',
      keys: ['space', 'pgdn', 'pgup'],
      does: 'Scroll the card',
      run: ({ card }, key) => card.scroll(way(key), 'pages'),
    },
    {
      name: 'team.next',
      keys: [']', '['],
      does: 'Go to the next or previous team',
      hint: 'teams',
      when: ({ place }) => place.teams.length > 1,
      run: ({ place }, key) => place.stepTeam(way(key)),
    },
  ],
};
