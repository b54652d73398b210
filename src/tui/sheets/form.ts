import { Refusal, troubleOf } from '../../protocol/refusal.ts';
import { wrapParagraph } from '../../render/rows.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';
import { panel } from '../components/panel.tsx';
import type { Key } from '../input/key-reader.ts';
import { bind, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { askToConfirm, type ConfirmOptions } from './confirm.ts';
import { foldWith, type Field } from './fields.ts';

export interface FormOptions {
  title: string;
  /** The first field starts with the focus. */
  fields: Field[];
  /** Rarely used fields. They are folded into one row until the focus reaches it. */
  more?: { hint: Phrase; fields: Field[] };
  /** What enter does, in a word. */
  verb?: Phrase;
  /** The returned text is shown in the footer. If it throws, the form stays open and shows the error. */
  submit(): Promise<string | void>;
  /** What the person has to confirm first, if anything. */
  warning?(): Pick<ConfirmOptions, 'title' | 'lines'> | undefined;
}

const refusalRows = 3;

/** Opens the draft that was left unsent under this name, or else a new one. Closing it loses nothing. */
export function openForm<Options extends FormOptions>(room: Room, name: string, make: () => Options): Options {
  return room.openDraft(name, () => new Form(room, make())).options as Options;
}

/** Some fields, docked at the foot of the room. */
export class Form implements Sheet {
  readonly typing = { press: (key: Key): void => void (this.isSending || this.focused.press(key)) };
  private focus = 0;
  private isUnfolded = false;
  private isSending = false;
  private refusal?: string;

  constructor(
    private readonly room: Room,
    readonly options: FormOptions,
  ) {}

  get verb(): Phrase {
    return this.options.verb ?? 'send';
  }

  /** The person has typed something in it that is not sent. */
  get isDirty(): boolean {
    const { fields, more } = this.options;
    return [...fields, ...(more?.fields ?? [])].some(({ isDirty }) => isDirty);
  }

  get hasSeveralFields(): boolean {
    return this.fields.length > 1;
  }

  private get fields(): Field[] {
    const { fields, more } = this.options;
    return more ? [...fields, ...(this.isUnfolded ? more.fields : [foldWith(more.hint)])] : fields;
  }

  private get focused(): Field {
    return this.fields[this.focus]!;
  }

  keys(): LiveBinding[] {
    return [...bind(formKeys, this), ...this.focused.keys(this.room)];
  }

  step(by: number): void {
    const { length } = this.fields;
    this.focusOn((this.focus + by + length) % length);
  }

  private focusOn(index: number): void {
    this.focus = index;
    this.isUnfolded ||= index >= this.options.fields.length;
  }

  stepRow(by: number): void {
    if (!this.focused.box?.isOneLine && this.focused.box?.moveRow(by)) return;
    if (this.fields[this.focus + by]) this.step(by);
  }

  close(): void {
    this.refusal = undefined;
    this.room.close(this);
  }

  submit(): void {
    const run = (): void => void this.send();
    const warning = this.options.warning?.();
    if (warning) askToConfirm(this.room, { ...warning, verb: this.verb, run });
    else run();
  }

  private async send(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    this.refusal = undefined;
    try {
      const word = await this.options.submit();
      this.room.finish(this);
      if (word) this.room.sayDone(word);
    } catch (error) {
      this.refusal = troubleOf(error);
      // Reopen the form, in case the person closed it while it was sending.
      this.room.open(this);
    }
    this.isSending = false;
    this.room.changed();
  }

  heightIn(most: Rect): number {
    return Math.min(most.height, this.layOut(inside(most)).rows.length + 2);
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const inner = inside(area);
    const { rows, owners, labelColumns } = this.layOut(inner);
    const { box } = this.focused;
    const cursor = box && {
      column: inner.left + labelColumns + box.cursor.column,
      row: inner.top + owners.indexOf(this.focus) + box.cursor.row,
    };
    return panel({
      area,
      palette,
      tone: 'accent',
      title: this.options.title,
      titleTone: 'accent',
      state: this.isSending ? palette.quiet(t('sending…')) : '',
      rows,
      cursor: () => cursor,
      targets: [{ area: inner, click: ({ row }) => this.focusOn(owners[row] ?? this.focus) }],
    });
  }

  /** `owners` has the field index of each row. If not all rows fit, those around the focus are shown. */
  private layOut({ width, height }: Rect): { rows: string[]; owners: number[]; labelColumns: number } {
    const { palette } = this.room;
    const { fields } = this;
    const refusal = this.refusal ? wrapParagraph(`△ ${this.refusal}`, width) : [];
    const foot = refusal.slice(0, Math.min(refusalRows, height - 1)).map(palette.attention);
    const labelColumns = fields.length > 1 ? Math.max(...fields.map((field) => widthOf(t(field.label)))) + 4 : 0;
    const longOnes = fields.filter(({ box }) => box && !box.isOneLine).length;
    const textHeight = 1 + Math.max(0, Math.floor((height - foot.length - fields.length) / longOnes) || 0);

    const all = fields.flatMap((field, owner) => {
      const hasFocus = owner === this.focus;
      const name = palette[hasFocus ? 'accent' : 'quiet'](
        fitToWidth(`${hasFocus ? '▸' : ' '} ${t(field.label)}`, labelColumns),
      );
      return field
        .rows(width - labelColumns, textHeight, hasFocus, palette)
        .map((row, index) => ({ owner, row: (index === 0 ? name : ' '.repeat(labelColumns)) + row }));
    });
    const room = height - foot.length;
    const top = Math.max(0, all.findLastIndex(({ owner }) => owner === this.focus) + 1 - room);
    const shown = all.slice(top, top + room);
    return { rows: [...shown.map(({ row }) => row), ...foot], owners: shown.map(({ owner }) => owner), labelColumns };
  }
}

/** Refuses what the person entered or chose, with `problem` as the whole explanation. */
export function check(isGood: unknown, problem: string): asserts isGood {
  if (!isGood) throw new Refusal('invalid_argument', problem, { next: '' });
}

export function needed(value: string | undefined, problem: string): string {
  check(value !== undefined, problem);
  return value;
}

export const formKeys: KeyTable<Form> = {
  title: 'Form',
  bindings: [
    {
      name: 'form.send',
      keys: ['enter'],
      does: 'Send the form',
      hint: ({ verb }) => verb,
      run: (form) => form.submit(),
    },
    {
      name: 'form.close',
      keys: ['esc', 'ctrl-c'],
      does: 'Close the form, and keep the draft',
      hint: 'close',
      run: (form) => form.close(),
    },
    {
      name: 'form.field',
      keys: ['tab', 'shift-tab'],
      does: 'Go to the next or previous field',
      hint: 'next field',
      when: (form) => form.hasSeveralFields,
      run: (form, key) => form.step(way(key)),
    },
    {
      name: 'form.row',
      keys: ['down', 'up'],
      does: 'Go a line or a field down or up',
      run: (form, key) => form.stepRow(way(key)),
    },
  ],
};
