import { Refusal } from '../../protocol/refusal.ts';
import { label, longestPiece, wrapProse } from '../../render/rows.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';
import { captionRoom, Panel } from '../components/panel.tsx';
import type { Key } from '../input/key-reader.ts';
import { bind, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import type { Field } from './fields.ts';

interface FormOptions {
  title: string;
  /** The first has the focus. */
  fields: Field[];
  /** What enter does, in a word. */
  verb?: Phrase;
  /** What it returns is said in the footer. If it throws, the form stays as it is and shows why. */
  submit(): Promise<string | void>;
}

const refusalRows = 3;

/** Some fields, docked at the foot of the room. Open it as a draft, and closing it loses nothing. */
export class Form implements Sheet {
  readonly typing = { press: (key: Key): void => void (this.isSending || this.focused.press(key)) };
  private focus = 0;
  private isSending = false;
  private refusal?: string;

  constructor(
    private readonly room: Room,
    private readonly options: FormOptions,
  ) {}

  get hasSeveralFields(): boolean {
    return this.options.fields.length > 1;
  }

  private get focused(): Field {
    return this.options.fields[this.focus]!;
  }

  keys(): LiveBinding[] {
    const [send, ...others] = bind(formKeys, this);
    const { verb = 'send' } = this.options;
    return [{ ...send!, hint: ['enter', verb] }, ...others, ...this.focused.keys(this.room)];
  }

  step(by: number): void {
    const { length } = this.options.fields;
    this.focus = (this.focus + by + length) % length;
  }

  stepRow(by: number): void {
    if (!this.focused.box?.isOneLine && this.focused.box?.moveRow(by)) return;
    if (this.options.fields[this.focus + by]) this.step(by);
  }

  close(): void {
    this.refusal = undefined;
    this.room.close(this);
  }

  async submit(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    this.refusal = undefined;
    try {
      const word = await this.options.submit();
      this.room.finish(this);
      if (word) this.room.say({ glyph: '✓', word, tone: 'good' });
    } catch (error) {
      const { message, next } = Refusal.from(error);
      this.refusal = `${message} ${next}`;
      // It may have been closed meanwhile.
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
    const state = this.isSending ? palette.quiet(t('sending…')) : '';
    const title = palette.accent(label(this.options.title, captionRoom(area, state)));
    const cursor = box && {
      column: inner.left + labelColumns + box.cursor.column,
      row: inner.top + owners.indexOf(this.focus) + box.cursor.row,
    };
    return {
      element: <Panel area={area} palette={palette} tone="accent" top={[title, state]} rows={rows} />,
      cursor: () => cursor,
      targets: [{ area: inner, click: ({ row }) => (this.focus = owners[row] ?? this.focus) }],
    };
  }

  /** `owners` gives the field of each row. Where not all fit, those around the focus are shown. */
  private layOut({ width, height }: Rect): { rows: string[]; owners: number[]; labelColumns: number } {
    const { palette } = this.room;
    const { fields } = this.options;
    const refusal = this.refusal ? wrapProse(label(`! ${this.refusal}`, longestPiece), width) : [];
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

export const formKeys: KeyTable<Form> = {
  title: 'Form',
  bindings: [
    { keys: ['enter'], does: 'Send it', run: (form) => void form.submit() },
    {
      keys: ['esc', 'ctrl-c'],
      does: 'Close it, and keep the draft',
      hint: ['esc', 'close'],
      run: (form) => form.close(),
    },
    {
      keys: ['tab', 'shift-tab'],
      does: 'Go to the next or previous field',
      hint: ['tab', 'next field'],
      when: (form) => form.hasSeveralFields,
      run: (form, key) => form.step(way(key)),
    },
    { keys: ['down', 'up'], does: 'Go a line or a field down or up', run: (form, key) => form.stepRow(way(key)) },
  ],
};
