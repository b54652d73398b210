import { label, longestPiece, wrapProse } from '../../render/rows.ts';
import type { Phrase } from '../../text/words.ts';
import { captionRoom, Panel } from '../components/panel.tsx';
import { bind, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import { Settle } from '../prompts/settle.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';

interface ConfirmOptions {
  title: string;
  /** What will happen, a paragraph each. */
  lines: string[];
  /** What enter does, in a word or two. */
  verb: Phrase;
  run(): void;
}

/** Asks before what cannot be undone. It takes enter and not `y`, which belongs to prompts. */
export class Confirm implements Sheet {
  /** A double or a held enter must not reach past the question. */
  private readonly settle = new Settle(() => this.room.changed());

  constructor(
    private readonly room: Room,
    private readonly options: ConfirmOptions,
  ) {
    this.settle.changed();
  }

  keys(): LiveBinding[] {
    const [go, ...others] = bind(confirmKeys, this);
    return [{ ...go!, hint: this.settle.live ? ['enter', this.options.verb] : undefined }, ...others];
  }

  end(isConfirmed: boolean): void {
    if (isConfirmed && !this.settle.live) return this.settle.awaitQuiet();
    this.room.close(this);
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
    const title = palette.strong(label(this.options.title, captionRoom(area, '')));
    return { element: <Panel area={area} palette={palette} tone="bad" top={[title, '']} rows={this.rows(area)} /> };
  }

  private rows(area: Rect): string[] {
    return this.options.lines.flatMap((line) => wrapProse(label(line, longestPiece), inside(area).width));
  }
}

export const confirmKeys: KeyTable<Confirm> = {
  title: 'Confirmation',
  bindings: [
    {
      keys: ['enter'],
      does: 'Go ahead, once the question has stood for a moment',
      run: (confirm) => confirm.end(true),
    },
    {
      keys: ['esc', 'ctrl-c'],
      does: 'Leave things as they are',
      hint: ['esc', 'back'],
      run: (confirm) => confirm.end(false),
    },
  ],
};
