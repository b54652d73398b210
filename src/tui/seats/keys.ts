import { ends, horizontal, scrolling, vertical, way, type KeyTable } from '../input/key-table.ts';
import type { Listing } from './listing.ts';
import type { SeatFloor } from './seat-floor.ts';

const hasSeats = ({ seats }: SeatFloor): boolean => seats.length > 0;

export const seatsKeys: KeyTable<SeatFloor> = {
  title: 'Seats',
  bindings: [
    {
      keys: ['enter'],
      does: 'Zoom the selected pane',
      hint: ['enter', 'zoom'],
      when: hasSeats,
      run: (floor) => floor.setZoom(true),
    },
    {
      keys: vertical,
      does: 'Select the next or previous seat',
      when: hasSeats,
      run: (floor, key) => floor.step(way(key)),
    },
    {
      keys: horizontal,
      does: 'Select the next or previous pane',
      when: ({ withPanes }) => withPanes.length > 1,
      run: (floor, key) => floor.stepPane(way(key)),
    },
    { keys: ['pgdn', 'pgup'], does: 'Turn the page of panes', run: (floor, key) => floor.turnPage(way(key)) },
    { keys: ends, does: 'Select the first or last seat', run: (floor, key) => floor.step(way(key) * Infinity) },
  ],
};

export const listKeys: KeyTable<Listing> = {
  title: 'Seats',
  bindings: [
    {
      keys: ['esc'],
      does: 'Drop the filter',
      hint: ['esc', 'clear'],
      when: ({ filter }) => filter.query !== '',
      run: ({ filter }) => filter.clear(),
    },
    {
      keys: ['F', '/'],
      does: 'Filter the list',
      when: ({ all }) => all.length > 0,
      run: ({ filter }) => filter.open(),
    },
    { keys: ['b'], does: 'Group by workspace or by repository', run: (listing) => listing.regroup() },
    { keys: ['Z'], does: 'Show or hide archived seats', run: (listing) => listing.toggleArchived() },
  ],
};

export const zoomKeys: KeyTable<SeatFloor> = {
  title: 'Zoomed pane',
  bindings: [
    {
      keys: ['esc', 'enter'],
      does: 'Go back to all seats',
      hint: ['esc', 'back'],
      run: (floor) => floor.setZoom(false),
    },
    ...scrolling<SeatFloor>((floor) => floor),
    {
      keys: horizontal,
      does: 'Show the next or previous seat',
      hint: ['←→', 'seats'],
      when: ({ seats }) => seats.length > 1,
      run: (floor, key) => floor.step(way(key)),
    },
  ],
};
