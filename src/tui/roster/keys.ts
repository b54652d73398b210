import { horizontal, selecting, way, type KeyTable, type Scroller } from '../input/key-table.ts';
import type { Entry } from './entry.ts';

interface RosterTarget {
  list: Scroller;
  selected?: Entry;
  turn(by: number): void;
  showDetails(): void;
}

export const rosterKeys: KeyTable<RosterTarget> = {
  title: 'Roster',
  bindings: [
    {
      keys: ['enter', 'e'],
      does: 'Change what is selected',
      hint: ['enter', 'change'],
      when: ({ selected }) => selected !== undefined,
      run: ({ selected }) => selected?.edit(),
    },
    {
      keys: ['x'],
      does: "Clear the provider's cooldowns",
      hint: ['x', 'clear cooldown'],
      when: ({ selected }) => selected?.clearCooldown !== undefined,
      run: ({ selected }) => selected?.clearCooldown?.(),
    },
    {
      keys: horizontal,
      does: 'Go to providers, posts or settings',
      hint: ['←→', 'section'],
      run: (roster, key) => roster.turn(way(key)),
    },
    {
      keys: ['space'],
      does: 'Turn it on or off',
      hint: ['space', 'on or off'],
      when: ({ selected }) => selected?.toggle !== undefined,
      run: ({ selected }) => selected?.toggle?.(),
    },
    { keys: ['i'], does: 'Read all that is said of it', run: (roster) => roster.showDetails() },
    ...selecting<RosterTarget>(({ list }) => list),
  ],
};

export const rosterKeyTables: KeyTable<never>[] = [rosterKeys];
