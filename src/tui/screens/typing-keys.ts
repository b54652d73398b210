import type { Input } from '../../protocol/screen-requests.ts';
import type { KeyTable } from '../input/key-table.ts';

export const leaveKey = 'ctrl-]';

export const typingKeys: KeyTable<{ leave(): void }> = {
  title: 'Typing into a program',
  bindings: [
    {
      keys: [leaveKey],
      does: 'Leave it. Every other key goes to the program.',
      hint: [leaveKey, 'leave'],
      run: (pane) => pane.leave(),
    },
  ],
};

/** Once a program has ended, what is still being typed for it must not become commands to the room. */
export function dismisses(input: Input[]): boolean {
  return input.some((each) => 'keys' in each && (each.keys === '\x1b' || each.keys.endsWith('\r')));
}
