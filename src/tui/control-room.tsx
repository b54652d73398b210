import { messageOf, troubleOf } from '../protocol/refusal.ts';
import type { RoomUpdate } from '../protocol/room.ts';
import { paletteFor } from '../render/palette.ts';
import { readTheme } from '../render/theme.ts';
import { speak, t } from '../text/words.ts';
import { Away } from './away/away.ts';
import { Desk } from './desk.ts';
import { confirmDetach, partingWords } from './detach.ts';
import { Frames } from './frames.tsx';
import { KeyReader } from './input/key-reader.ts';
import { keysIn } from './input/key-sequences.ts';
import { bind, rebind } from './input/key-table.ts';
import { keysWarning, readKeymap } from './input/keymap.ts';
import { keyTables } from './key-tables.ts';
import { Keyboard } from './keyboard.ts';
import { isTooSmall } from './layout.ts';
import { Dialog } from './prompts/dialog.ts';
import { roomKeys } from './room-keys.ts';
import { RoomState } from './room-state.ts';
import type { Room } from './room.ts';
import { ActionPalette } from './sheets/action-palette.ts';
import { Help } from './sheets/help.ts';
import { copyText } from './terminal/clipboard.ts';
import { editText } from './terminal/edit-text.ts';
import { Painter } from './terminal/painter.ts';
import { TerminalMode } from './terminal/terminal-mode.ts';
import { ringer } from './terminal/ringer.ts';
import { tabsOf, type Opening } from './views.ts';

export interface ControlRoomOptions extends Pick<Room, 'link' | 'settings' | 'install' | 'env' | 'cwd'> {
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
  /** A short label for the header. */
  banner?: string;
  opening?: Opening;
  /** Detach automatically once the last prompt has been answered. */
  untilAnswered?: boolean;
}

const longestKey = 20;

/**
 * Resolves when the person detaches, the terminal hangs up or the process gets a signal to end. Closes the link, and
 * returns a message about the work that is left behind.
 */
export async function openControlRoom(options: ControlRoomOptions): Promise<string> {
  const { link, settings, stdin, stdout, env, banner } = options;
  let detach!: () => void;
  let fail!: (error: unknown) => void;
  const detached = new Promise<void>((resolve, reject) => ([detach, fail] = [resolve, reject]));

  const state = new RoomState();
  const room: Room = {
    ...options,
    state,
    palette: paletteFor(env),
    changed(when = 'now') {
      frames.invalidate();
      painter.request(when);
    },
    streamed: () => painter.request('soon'),
    open: (sheet) => changing(() => desk.open(sheet)),
    close: (sheet) => changing(() => desk.close(sheet)),
    isInFront: (sheet) => desk.top === sheet && desk.isFree,
    openDraft: (name, make) => changing(() => desk.openDraft(name, make)),
    finish: (sheet) => changing(() => desk.finish(sheet)),
    show: (view, id) => changing(() => desk.show(view, id)),
    say: (note) => changing(() => (desk.note = note)),
    sayDone: (word) => room.say({ glyph: '✓', word, tone: 'good' }),
    warn: (word) => room.say({ glyph: '△', word, tone: 'attention' }),
    attempt(work, done) {
      work
        .then(done)
        .then((word) => (typeof word === 'string' && done ? room.sayDone(word) : room.changed()))
        .catch((error: unknown) => room.warn(troubleOf(error)));
    },
    copy(text) {
      copyText(text, stdout, env);
      const count = text.trimEnd().split('\n').length;
      room.sayDone(t('Copied {count} line.|Copied {count} lines.', { count }));
    },
    lend: (use) => terminal.lend(use),
    edit(text) {
      const edited = terminal.lend(() => editText(text, env));
      if (edited === undefined) room.warn(t('The editor failed, so the text is as it was. Check VISUAL and EDITOR.'));
      if (edited instanceof Error) room.warn(edited.message);
      return typeof edited === 'string' ? edited : text;
    },
  };
  const painter = new Painter(stdout, () => frames.compose(terminal.size));
  const dialog = new Dialog(room);
  const desk = new Desk(dialog);
  const away = new Away(room);
  const controls = {
    room,
    away,
    desk,
    detach: () => confirmDetach(room, desk, detach),
    redraw,
    suspend: () => terminal.suspend(),
    showHelp: () => room.open(new Help(room, keyTables, desk.top.keys())),
    showPalette: (): void => room.open(new ActionPalette(room, desk, () => keyboard.bindings())),
  };
  const keyboard = new Keyboard(desk, bind(roomKeys, controls), () => isTooSmall(terminal.size));
  const frames = new Frames({ room, desk, keyboard, banner, onError: fail });
  const reader = new KeyReader((keys) => {
    const pressed = keys.filter(({ at }) => !at);
    if (pressed.length > 0) keyboard.press(pressed);
    else for (const key of keys) frames.point(key);
    desk.noteKey();
    room.changed();
  });
  const terminal = new TerminalMode(stdin, stdout, {
    onInput(text) {
      away.noteKey();
      const { passThrough } = desk.top;
      if (passThrough && !dialog.shown?.box) passOn(text, passThrough);
      else reader.read(text);
      dialog.noteBusy(desk.isBusy);
    },
    onDisturbed: redraw,
    onEnd: detach,
  });

  function changing<Result>(act: () => Result): Result {
    const result = act();
    room.changed();
    return result;
  }

  /**
   * Forwards input to the program in a pane, except for the key that leaves the pane. The pane itself recognises only
   * ctrl-], so ctrl-] still works when the person has rebound the action.
   */
  function passOn(text: string, passThrough: (input: string) => void): void {
    const [key, ...more] = text.length < longestKey ? keysIn(text) : [];
    const leave = desk.top.keys().find(({ name }) => name === 'terminal.leave');
    if (key && more.length === 0 && key.name !== 'ctrl-]' && leave?.keys.includes(key.name))
      changing(() => leave.run());
    else passThrough(text);
  }

  function redraw(): void {
    dialog.settle.changed();
    frames.invalidate();
    painter.repaint();
  }

  function applySettings(): void {
    const { language, mouse, theme, keys } = settings.current();
    speak(language);
    terminal.setMouse(mouse);
    state.themeError = undefined;
    try {
      Object.assign(room.palette, paletteFor(env, readTheme(theme, room)));
    } catch (error) {
      state.themeError = messageOf(error);
      Object.assign(room.palette, paletteFor(env));
    }
    const keymap = readKeymap(keys, keyTables);
    rebind(keymap);
    state.keysError = keysWarning(keymap);
    // Hiding the sheets drops their cached rows, which have the old language and colours.
    desk.hideAllBut([]);
    room.changed();
  }

  function updateViews(closed: RoomUpdate['closed']): void {
    for (const { view } of desk.tabs) view.update?.();
    dialog.reportClosed(closed);
    room.changed('soon');
  }

  try {
    desk.tabs = tabsOf(room, away, options.opening);
    applySettings();
    settings.onChange(applySettings);
    terminal.open();
    if (!options.untilAnswered) link.onAlert(ringer(stdout, env, () => settings.current()));
    link.watch(
      (update) => {
        state.apply(update);
        updateViews(update.closed);
        if (update.reset || update.closed.some(({ by }) => by === 'boss')) away.refresh();
        if (options.untilAnswered && update.closed.length > 0 && state.prompts.size === 0 && desk.isFree)
          confirmDetach(room, desk, detach);
      },
      (linkState) => {
        state.setLink(linkState);
        updateViews([]);
      },
    );
    await detached;
    return partingWords(room, desk.tabs[0]?.view.counts);
  } finally {
    painter.close();
    terminal.close();
    reader.close();
    frames.close();
    away.close();
    dialog.settle.close();
    desk.hideAllBut([]);
    link.close();
  }
}
