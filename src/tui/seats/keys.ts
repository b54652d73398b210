import { openNewTask } from '../actions/new-task.ts';
import { Usage } from '../actions/usage.ts';
import { ThreadList } from '../adoption/thread-list.ts';
import { ends, scrolling, vertical, way, type KeyTable } from '../input/key-table.ts';
import type { Room } from '../room.ts';
import { continueAll } from './bulk.ts';
import type { SeatFloor } from './seat-floor.ts';
import type { Seat } from './seat.ts';
import type { Worklist } from './worklist.ts';

/** What the keys need of the view. */
interface Controls {
  readonly room: Room;
  readonly list: Worklist;
  readonly floor: SeatFloor;
  readonly seat: Seat | undefined;
  readonly interrupted: Seat[];
  open(): void;
  stepSeat(by: number): void;
}

const hasRows = ({ list }: Controls): boolean => list.rows.length > 0;

const unreadResults = ({ unread }: Worklist): Seat[] => unread.flatMap(({ seats }) => seats);

export const seatsKeys: KeyTable<Controls> = {
  title: 'Seats',
  bindings: [
    {
      name: 'seats.open',
      keys: ['enter'],
      does: 'Open the selected row, and mark it as read',
      hint: 'open',
      when: hasRows,
      run: (view) => view.open(),
    },
    {
      name: 'seats.select',
      keys: vertical,
      does: 'Select the next or previous row',
      when: hasRows,
      run: ({ list }, key) => list.step(way(key)),
    },
    {
      name: 'seats.ends',
      keys: ends,
      does: 'Select the first or last row',
      when: hasRows,
      run: ({ list }, key) => list.step(way(key) * Infinity),
    },
    {
      name: 'seats.scroll',
      keys: ['pgdn', 'pgup'],
      does: 'Scroll the selected pane',
      when: ({ seat }) => seat !== undefined,
      run({ floor, list }, key) {
        list.select();
        list.markRead(list.selected?.seats ?? []);
        floor.scroll(way(key), 'pages');
      },
    },
    {
      name: 'seats.layout',
      keys: ['w'],
      does: 'Switch between tiles and one big pane',
      when: hasRows,
      run: ({ floor, seat }) => floor.switchLayout(seat),
    },
    {
      name: 'seats.continue-all',
      keys: ['A'],
      does: 'Continue every task that was interrupted',
      short: 'continue all',
      when: ({ interrupted }) => interrupted.length > 0,
      run: ({ room, interrupted }) => continueAll(room, interrupted),
    },
  ],
};

export const listKeys: KeyTable<Worklist> = {
  title: 'Seats',
  bindings: [
    {
      name: 'seats.clear',
      keys: ['esc'],
      does: 'Clear the marks, or else the filter',
      hint: 'clear',
      when: ({ marked, arrangement }) => marked.size > 0 || arrangement.filter.query !== '',
      run: ({ marked, arrangement }) => (marked.size > 0 ? marked.clear() : arrangement.filter.clear()),
    },
    {
      name: 'seats.mark',
      keys: ['space'],
      does: 'Mark the row, to cancel, continue, land or archive several',
      when: ({ selected }) => !!selected?.seat,
      run: (list) => list.toggleMark(),
    },
    {
      name: 'seats.fold',
      keys: ['+', '-'],
      does: 'Show or hide its steps, or split a row of equal commands',
      hint: ({ selected }) =>
        selected?.seat ? (selected.seats.length > 1 && selected.prompts[0] ? 'split up' : 'steps') : undefined,
      when: ({ selected, arrangement }) => selected !== undefined && arrangement.canFold(selected),
      run: (list) => list.toggleFold(),
    },
    {
      name: 'seats.read-all',
      keys: ['ctrl-r'],
      does: 'Mark all finished work as read',
      when: (list) => unreadResults(list).length > 0,
      run: (list) => list.markRead(unreadResults(list)),
    },
    {
      name: 'seats.filter',
      keys: ['/'],
      does: 'Filter the list',
      when: ({ arrangement }) => arrangement.seats.length > 0,
      run: ({ arrangement }) => arrangement.filter.open(),
    },
    {
      name: 'seats.archived',
      keys: ['Z'],
      does: 'Show or hide archived seats',
      run(list) {
        list.arrangement.showsArchived = !list.arrangement.showsArchived;
        list.rearrange();
      },
    },
  ],
};

export const zoomKeys: KeyTable<Controls> = {
  title: 'Zoomed pane',
  bindings: [
    {
      name: 'zoom.close',
      keys: ['esc', 'enter'],
      does: 'Go back to all seats',
      hint: 'back',
      run: ({ floor }) => floor.setZoom(false),
    },
    ...scrolling<Controls>('zoom', ({ floor }) => floor),
    {
      name: 'zoom.seat',
      keys: ['ctrl-n', 'ctrl-p'],
      does: 'Show the next or previous seat',
      when: ({ list }) => list.rows.length > 1,
      run: (view, key) => view.stepSeat(way(key)),
    },
  ],
};

/** Keys that work with no seat selected. */
export const workKeys: KeyTable<Room> = {
  title: 'Seats',
  bindings: [
    { name: 'seats.new', keys: ['c'], does: 'Start a task', hint: 'new task', run: openNewTask },
    {
      name: 'seats.threads',
      keys: ['I'],
      does: 'List the threads that began outside seatmux, to continue or fork one',
      run: (room) => room.open(new ThreadList(room)),
    },
    { name: 'seats.usage', keys: ['u'], does: 'Show usage and cost', run: (room) => room.open(new Usage(room)) },
  ],
};
