import { horizontal, scrolling, way, type Binding, type KeyTable } from '../input/key-table.ts';
import type { SearchBox } from '../sheets/search-box.ts';
import type { Reading } from './reading.ts';

interface ReaderTarget {
  box: SearchBox;
  reading: Reading;
  copy(): void;
  leaveCopyMode(): void;
  close(): void;
}

const searching: Binding<ReaderTarget>[] = [
  {
    keys: horizontal,
    does: 'Go to the next or previous match',
    hint: ['←→', 'matches'],
    when: ({ reading }) => !!reading.match,
    run: ({ reading }, key) => reading.stepMatch(way(key)),
  },
  {
    keys: ['/'],
    does: 'Search the text',
    hint: ['/', 'search'],
    run({ box, reading }) {
      box.clear();
      reading.forgetOrigin();
      box.open();
    },
  },
];

const moving = scrolling<ReaderTarget>(({ reading }) => reading);
const inCopyMode = ['Move by a row', 'Move by a page'] as const;

export const readerKeys: KeyTable<ReaderTarget> = {
  title: 'Reader',
  bindings: [
    { keys: ['esc'], does: 'Close the reader', hint: ['esc', 'back'], run: (reader) => reader.close() },
    ...searching,
    { keys: ['['], does: 'Select rows to copy', hint: ['[', 'copy'], run: ({ reading }) => reading.select() },
    ...moving,
  ],
};

export const copyModeKeys: KeyTable<ReaderTarget> = {
  title: 'Copy mode',
  bindings: [
    { keys: ['esc'], does: 'Leave copy mode', hint: ['esc', 'back'], run: (reader) => reader.leaveCopyMode() },
    {
      keys: ['space'],
      does: 'Start or drop a selection',
      hint: ['space', 'select'],
      run: ({ reading }) => reading.selection?.toggle(),
    },
    {
      keys: ['enter'],
      does: 'Copy the selection, or this row',
      hint: ['enter', 'copy'],
      run: (reader) => reader.copy(),
    },
    ...moving.map((binding, index): Binding<ReaderTarget> => ({
      ...binding,
      does: inCopyMode[index] ?? binding.does,
      hint: binding.hint && ['↑↓', 'move'],
    })),
    ...searching,
  ],
};
