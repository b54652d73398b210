import { wrapParagraph } from '../../render/rows.ts';
import type { Phrase } from '../../text/words.ts';
import { panel } from '../components/panel.tsx';
import { bind, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { Settle } from '../input/settle.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';

export interface ConfirmOptions {
  title: string;
  /** What will happen, a paragraph each. */
  lines: string[];
  /** What enter does, in a word or two. */
  verb: Phrase;
  run(): void;
}

/** Asks before an action that cannot be undone. Enter confirms, because `y` is reserved for prompts. */
export function askToConfirm(room: Room, options: ConfirmOptions): void {
  // A key that is pressed twice must not stack two of the same question.
  room.openDraft(`confirm ${options.title}`, () => new Confirm(room, options)).options = options;
}

class Confirm implements Sheet {
  /** Stops a double or held enter from confirming a question that the person has not seen. */
  readonly settle = new Settle(() => this.room.changed());

  constructor(
    private readonly room: Room,
    public options: ConfirmOptions,
  ) {
    this.settle.changed();
  }

  keys(): LiveBinding[] {
    return bind(confirmKeys, this);
  }

  end(isConfirmed: boolean): void {
    if (isConfirmed && !this.settle.live) return this.settle.awaitQuiet();
    this.room.finish(this);
    if (isConfirmed) this.options.run();
  }

  hide(): void {
    this.settle.close();
    this.settle.changed();
  }

  heightIn(most: Rect): number {
    return Math.min(most.height, this.rows(most).length + 2);
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    this.settle.framed()();
    return panel({ area, palette, tone: 'bad', title: this.options.title, rows: this.rows(area) });
  }

  private rows(area: Rect): string[] {
    return this.options.lines.flatMap((line) => wrapParagraph(line, inside(area).width));
  }
}

export const confirmKeys: KeyTable<Confirm> = {
  title: 'Confirmation',
  bindings: [
    {
      name: 'confirm.yes',
      keys: ['enter'],
      does: 'Confirm. The key works after a short pause.',
      hint: ({ settle, options }) => (settle.live ? options.verb : undefined),
      run: (confirm) => confirm.end(true),
    },
    {
      name: 'confirm.no',
      keys: ['esc', 'ctrl-c'],
      does: 'Leave things as they are',
      hint: 'back',
      run: (confirm) => confirm.end(false),
    },
  ],
};
