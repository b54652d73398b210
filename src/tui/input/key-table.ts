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
  /** `key` is always one of `keys`, whichever key the person has put in its place. */
  run: (target: Target, key: string) => void;
}

export interface KeyTable<Target> {
  title: Phrase;
  /** Its hints stand in the dialog, and not in the footer. */
  inDialog?: boolean;
  bindings: Binding<Target>[];
}

/** A binding, with what it acts on. */
export interface LiveBinding extends Pick<Binding<never>, 'name' | 'keys' | 'written' | 'does' | 'short' | 'guard'> {
  hint?: Phrase;
  /** Its table's. */
  title: Phrase;
  inDialog?: boolean;
  /** It moves about, forwards with one key and backwards with another. */
  goesBothWays: boolean;
  isOn(): boolean;
  /** With no key, it does what its first key does. */
  run(key?: string): void;
}

export interface Keymap {
  actions: ReadonlyMap<string, Binding<never>>;
  /** The keys of the actions that the setting `keys` has changed. */
  rebound: ReadonlyMap<string, string[]>;
}

let keymap: Keymap = { actions: new Map(), rebound: new Map() };

/** For the whole process, which has one person before it. */
export function rebind(next: Keymap): void {
  keymap = next;
}

/**
 * One of its own keys for each thing that a binding does: one for each way, or each of `1` to `5`. The keys that the
 * person gives it stand for these in turn.
 */
export function meaningsOf({ keys, run }: Binding<never>): string[] {
  const readsItsKey = run.length > 1;
  if (!readsItsKey) return keys.slice(0, 1);
  const opposite = keys.find((key) => way(key) !== way(keys[0]!));
  return opposite ? [keys[0]!, opposite] : keys;
}

function ownKeyFor(binding: Binding<never>, pressed: string | undefined): string {
  const keys = keymap.rebound.get(binding.name);
  if (!keys || pressed === undefined) return pressed ?? binding.keys[0] ?? '';
  const meanings = meaningsOf(binding);
  return meanings[keys.indexOf(pressed) % meanings.length] ?? pressed;
}

export function bind<Target>({ title, bindings, inDialog }: KeyTable<Target>, target: Target): LiveBinding[] {
  return bindings.map((binding) => ({
    ...binding,
    // The settings may change while a sheet holds this.
    get keys() {
      return keymap.rebound.get(binding.name) ?? binding.keys;
    },
    title,
    inDialog,
    goesBothWays: meaningsOf(binding).length === 2,
    hint: typeof binding.hint === 'function' ? binding.hint(target) : binding.hint,
    isOn: () => binding.when?.(target) ?? true,
    run: (key) => binding.run(target, ownKeyFor(binding, key)),
  }));
}

export const vertical = ['down', 'up', 'j', 'k'];
export const horizontal = ['right', 'left', 'l', 'h'];
export const ends = ['home', 'end', 'g', 'G'];

const backwards = /(^|-)(up|left|backspace)$|^([kKhgN[]|pgup|home|shift-tab|alt-b|ctrl-[apuw])$/;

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

export const writtenName = (key: string): string =>
  key.replace(/(?<=^|-)(up|down|left|right)$/, (name) => arrows[name] ?? name);

export function writtenKeys({ name, keys, written }: Pick<Binding<never>, 'name' | 'keys' | 'written'>): string {
  return keymap.rebound.get(name)?.map(writtenName).join(' ') ?? written ?? keys.map(writtenName).join(' ');
}

/** An action's key, for a sentence. For an action with none, it is what to type to find it in the palette. */
export function keyFor(name: string): string {
  const firstOf = (action: string): string | undefined =>
    (keymap.rebound.get(action) ?? keymap.actions.get(action)?.keys)?.[0];
  const key = firstOf(name);
  return key === undefined ? `${firstOf('room.palette') ?? ''} ${name}`.trim() : writtenName(key);
}

export interface Hint {
  /** Its action's. */
  name?: string;
  key: string;
  label: string;
  short?: string;
}

/** A hint names its binding's first key. These keys are written another way, most with their opposite. */
const hinted: Record<string, string> = { down: '↑↓', right: '←→', left: '←', ']': '[ ]', J: 'J K' };

export function hintOf({ name, keys, hint, short }: LiveBinding): Hint | undefined {
  const [first = ''] = keys;
  const action = keymap.rebound.has(name) ? keymap.actions.get(name) : undefined;
  const key = action ? keys.slice(0, meaningsOf(action).length).map(writtenName).join(' ') : (hinted[first] ?? first);
  return hint && { name, key, label: t(hint), short: short && t(short) };
}

/** Of a hint's keys, the one that is written as this word or character. */
export function keyWrittenAs({ keys }: LiveBinding, written: string): string | undefined {
  return keys.find((key) => writtenName(key) === written);
}
