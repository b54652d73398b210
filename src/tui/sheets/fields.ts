import type { Palette } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Key } from '../input/key-reader.ts';
import { bind, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { TextBox } from '../input/text-box.ts';
import { textKeys } from '../input/text-keys.ts';
import type { Room } from '../room.ts';

/** One row of a form, or several for a long text. */
export interface Field {
  readonly label: Phrase;
  readonly box?: TextBox;
  /** It holds text that the person typed. */
  readonly isDirty?: boolean;
  keys(room: Room): LiveBinding[];
  press(key: Key): void;
  rows(columns: number, height: number, hasFocus: boolean, palette: Palette): string[];
}

interface TextOptions {
  value?: string;
  /** It takes several lines, and grows with them. */
  isLong?: boolean;
  /** Shown while it is empty. */
  placeholder?: string;
  suggestions?: string[];
  /** The footer's hint for the suggestions. The default is "recent". */
  suggestionHint?: Phrase;
  /** Called when the person has changed the text. Use it to update a choice field that the text implies, visibly. */
  onEdit?(value: string | undefined): void;
}

export class TextField implements Field {
  readonly box: TextBox;
  private readonly initial: string | undefined;

  constructor(
    readonly label: Phrase,
    readonly options: TextOptions = {},
  ) {
    this.box = new TextBox(!options.isLong);
    this.box.insert(options.value ?? '');
    this.initial = this.value;
  }

  get isDirty(): boolean {
    return this.value !== undefined && this.value !== this.initial;
  }

  /** Undefined while it is blank. */
  get value(): string | undefined {
    return this.box.text.trim() || undefined;
  }

  get suggestions(): string[] {
    return this.options.suggestions ?? [];
  }

  keys(room: Room): LiveBinding[] {
    const bindings = [...bind(suggestionKeys, this), ...bind(textKeys, { box: this.box, room })];
    return bindings.map((binding) => ({ ...binding, run: (key) => this.edit(() => binding.run(key)) }));
  }

  press(key: Key): void {
    this.edit(() => this.box.press(key));
  }

  private edit(act: () => void): void {
    if (!this.options.onEdit) return act();
    const before = this.value;
    act();
    if (this.value !== before) this.options.onEdit(this.value);
  }

  suggest(by: number): void {
    const { suggestions } = this;
    const at = suggestions.indexOf(this.box.text);
    this.box.replace(suggestions.at((at < 0 ? Math.min(by, 0) : at + by) % suggestions.length) ?? '');
  }

  rows(columns: number, height: number, hasFocus: boolean, palette: Palette): string[] {
    const rows = this.box.rows(columns, this.box.isOneLine ? 1 : height, palette, hasFocus);
    if (this.box.text !== '') return rows;
    return [(hasFocus ? rows.join('') : '') + palette.quiet(label(this.options.placeholder ?? '', columns - 1))];
  }
}

/** A text field whose placeholder is translated at draw time, because a draft can outlast a change of language. */
export function fieldWithHint(
  label: Phrase,
  hint: Phrase,
  options: { isLong?: boolean; value?: string } = {},
): TextField {
  return new TextField(label, {
    ...options,
    get placeholder() {
      return t(hint);
    },
  });
}

/** The "More" row that replaces the fields that are folded away. */
export function foldWith(hint: Phrase): Field {
  return {
    label: 'More',
    keys: () => [],
    press() {},
    rows: (columns, _height, _hasFocus, palette) => [palette.quiet(label(t(hint), columns))],
  };
}

export const suggestionKeys: KeyTable<TextField> = {
  title: 'Form',
  bindings: [
    {
      name: 'form.suggest',
      keys: ['ctrl-n', 'ctrl-p'],
      does: 'Take the next or previous suggestion',
      hint: ({ options }) => options.suggestionHint ?? 'recent',
      when: ({ suggestions }) => suggestions.length > 0,
      run: (field, key) => field.suggest(way(key)),
    },
  ],
};

export type Option<Value> = [value: Value, shown: string];

/** Options that are shown as their own values. */
export const asOptions = <Value extends string>(values: readonly Value[]): Option<Value>[] =>
  values.map((value) => [value, value]);

export const yesOrNo = (): Option<boolean>[] => [
  [false, t('no')],
  [true, t('yes')],
];

/** One of some options, or with `ticked` any number of them. */
export class ChoiceField<Value> implements Field {
  /**
   * `offer` may be a function, for options that change while the form is open. It may return a string that says why
   * there are none.
   */
  constructor(
    readonly label: Phrase,
    private readonly offer: Option<Value>[] | (() => Option<Value>[] | string),
    private chosen?: Value,
    readonly ticked?: Set<Value>,
  ) {}

  static yesOrNo(label: Phrase, chosen = false): ChoiceField<boolean> {
    return new ChoiceField(label, yesOrNo, chosen);
  }

  /** What is ticked, in the order in which it was ticked. */
  get picked(): Value[] {
    return [...(this.ticked ?? [])];
  }

  /** Undefined only when there are no options. */
  get value(): Value | undefined {
    return this.options[this.at]?.[0];
  }

  keys(): LiveBinding[] {
    return typeof this.offered === 'string' ? [] : bind(choiceKeys, this);
  }

  set(value: Value): void {
    this.chosen = value;
  }

  step(by: number): void {
    this.choose((this.at + by) % this.options.length);
  }

  toggle(): void {
    const { value, ticked } = this;
    if (!ticked) this.step(1);
    else if (value !== undefined && !ticked.delete(value)) ticked.add(value);
  }

  /** A letter goes to the next option that begins with it. */
  press({ name }: Key): void {
    if (name === 'space') return this.toggle();
    const matches = this.options.flatMap(([, shown], index) => (shown.toLowerCase().startsWith(name) ? index : []));
    this.choose(matches.find((index) => index > this.at) ?? matches[0] ?? this.at);
  }

  /** The chosen option, and as many of its neighbours as fit. */
  rows(columns: number, _height: number, hasFocus: boolean, palette: Palette): string[] {
    const { offered, at } = this;
    if (typeof offered === 'string') return [palette.quiet(label(offered, columns))];
    const shown = offered.map(([value, text], index) => {
      const isChosen = this.ticked?.has(value) ?? index === at;
      const word = `${this.ticked ? (isChosen ? '[x]' : '[ ]') : isChosen ? '◉' : '◌'} ${label(text, columns - 10)}`;
      return palette[index === at && hasFocus ? 'selected' : isChosen ? 'plain' : 'quiet'](word);
    });
    const rowOf = (from: number, to: number): string =>
      [from > 0 && '‹', ...shown.slice(from, to), to < shown.length && '›'].filter(Boolean).join('  ');
    let [from, to] = [0, at + 1];
    while (from < at && widthOf(rowOf(from, to)) > columns) from++;
    while (to < shown.length && widthOf(rowOf(from, to + 1)) <= columns) to++;
    return [rowOf(from, to)];
  }

  private get offered(): Option<Value>[] | string {
    return typeof this.offer === 'function' ? this.offer() : this.offer;
  }

  private get options(): Option<Value>[] {
    const { offered } = this;
    return typeof offered === 'string' ? [] : offered;
  }

  private get at(): number {
    const index = this.options.findIndex(([value]) => value === this.chosen);
    return Math.max(0, index);
  }

  private choose(index: number): void {
    const option = this.options.at(index);
    if (option) this.chosen = option[0];
  }
}

export const choiceKeys: KeyTable<ChoiceField<unknown>> = {
  title: 'Form',
  bindings: [
    {
      name: 'form.choose',
      keys: ['right', 'left'],
      does: 'Choose the next or previous',
      hint: 'choose',
      run: (field, key) => field.step(way(key)),
    },
    {
      name: 'form.tick',
      keys: ['space'],
      does: 'Tick the option, if several are allowed',
      hint: 'tick',
      when: ({ ticked }) => ticked !== undefined,
      run: (field) => field.toggle(),
    },
  ],
};
