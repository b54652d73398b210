import { openNewTask } from '../actions/new-task.ts';
import { Usage } from '../actions/usage.ts';
import { ends, horizontal, scrolling, vertical, way, type KeyTable } from '../input/key-table.ts';
import type { Room } from '../room.ts';
import type { Listing } from './listing.ts';
import type { SeatFloor } from './seat-floor.tsx';

const hasSeats = ({ seats }: SeatFloor): boolean => seats.length > 0;

export const seatsKeys: KeyTable<SeatFloor> = {
  title: 'Seats',
  bindings: [
    {
      name: 'seats.zoom',
      keys: ['enter'],
      does: 'Zoom the selected pane',
      hint: 'zoom',
      when: hasSeats,
      run: (floor) => floor.setZoom(true),
    },
    {
      name: 'seats.select',
      keys: vertical,
      does: 'Select the next or previous seat',
      when: hasSeats,
      run: (floor, key) => floor.step(way(key)),
    },
    {
      name: 'seats.pane',
      keys: horizontal,
      does: 'Select the next or previous pane',
      when: ({ withPanes }) => withPanes.length > 1,
      run: (floor, key) => floor.stepPane(way(key)),
    },
    {
      name: 'seats.page',
      keys: ['pgdn', 'pgup'],
      does: 'Turn the page of panes',
      run: (floor, key) => floor.stepPage(way(key)),
    },
    {
      name: 'seats.ends',
      keys: ends,
      does: 'Select the first or last seat',
      run: (floor, key) => floor.step(way(key) * Infinity),
    },
  ],
};

export const listKeys: KeyTable<Listing> = {
  title: 'Seats',
  bindings: [
    {
      name: 'seats.unfilter',
      keys: ['esc'],
      does: 'Drop the filter',
      hint: 'clear',
      when: ({ filter }) => filter.query !== '',
      run: ({ filter }) => filter.clear(),
    },
    {
      name: 'seats.filter',
      keys: ['F', '/'],
      does: 'Filter the list',
      when: ({ all }) => all.length > 0,
      run: ({ filter }) => filter.open(),
    },
    {
      name: 'seats.group',
      keys: ['b'],
      does: 'Group by workspace or by repository',
      run: (listing) => listing.regroup(),
    },
    {
      name: 'seats.archived',
      keys: ['Z'],
      does: 'Show or hide archived seats',
      run: (listing) => listing.toggleArchived(),
    },
  ],
};

export const zoomKeys: KeyTable<SeatFloor> = {
  title: 'Zoomed pane',
  bindings: [
    {
      name: 'zoom.close',
      keys: ['esc', 'enter'],
      does: 'Go back to all seats',
      hint: 'back',
      run: (floor) => floor.setZoom(false),
    },
    ...scrolling<SeatFloor>('zoom', (floor) => floor),
    {
      name: 'zoom.seat',
      keys: horizontal,
      does: 'Show the next or previous seat',
      hint: 'seats',
      when: ({ seats }) => seats.length > 1,
      run: (floor, key) => floor.step(way(key)),
    },
  ],
};

/** These need no seat. */
export const workKeys: KeyTable<Room> = {
  title: 'Seats',
  bindings: [
    { name: 'seats.new', keys: ['c'], does: 'Start a task', hint: 'new task', run: openNewTask },
    { name: 'seats.usage', keys: ['u'], does: 'Show usage and cost', run: (room) => room.open(new Usage(room)) },
  ],
};
