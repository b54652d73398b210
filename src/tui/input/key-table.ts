import { t, type Phrase } from '../../text/words.ts';

/** One action and its keys. The footer, the dialog, help and the manual are all generated from these records. */
export interface Binding<Target> {
  /** The action's name in the setting `keys`, such as `seat.cancel`. People's settings use it, so never change it. */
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
  /** While this returns false, the action is not offered and does nothing. */
  when?(target: Target): boolean;
  /**
   * With `settled`, the key works only once the dialog has settled (see `Settle`). With `answer`, it must also be a
   * separate press, and not a held key.
   */
  guard?: 'settled' | 'answer';
  /** `key` is always one of the default `keys`, even if the person has rebound the action. */
  run: (target: Target, key: string) => void;
}

export interface KeyTable<Target> {
  title: Phrase;
  /** The table's hints are shown in the dialog, and not in the footer. */
  inDialog?: boolean;
  bindings: Binding<Target>[];
}

/** A binding, with what it acts on. */
export interface LiveBinding extends Pick<Binding<never>, 'name' | 'keys' | 'written' | 'does' | 'short' | 'guard'> {
  hint?: Phrase;
  /** The title of its table. */
  title: Phrase;
  inDialog?: boolean;
  /** The action navigates: forwards with one key and backwards with another. */
  goesBothWays: boolean;
  isOn(): boolean;
  /** With no `key`, acts as if its first key was pressed. */
  run(key?: string): void;
}

export interface Keymap {
  actions: ReadonlyMap<string, Binding<never>>;
  /** The keys of the actions that the setting `keys` has changed. */
  rebound: ReadonlyMap<string, string[]>;
}

let keymap: Keymap = { actions: new Map(), rebound: new Map() };

/** Sets the keymap for the whole process, which serves only one person. */
export function rebind(next: Keymap): void {
  keymap = next;
}

/**
 * One default key for each distinct thing that a binding does: one per direction, or each of `1` to `5`. The keys that
 * the person binds to the action map onto these in turn.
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
    // A getter, because the settings may change while a sheet holds this binding.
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

/** The direction of a key: 1 for forwards, -1 for backwards. */
export const way = (key: string): number => (backwards.test(key) ? -1 : 1);

export interface Scroller {
  scroll(by: number, unit: 'rows' | 'pages'): void;
}

/** The standard scrolling bindings, named `<place>.scroll`, `<place>.page` and `<place>.ends`. */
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

/**
 * An action's key, for use in a sentence. For an action with no key, returns what to type to find it in the palette.
 */
export function keyFor(name: string): string {
  const firstOf = (action: string): string | undefined =>
    (keymap.rebound.get(action) ?? keymap.actions.get(action)?.keys)?.[0];
  const key = firstOf(name);
  return key === undefined ? `${firstOf('room.palette') ?? ''} ${name}`.trim() : writtenName(key);
}

export interface Hint {
  /** The name of its action. */
  name?: string;
  key: string;
  label: string;
  short?: string;
}

/** A hint shows its binding's first key. These keys are written differently, most together with their opposite. */
const hinted: Record<string, string> = { down: '↑↓', right: '←→', left: '←', ']': '[ ]', J: 'J K' };

export function hintOf({ name, keys, hint, short }: LiveBinding): Hint | undefined {
  const [first = ''] = keys;
  const action = keymap.rebound.has(name) ? keymap.actions.get(name) : undefined;
  const key = action ? keys.slice(0, meaningsOf(action).length).map(writtenName).join(' ') : (hinted[first] ?? first);
  return hint && { name, key, label: t(hint), short: short && t(short) };
}

/** The binding's key that its hint shows as `written`. */
export function keyWrittenAs({ keys }: LiveBinding, written: string): string | undefined {
  return keys.find((key) => writtenName(key) === written);
}
