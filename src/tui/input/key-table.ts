import type { Phrase } from '../../text/words.ts';

/** A key is data. The footer, the dialog, help and the manual are all made from it. */
export interface Binding<Target> {
  keys: string[];
  /** How the keys are written, where listing them would be long. */
  written?: string;
  /** For help and the manual. */
  does: Phrase;
  /** For the footer or the dialog: the key and a word or two, and fewer for where not all hints fit. */
  hint?: [key: string, label: Phrase, short?: Phrase];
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
export interface LiveBinding extends Pick<Binding<never>, 'keys' | 'hint' | 'guard'> {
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
    isOn: () => binding.when?.(target) ?? true,
    run: (key) => binding.run(target, key),
  }));
}

export const vertical = ['down', 'up', 'j', 'k'];
export const horizontal = ['right', 'left', 'l', 'h'];
export const ends = ['home', 'end', 'g', 'G'];

/** Forwards or backwards. */
export const way = (key: string): number => (/(^|-)(up|left)$|^(k|h|g|pgup|home|shift-tab)$/.test(key) ? -1 : 1);

export interface Scroller {
  scroll(by: number, unit: 'rows' | 'pages'): void;
}

export function scrolling<Target>(scroller: (target: Target) => Scroller | undefined): Binding<Target>[] {
  const by = (amount: number, unit: 'rows' | 'pages') => (target: Target, key: string) =>
    scroller(target)?.scroll(way(key) * amount, unit);
  return [
    { keys: vertical, does: 'Scroll a row', hint: ['↑↓', 'scroll'], run: by(1, 'rows') },
    { keys: ['pgdn', 'pgup'], does: 'Scroll a page', run: by(1, 'pages') },
    { keys: ends, does: 'Go to the start or the end', run: by(Infinity, 'rows') },
  ];
}

/** The same keys, for a cursor in a list. */
export function selecting<Target>(list: (target: Target) => Scroller | undefined): Binding<Target>[] {
  const does = ['Select the next or previous', 'Go a page down or up', 'Select the first or last'] as const;
  return scrolling(list).map((binding, index) => ({
    ...binding,
    does: does[index] ?? binding.does,
    hint: binding.hint && ['↑↓', 'select'],
  }));
}

const arrows: Record<string, string> = { up: '↑', down: '↓', left: '←', right: '→' };

export function writtenKeys({ keys, written }: Pick<Binding<never>, 'keys' | 'written'>): string {
  return (
    written ?? keys.map((key) => key.replace(/(?<=^|-)(up|down|left|right)$/, (name) => arrows[name] ?? name)).join(' ')
  );
}
