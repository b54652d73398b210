import type { Hit } from '../../protocol/history-requests.ts';
import { selecting, vertical, way, type KeyTable, type Scroller } from '../input/key-table.ts';
import type { SearchBox } from '../sheets/search-box.ts';

interface HistoryTarget extends Scroller {
  search: SearchBox;
  selected?: Hit;
  /** Its seat or its meeting is in the room. */
  canVisit: boolean;
  scrollPreview(by: number): void;
  read(): void;
  export(): void;
  copy(): void;
  visit(): void;
}

const hasSelection = ({ selected }: HistoryTarget): boolean => selected !== undefined;

export const historyKeys: KeyTable<HistoryTarget> = {
  title: 'History',
  bindings: [
    { keys: ['/'], does: 'Search all history', hint: ['/', 'search'], run: ({ search }) => search.open() },
    {
      keys: ['esc'],
      does: 'Drop the search',
      hint: ['esc', 'clear'],
      when: ({ search }) => search.query !== '',
      run: ({ search }) => search.clear(),
    },
    {
      keys: ['enter'],
      does: 'Read the whole transcript or minutes',
      hint: ['enter', 'read'],
      when: hasSelection,
      run: (view) => view.read(),
    },
    {
      keys: ['e'],
      does: 'Export it, with secrets masked',
      hint: ['e', 'export'],
      when: hasSelection,
      run: (view) => view.export(),
    },
    { keys: ['Y'], does: 'Copy it as Markdown', when: hasSelection, run: (view) => view.copy() },
    {
      keys: ['o'],
      does: 'Go to its seat or its meeting',
      hint: ['o', 'go to it'],
      when: ({ canVisit }) => canVisit,
      run: (view) => view.visit(),
    },
    {
      keys: ['J', 'K'],
      does: 'Scroll its details',
      hint: ['J K', 'details'],
      when: hasSelection,
      run: (view, key) => view.scrollPreview(way(key.toLowerCase())),
    },
    ...selecting<HistoryTarget>((view) => view).map((binding) => ({ ...binding, hint: undefined })),
  ],
};

/** The arrows reach the list while the search box is open. */
export const whileSearchingKeys: KeyTable<Scroller> = {
  title: 'History',
  bindings: selecting<Scroller>((view) => view).filter(({ keys }) => keys === vertical),
};

export const historyKeyTables: KeyTable<never>[] = [historyKeys];
