// Decides which actions can be active at the same time, and so must not share a key. It goes by the first word of their
// names, such as `seat` in `seat.cancel`.
import type { KeyTable } from './key-table.ts';

const withTextBox = ['form', 'search', 'reply', 'palette'];

/** Each row lists the first words that one view or sheet uses. A word in no row belongs to the Seats view. */
const places = [
  ...withTextBox.map((word) => [word, 'text']),
  ['notice', 'landing', 'discard', 'paste'],
  ...'first meeting team history roster usage review reader copy away help opened confirm preview'
    .split(' ')
    .map((word) => [word]),
];

/** Only these room keys work while the person types. The other room keys, and a prompt's keys, are off. */
const evenWhileTyping = ['room.detach', 'room.suspend', 'room.redraw'];

const wordOf = (name: string): string => name.split('.')[0]!;
const isTyping = (name: string): boolean => [...withTextBox, 'text'].includes(wordOf(name));

/** Whether the action is active while text is typed, so that a printable key never reaches it. */
export const isBesideText = (name: string): boolean => isTyping(name) || wordOf(name) === 'terminal';

export function areLiveTogether(one: string, other: string, tables: KeyTable<never>[]): boolean {
  const words = [one, other].map(wordOf);
  if (words.includes('terminal')) return words[0] === words[1];
  if (tables.some(({ bindings }) => [one, other].every((name) => bindings.some((each) => each.name === name))))
    return true;
  if (evenWhileTyping.includes(one) || evenWhileTyping.includes(other)) return true;
  if (words.includes('room')) return !isTyping(one) && !isTyping(other);
  const own = places.filter((place) => words.some((word) => place.includes(word)));
  // The dialog is shown only with the Seats view, or opened on the whole screen.
  if (words.includes('prompt') || words.includes('question')) return own.every((place) => place.includes('opened'));
  return own.length === 0 || own.some((place) => words.every((word) => place.includes(word)));
}
