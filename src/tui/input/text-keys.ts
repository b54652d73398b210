import type { Room } from '../room.ts';
import { way, type KeyTable } from './key-table.ts';
import type { TextBox } from './text-box.ts';

export const textKeys: KeyTable<{ box: TextBox; room: Pick<Room, 'edit'> }> = {
  title: 'Text box',
  bindings: [
    {
      name: 'text.newline',
      keys: ['ctrl-j', 'alt-enter', 'shift-enter'],
      does: 'Start a new line',
      hint: 'new line',
      when: ({ box }) => !box.isOneLine,
      run: ({ box }) => box.insert('\n'),
    },
    {
      name: 'text.editor',
      keys: ['ctrl-g'],
      does: 'Edit the text in $VISUAL or $EDITOR',
      hint: 'editor',
      when: ({ box }) => !box.isOneLine,
      run: ({ box, room }) => box.replace(room.edit(box.text)),
    },
    {
      name: 'text.character',
      keys: ['left', 'right'],
      does: 'Move by a character',
      run: ({ box }, key) => box.move('character', way(key)),
    },
    {
      name: 'text.word',
      keys: ['alt-b', 'alt-f', 'ctrl-left', 'ctrl-right', 'alt-left', 'alt-right'],
      written: 'alt-b alt-f',
      does: 'Move by a word',
      run: ({ box }, key) => box.move('word', way(key)),
    },
    {
      name: 'text.line',
      keys: ['home', 'end', 'ctrl-a', 'ctrl-e'],
      written: 'home end',
      does: 'Go to the start or the end of the line',
      run: ({ box }, key) => box.move('line', way(key)),
    },
    {
      name: 'text.erase',
      keys: ['backspace', 'delete', 'ctrl-d'],
      written: 'backspace delete',
      does: 'Erase a character',
      run: ({ box }, key) => box.erase('character', way(key)),
    },
    {
      name: 'text.erase-word',
      keys: ['ctrl-w', 'alt-d', 'alt-backspace'],
      written: 'ctrl-w alt-d',
      does: 'Erase a word',
      run: ({ box }, key) => box.erase('word', way(key)),
    },
    {
      name: 'text.erase-line',
      keys: ['ctrl-u', 'ctrl-k'],
      does: 'Erase to the start or the end of the line',
      run: ({ box }, key) => box.erase('line', way(key)),
    },
  ],
};
