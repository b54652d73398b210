import type { Palette } from '../render/palette.ts';
import { label, wrapParagraph } from '../render/rows.ts';
import type { Look } from '../render/wording.ts';
import { widthOf } from '../text/width.ts';
import { t } from '../text/words.ts';
import { combined } from './components/combined.tsx';
import type { HeaderTab, Totals } from './components/header.tsx';
import type { Desk } from './desk.ts';
import { writtenKeys, type Hint } from './input/key-table.ts';
import type { Keyboard } from './keyboard.ts';
import { above, bodyOf, bottomOf, dockOf, isTooSmall, splitOffList, type Rect, type Size } from './layout.ts';
import type { DialogScene } from './prompts/prompt-dialog.tsx';
import { subjectOf } from './prompts/subject.ts';
import type { RoomState } from './room-state.ts';
import type { Drawing, Room, Sheet } from './room.ts';

/** With fewer body rows than this, the dialog is hidden while the person is busy with something else. */
const rowsForBoth = 20;
const rowsForView = 4;
const noteColumns = 24;

/** What is in view and where, for the components to draw. */
export interface Scene {
  size: Size;
  tabs: HeaderTab[];
  totals?: Totals;
  /** The rows under the header: what is wrong, or else what the view offers. */
  strip: string[];
  drawing: Drawing;
  dialog?: DialogScene;
  hints: Hint[];
  note?: Look;
}

export interface SceneParts {
  room: Room;
  desk: Desk;
  keyboard: Keyboard;
}

export function sceneOf({ room: { state, palette }, desk, keyboard }: SceneParts, size: Size, now: number): Scene {
  desk.alignDialog();
  const { dialog, isBusy, top, filling } = desk;
  const { shown } = dialog;
  dialog.noteBusy(isBusy);
  const totals =
    state.hasSnapshot && state.link.state === 'connected'
      ? { counts: desk.tabs[0]?.view.counts, prompts: state.prompts.size, today: state.today }
      : undefined;
  const tabs = desk.tabs.map(({ view }, index) => ({
    number: index + 1,
    title: t(view.title),
    isShown: view === desk.tab.view,
    needsYou: !!view.needs?.length,
  }));
  const scene: Scene = { size, tabs, totals, strip: [], drawing: combined([]), hints: [], note: desk.note };
  if (isTooSmall(size)) {
    desk.hideAllBut([]);
    return scene;
  }

  const warning = warningRows(state, size.columns - 2, size.rows < 24 ? 2 : 4);
  scene.strip = warning.length > 0 ? warning.map(palette.urgent) : offerRows(desk, palette, size.columns - 2);
  const body = bodyOf(size, scene.strip.length);
  const dock = dockOf(body, filling.hasList ? (filling.splitOffList ?? splitOffList) : undefined);
  const isDialogHidden = isBusy && !shown?.box && body.height < rowsForBoth;
  const prompt = isDialogHidden ? undefined : shown?.layOut(isBusy ? bottomOf(dock, 7) : dock, body);
  // The list of seats shows every prompt. Anywhere else, the footer names the oldest prompt if no dialog is shown.
  const [oldest] =
    prompt || (filling === desk.tabs[0]?.view && filling.hasList && !shown) ? [] : state.prompts.values();
  if (oldest)
    scene.note ??= { glyph: '?', word: `${oldest.provider}: ${label(subjectOf(oldest), noteColumns)}`, tone: 'urgent' };

  const placed: [Sheet, Rect, docked?: Rect][] = [];
  let docked = prompt?.area;
  if (!(prompt && shown?.viewing)) {
    if (top.heightIn) {
      const free = above({ ...dock, top: body.top, height: body.height }, docked);
      const area = bottomOf(free, top.heightIn(free));
      placed.push([top, area]);
      docked = { ...area, height: body.top + body.height - area.top };
    }
    const area = above(body, docked);
    if (area.height >= rowsForView) placed.unshift([filling, area, docked]);
  }
  desk.hideAllBut(placed.map(([sheet]) => sheet));
  scene.drawing = combined(placed.map(([sheet, area, under]) => sheet.draw({ area, body, docked: under, now })));

  // Compute the hints after the layout, because the available keys depend on what fits.
  const hints = keyboard.hints();
  scene.hints = hints.footer;
  if (shown && prompt) {
    scene.dialog = {
      ...prompt,
      title: `${shown.who} ${shown.verb}`,
      taskTitle: state.tasks.get(shown.prompt.invocation_id)?.title ?? '',
      waiting: dialog.others,
      keys: keysOf(desk, hints.dialog),
    };
  }
  return scene;
}

function keysOf({ dialog, isBusy }: Desk, hints: Hint[]): DialogScene['keys'] {
  if (dialog.outlived) return 'outlived';
  if (dialog.shown?.box) return hints;
  if (isBusy) return 'busy';
  if (dialog.live) return hints;
  return dialog.shown?.sending ? 'sending' : 'settling';
}

function offerRows({ filling, tab: { view } }: Desk, palette: Palette, columns: number): string[] {
  const offer = filling === view ? view.offer : undefined;
  if (!offer) return [];
  const binding = view.keys().find(({ name }) => name === offer.action);
  const key = binding?.short ? `  ${palette.strong(writtenKeys(binding))} ${t(binding.short)}` : '';
  return [palette.attention(label(offer.text, columns - widthOf(key))) + key];
}

/** The rows under the header that say what is wrong, if anything is. */
function warningRows(state: RoomState, columns: number, most: number): string[] {
  const text = warningOf(state);
  if (text === undefined) return [];
  const rows = wrapParagraph(text, columns - 2);
  const shown =
    rows.length > most ? [...rows.slice(0, most - 1), label(rows.slice(most - 1).join(' '), columns - 2)] : rows;
  return shown.map((row, index) => `${index === 0 ? '△' : ' '} ${row}`);
}

function warningOf({ link, settingsError, historyWarning, themeError, keysError }: RoomState): string | undefined {
  if (link.state === 'lost') return `${t('The supervisor was lost. Reconnecting…')} ${link.cause ?? ''}`;
  if (link.state === 'silent') return link.cause;
  if (link.state === 'stopped') return t('The supervisor was stopped. The next task starts it again.');
  if (settingsError) return `${t('Broken settings, so no new work starts.')} ${settingsError}`;
  if (historyWarning)
    return `${historyWarning} ${t('`seatmux doctor` names the worktrees on disk, and how to end this warning.')}`;
  return (
    [themeError && `${t('The default theme is used.')} ${themeError}`, keysError].filter(Boolean).join(' ') || undefined
  );
}
