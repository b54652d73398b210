import type { Input } from '../../protocol/screen-requests.ts';

const pasteStart = '\x1b[200~';
const pasteEnd = '\x1b[201~';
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

/** Picks the leave key, pastes and the mouse out of what the terminal sends. All else goes on as it came. */
export class RawInput {
  /** The start of a sequence whose end may be in the next read. */
  private held = '';
  private paste?: string;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly onInput: (input: Input[]) => void,
    private readonly onLeave: () => void,
  ) {}

  read(chunk: string, mayHold = true): void {
    clearTimeout(this.timer);
    const input: Input[] = [];
    const leaves = this.split(this.held + chunk, input, mayHold);
    if (input.length > 0) this.onInput(input);
    if (leaves) this.onLeave();
    if (this.held && this.paste === undefined) this.timer = setTimeout(() => this.read('', false), restWaitMs);
  }

  /** Returns whether it met the leave key. What follows that in one read was meant for the program, and is dropped. */
  private split(whole: string, input: Input[], mayHold: boolean): boolean {
    this.held = (mayHold && unfinished.exec(whole)?.[0]) || '';
    let text = whole.slice(0, whole.length - this.held.length);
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
        this.held = '';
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
