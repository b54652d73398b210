import type { Input } from '../../protocol/screen.ts';
import { pasteEnd, pasteStart } from '../input/key-reader.ts';
import type { KeyTable } from '../input/key-table.ts';

const restWaitMs = 25;
const unfinished = /\x1b(\[[\d;:<]{0,30})?$/;
const special = new RegExp(
  [
    String.raw`\x1b\[200~`,
    String.raw`\x1b\[<(?<button>\d+);(?<column>\d+);(?<row>\d+)(?<edge>[Mm])`,
    // ctrl-] as it is sent plainly, under modifyOtherKeys, and under kitty's protocol with any lock key on.
    String.raw`(?<leave>\x1d|\x1b\[27;5;93~|\x1b\[93(:\d*)*;(5|69|133|197)(:[12])?u)`,
  ].join('|'),
);

/** Picks the leave key, pastes and mouse events out of terminal input. Everything else is passed on unchanged. */
export class RawInput {
  /** The start of a sequence whose end may be in the next read. */
  private pending = '';
  private paste?: string;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly onInput: (input: Input[]) => void,
    private readonly onLeave: () => void,
  ) {}

  read(chunk: string, mayWait = true): void {
    clearTimeout(this.timer);
    const input: Input[] = [];
    const leaves = this.split(this.pending + chunk, input, mayWait);
    if (input.length > 0) this.onInput(input);
    if (leaves) this.onLeave();
    if (this.pending && this.paste === undefined) this.timer = setTimeout(() => this.read('', false), restWaitMs);
  }

  /** Returns whether it found the leave key. The rest of that read was meant for the program, and is dropped. */
  private split(whole: string, input: Input[], mayWait: boolean): boolean {
    this.pending = (mayWait && unfinished.exec(whole)?.[0]) || '';
    let text = whole.slice(0, whole.length - this.pending.length);
    while (text) {
      if (this.paste !== undefined) {
        const end = text.indexOf(pasteEnd);
        this.paste += end < 0 ? text : text.slice(0, end);
        if (end < 0) break;
        input.push({ paste: this.paste });
        this.paste = undefined;
        text = text.slice(end + pasteEnd.length);
        continue;
      }
      const found = special.exec(text);
      const keys = text.slice(0, found?.index);
      if (keys) input.push({ keys });
      if (!found) break;
      const { leave, button, column, row, edge } = found.groups ?? {};
      if (leave) {
        this.pending = '';
        return true;
      }
      if (found[0] === pasteStart) this.paste = '';
      else
        input.push({
          mouse: { button: Number(button), column: Number(column) - 1, row: Number(row) - 1, isRelease: edge === 'm' },
        });
      text = text.slice(found.index + found[0].length);
    }
    return false;
  }
}

export const leaveKey = 'ctrl-]';

export const typingKeys: KeyTable<{ leave(): void }> = {
  title: 'Typing into a program',
  bindings: [
    {
      name: 'terminal.leave',
      keys: [leaveKey],
      does: 'Leave the pane. Other keys go to the program.',
      hint: 'leave',
      run: (pane) => pane.leave(),
    },
  ],
};

/**
 * Whether the input closes an ended program's pane. Only esc and enter do, so that text still being typed for the
 * program cannot trigger the room's keys.
 */
export function dismisses(input: Input[]): boolean {
  return input.some((each) => 'keys' in each && (each.keys === '\x1b' || each.keys.endsWith('\r')));
}
