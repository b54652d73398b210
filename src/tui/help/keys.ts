import { scrolling, type KeyTable, type Scroller } from '../input/key-table.ts';
import type { SearchBox } from '../sheets/search-box.ts';

export const helpKeys: KeyTable<{ search: SearchBox; area: Scroller; close(): void }> = {
  title: 'Help',
  bindings: [
    { keys: ['esc', '?', 'enter'], does: 'Close help', hint: ['esc', 'back'], run: (help) => help.close() },
    { keys: ['/'], does: 'Search the keys', hint: ['/', 'search'], run: ({ search }) => search.open() },
    ...scrolling<{ area: Scroller }>(({ area }) => area),
  ],
};
