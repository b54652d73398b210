import { t, type Phrase } from '../../text/words.ts';

/** A key is data. The footer, the dialog, help and the manual are all made from it. */
export interface Binding<Target> {
  /** What the setting `keys` calls it, such as `seat.cancel`. People have typed it, so it never changes. */
  name: string;
  keys: string[];
  /** How the keys are written, where listing them would be long. */
  written?: string;
  /** For help and the manual. */
  does: Phrase;
  /** A word or two, for the footer or the dialog. */
  hint?: Phrase | ((target: Target) => Phrase | undefined);
  /** Fewer words, for where not all hints fit. */
  short?: Phrase;
  /** Otherwise it is not offered and does nothing. */
  when?(target: Target): boolean;
  /** `settled` counts only while the dialog's keys are live. `answer` must also be a press of its own, and not held. */
  guard?: 'settled' | 'answer';
  run(target: Target, key: string): void;
}

export interface KeyTable<Target> {
  title: Phrase;
  /** Its hints stand in the dialog, and not in the footer. */
  inDialog?: boolean;
  bindings: Binding<Target>[];
}

/** A binding, with what it acts on. */
export interface LiveBinding extends Pick<Binding<never>, 'name' | 'keys' | 'short' | 'guard'> {
  hint?: Phrase;
  /** Its table's. */
  title: Phrase;
  inDialog?: boolean;
  isOn(): boolean;
  run(key: string): void;
}

export function bind<Target>({ title, bindings, inDialog }: KeyTable<Target>, target: Target): LiveBinding[] {
  return bindings.map((binding) => ({
    ...binding,
    title,
    inDialog,
    hint: typeof binding.hint === 'function' ? binding.hint(target) : binding.hint,
    isOn: () => binding.when?.(target) ?? true,
    run: (key) => binding.run(target, key),
  }));
}

export const vertical = ['down', 'up', 'j', 'k'];
export const horizontal = ['right', 'left', 'l', 'h'];
export const ends = ['home', 'end', 'g', 'G'];

const backwards = /(^|-)(up|left|backspace)$|^([kKhg[]|pgup|home|shift-tab|alt-b|ctrl-[apuw])$/;

/** Forwards or backwards. */
export const way = (key: string): number => (backwards.test(key) ? -1 : 1);

export interface Scroller {
  scroll(by: number, unit: 'rows' | 'pages'): void;
}

/** They are named `<place>.scroll`, `<place>.page` and `<place>.ends`. */
export function scrolling<Target>(
  place: string,
  scroller: (target: Target) => Scroller | undefined,
  hint: Phrase = 'scroll',
  [row = 'Scroll a row', page = 'Scroll a page', end = 'Go to the start or the end']: Phrase[] = [],
): Binding<Target>[] {
  const by = (amount: number, unit: 'rows' | 'pages') => (target: Target, key: string) =>
    scroller(target)?.scroll(way(key) * amount, unit);
  return [
    {
      name: `${place}.${hint === 'select' ? 'select' : 'scroll'}`,
      keys: vertical,
      does: row,
      hint,
      run: by(1, 'rows'),
    },
    { name: `${place}.page`, keys: ['pgdn', 'pgup'], does: page, run: by(1, 'pages') },
    { name: `${place}.ends`, keys: ends, does: end, run: by(Infinity, 'rows') },
  ];
}

/** The same keys, for a cursor in a list. The first is named `<place>.select`. */
export function selecting<Target>(place: string, list: (target: Target) => Scroller | undefined): Binding<Target>[] {
  return scrolling(place, list, 'select', [
    'Select the next or previous',
    'Go a page down or up',
    'Select the first or last',
  ]);
}

const arrows: Record<string, string> = { up: '↑', down: '↓', left: '←', right: '→' };

export function writtenKeys({ keys, written }: Pick<Binding<never>, 'keys' | 'written'>): string {
  return (
    written ?? keys.map((key) => key.replace(/(?<=^|-)(up|down|left|right)$/, (name) => arrows[name] ?? name)).join(' ')
  );
}

export interface Hint {
  key: string;
  label: string;
  short?: string;
}

/** A hint names its binding's first key. These keys are written another way, most with their opposite. */
const hinted: Record<string, string> = { down: '↑↓', right: '←→', left: '←', ']': '[ ]', J: 'J K' };

export function hintOf({ keys: [key = ''], hint, short }: LiveBinding): Hint | undefined {
  return hint && { key: hinted[key] ?? key, label: t(hint), short: short && t(short) };
}
