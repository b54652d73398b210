// Routes each key to its binding, and ignores keys that look accidental.
import type { Desk } from './desk.ts';
import type { Key } from './input/key-reader.ts';
import { hintOf, type Hint, type LiveBinding } from './input/key-table.ts';
import { dialogKeys } from './prompts/keys.ts';
import type { Sheet } from './room.ts';

/** The most different letters in one read that still count as commands. A slow link can batch a few keys. */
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
    // The first room key goes to the next thing that needs the person. Its hint comes first in the footer.
    const hintsOf = (bindings: LiveBinding[]): Hint[] =>
      bindings
        .toSorted((one, other) => Number(other === this.roomKeys[0]) - Number(one === this.roomKeys[0]))
        .flatMap((binding) => hintOf(binding) ?? []);
    return {
      dialog: hintsOf(offered.filter(({ inDialog }) => inDialog)),
      footer: hintsOf(offered.filter(({ inDialog }) => !inDialog)),
    };
  }

  /** Handles the keys that arrived in one read from the terminal. */
  press(keys: Key[]): void {
    const { desk } = this;
    const { settle } = desk.dialog;
    if (!desk.dialog.outlived) desk.note = undefined;
    if (this.typing) return this.type(keys);

    // Ignore a paste and the rest of its read: pasted text can contain a paste-end marker of its own.
    if (keys.some((key) => key.name === 'paste')) return;
    // Unbound letters are treated as text: typed into the wrong window, or pasted without bracketed paste.
    // Many different letters in one read are treated as text too, even if each is bound.
    const letters = keys.filter(({ text }) => text !== undefined);
    const isText =
      letters.some((key) => !this.bindingOf(key)) || new Set(letters.map(({ name }) => name)).size > mostLetters;
    if (isText) return settle.awaitQuiet();

    const oneKey = keys.every((key) => key.name === keys[0]?.name);
    const [wasBusy, wasEntered] = [desk.isBusy, desk.dialog.shown?.isEntered];
    for (const key of keys) {
      const binding = this.bindingOf(key);
      if (!binding) continue;
      // Enter may share a read with the keys that selected an option. A letter answers only if no other key does.
      const deliberate = binding.guard !== 'answer' || oneKey || key.text === undefined;
      const counts = !binding.guard || (desk.dialog.live && deliberate);
      // A letter may be part of a word being typed, unless it is an active hjkl key or belongs to the dialog.
      const mayBeText =
        /^[a-z]$/i.test(key.name) && !binding.inDialog && !(binding.isOn() && 'hjkl'.includes(key.name));
      if (counts && binding.isOn()) binding.run(key.name);
      // If this key opened a text box or a question, drop the rest of the read: it was typed before that was visible.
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
      // An earlier key closed the text box. The rest of the read was meant for the box, so drop it.
      if (!typing) return;
      const binding = this.bindingOf(key);
      if (key.name === 'enter' && keys.slice(index).some(({ name }) => name !== 'enter'))
        typing.press({ name: 'paste', text: '\n' });
      else if (!binding) typing.press(key);
      else if (binding.isOn()) binding.run(key.name);
    }
  }

  /** The bindings that a key could reach now. If several bind the same key, the first wins. */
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
