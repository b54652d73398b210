import type { KeyTable } from '../input/key-table.ts';
import type { SeatTarget } from '../seats/seat-target.ts';
import { copyModeKeys, readerKeys } from './reader-keys.ts';
import { copyAnswer, openScrollback } from './scrollback.ts';

const isZoomed = (seat: SeatTarget): boolean => seat.isZoomed;

export const readerSeatKeys: KeyTable<SeatTarget> = {
  title: 'Selected seat',
  bindings: [
    {
      keys: ['/'],
      does: 'Search its scrollback, while it is zoomed',
      hint: ['/', 'search'],
      when: isZoomed,
      run: (seat) => openScrollback(seat, 'search'),
    },
    { keys: ['['], does: 'Select rows of its scrollback to copy', run: (seat) => openScrollback(seat, 'copy') },
    { keys: ['Y'], does: 'Copy its whole answer, as written', run: copyAnswer },
  ],
};

export const readerKeyTables: KeyTable<never>[] = [readerSeatKeys, readerKeys, copyModeKeys];
