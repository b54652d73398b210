import type { Palette } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import type { Phrase } from '../../text/words.ts';
import type { Key } from '../input/key-reader.ts';
import { bind, type LiveBinding } from '../input/key-table.ts';
import { ChoiceField, choiceKeys, type Field, type Option } from '../sheets/fields.ts';

/** A choice whose options may change while its form is open. A string in their place says why there is none to make. */
export class LiveChoice<Value> implements Field {
  private chosen?: Value;

  constructor(
    readonly label: Phrase,
    private readonly options: () => Option<Value>[] | string,
  ) {}

  get value(): Value | undefined {
    return this.field.value;
  }

  private get field(): ChoiceField<Value> {
    const options = this.options();
    return new ChoiceField(this.label, typeof options === 'string' ? [] : options, this.chosen);
  }

  keys(): LiveBinding[] {
    if (this.value === undefined) return [];
    return bind(choiceKeys, { step: (by) => this.change((field) => field.step(by)), toggle() {}, ticked: undefined });
  }

  press(key: Key): void {
    this.change((field) => field.press(key));
  }

  rows(columns: number, height: number, hasFocus: boolean, palette: Palette): string[] {
    const options = this.options();
    if (typeof options === 'string') return [palette.quiet(label(options, columns))];
    return this.field.rows(columns, height, hasFocus, palette);
  }

  private change(act: (field: ChoiceField<Value>) => void): void {
    const { field } = this;
    act(field);
    this.chosen = field.value ?? this.chosen;
  }
}
