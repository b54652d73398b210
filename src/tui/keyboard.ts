// Which binding a key reaches, and whether it counts.
import type { Desk } from './desk.ts';
import type { Key } from './input/key-reader.ts';
import { hintOf, type Hint, type LiveBinding } from './input/key-table.ts';
import { dialogKeys } from './prompts/keys.ts';
import type { Sheet } from './room.ts';

/** A slow link can bring a few different keys in one read. */
const mostLetters = 3;

export class Keyboard {
  constructor(
    private readonly desk: Desk,
    private readonly roomKeys: LiveBinding[],
    private readonly isTooSmall: () => boolean,
  ) {}

  /** Hints for the keys that would work now: the dialog's, and the footer's. */
  hints(): { dialog: Hint[]; footer: Hint[] } {
    const live = this.bindings();
    const offered = live.filter((binding) => {
      const [name = ''] = binding.keys;
      return this.bindingOf({ name, text: name.length === 1 ? name : undefined }, live) === binding && binding.isOn();
    });
    // What needs the person leads the footer.
    const hintsOf = (bindings: LiveBinding[]): Hint[] =>
      bindings
        .toSorted((one, other) => Number(other === this.roomKeys[0]) - Number(one === this.roomKeys[0]))
        .flatMap((binding) => hintOf(binding) ?? []);
    return {
      dialog: hintsOf(offered.filter(({ inDialog }) => inDialog)),
      footer: hintsOf(offered.filter(({ inDialog }) => !inDialog)),
    };
  }

  /** Acts on the keys of one read. */
  press(keys: Key[]): void {
    const { desk } = this;
    const { settle } = desk.dialog;
    if (!desk.dialog.outlived) desk.note = undefined;
    if (this.typing) return this.type(keys);

    // The rest of its read goes too: pasted text can hold an end marker of its own.
    if (keys.some((key) => key.name === 'paste')) return;
    // Letters that mean nothing here are text: typed into the wrong window, or pasted by a terminal that does not say so.
    // So are many different letters in one read, whatever each would mean.
    const letters = keys.filter(({ text }) => text !== undefined);
    const isText =
      letters.some((key) => !this.bindingOf(key)) || new Set(letters.map(({ name }) => name)).size > mostLetters;
    if (isText) return settle.awaitQuiet();

    const oneKey = keys.every((key) => key.name === keys[0]?.name);
    const [wasBusy, wasEntered] = [desk.isBusy, desk.dialog.shown?.isEntered];
    for (const key of keys) {
      const binding = this.bindingOf(key);
      if (!binding) continue;
      // Enter may follow the keys that selected an option. A letter answers only on its own.
      const deliberate = binding.guard !== 'answer' || oneKey || key.text === undefined;
      const counts = !binding.guard || (desk.dialog.live && deliberate);
      // A letter may be part of a word, unless it moves about or belongs to the dialog.
      const mayBeText =
        /^[a-z]$/i.test(key.name) && !binding.inDialog && !(binding.isOn() && 'hjkl'.includes(key.name));
      if (counts && binding.isOn()) binding.run(key.name);
      // What is left of the read was pressed before the box or the question could be seen.
      if (this.typing || desk.isBusy !== wasBusy || (!wasEntered && desk.dialog.shown?.isEntered)) return;
      if (binding.guard === 'answer' || !counts || mayBeText) settle.awaitQuiet();
    }
  }

  private get typing(): Sheet['typing'] {
    return this.desk.dialog.shown?.box?.text ?? this.desk.top.typing;
  }

  private type(keys: Key[]): void {
    for (const [index, key] of keys.entries()) {
      const { typing } = this;
      // What is left of the read that closed the box was typed for the box.
      if (!typing) return;
      const binding = this.bindingOf(key);
      if (key.name === 'enter' && keys.slice(index).some(({ name }) => name !== 'enter'))
        typing.press({ name: 'paste', text: '\n' });
      else if (!binding) typing.press(key);
      else if (binding.isOn()) binding.run(key.name);
    }
  }

  /** Those that a key could reach now. The first to bind a key has it. */
  bindings(): LiveBinding[] {
    const { desk, roomKeys } = this;
    const { dialog, top } = desk;
    desk.alignDialog();
    if (dialog.shown?.box) return [...dialogKeys(dialog), ...roomKeys];
    if (top.passThrough) return top.keys();
    if (desk.isBusy) return [...top.keys(), ...roomKeys];
    if (this.isTooSmall()) return roomKeys;
    if (dialog.shown?.viewing) return [...dialogKeys(dialog), ...roomKeys];
    return [...dialogKeys(dialog), ...top.keys(), ...roomKeys];
  }

  private bindingOf({ name, text }: Key, bindings = this.bindings()): LiveBinding | undefined {
    return text !== undefined && this.typing ? undefined : bindings.find(({ keys }) => keys.includes(name));
  }
}
