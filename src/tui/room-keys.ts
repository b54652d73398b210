import { AwayList } from './away/away-list.ts';
import type { Away } from './away/away.ts';
import type { Desk } from './desk.ts';
import type { KeyTable } from './input/key-table.ts';
import type { Room } from './room.ts';

export interface RoomControls {
  room: Room;
  desk: Desk;
  away: Away;
  showHelp(): void;
  showPalette(): void;
  detach(): void;
  suspend(): void;
  redraw(): void;
}

export const roomKeys: KeyTable<RoomControls> = {
  title: 'Anywhere',
  bindings: [
    {
      name: 'room.next',
      keys: ['tab'],
      does: 'Go to the next thing that needs you',
      hint: 'next that needs you',
      short: 'next',
      when: ({ desk }) => desk.isFree && desk.needsYou,
      run: ({ desk }) => desk.visitNext(),
    },
    {
      name: 'room.view',
      keys: [...'12345'],
      written: '1-5',
      does: 'Go to that view',
      when: ({ desk }) => desk.isFree,
      run: ({ desk }, key) => desk.showTab(Number(key)),
    },
    {
      name: 'room.away',
      keys: ['W'],
      does: 'List what happened while you were away',
      when: ({ desk, away }) => desk.isFree && away.hasNews,
      run: ({ room, away }) => room.open(new AwayList(room, away)),
    },
    {
      name: 'room.palette',
      keys: [':'],
      does: 'Find an action or a seat by name',
      hint: 'actions',
      when: ({ desk }) => desk.isFree,
      run: (room) => room.showPalette(),
    },
    {
      name: 'room.help',
      keys: ['?'],
      does: 'Show the keys',
      hint: 'help',
      when: ({ desk }) => desk.isFree,
      run: (room) => room.showHelp(),
    },
    {
      name: 'room.detach',
      keys: ['q', 'ctrl-c'],
      does: 'Detach. Seats keep working.',
      hint: 'detach',
      run: (room) => room.detach(),
    },
    { name: 'room.suspend', keys: ['ctrl-z'], does: 'Suspend to the shell', run: (room) => room.suspend() },
    { name: 'room.redraw', keys: ['ctrl-l'], does: 'Draw the screen again', run: (room) => room.redraw() },
  ],
};
