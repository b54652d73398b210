import type { Fuzzysort } from 'fuzzysort';
import { label, spread } from '../../render/rows.ts';
import { statusLooks, taskLook, workerOf, type Look } from '../../render/wording.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { countBelow, panel } from '../components/panel.tsx';
import type { Desk } from '../desk.ts';
import type { Key } from '../input/key-reader.ts';
import { bind, way, writtenKeys, writtenName, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { TextBox } from '../input/text-box.ts';
import { textKeys } from '../input/text-keys.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ListCursor } from './list-cursor.ts';

interface Choice {
  id: string;
  /** An action's keys, or a seat's mark. */
  lead: string;
  tone: Look['tone'];
  title: string;
  /** An action's name in the settings, or a seat's worker. It is searched too. */
  aside: string;
  run(): void;
}

const leadColumns = 10;
const mostRows = 18;
const longestQuery = 100;
/** A match that scores below this is only scattered letters. */
const leastScore = 0.25;

/** A fuzzy finder over every seat, and every action that was available when the palette opened. */
export class ActionPalette implements Sheet {
  readonly list = new ListCursor<Choice>(({ id }) => id);
  readonly typing = { press: (key: Key): void => this.box.press(key) };
  private readonly box = new TextBox(true);
  private readonly actions: Choice[];
  private fuzzy?: Fuzzysort;
  private searched = '';

  /** `bindings` returns the bindings that a key could reach now. */
  constructor(
    readonly room: Room,
    desk: Desk,
    private readonly bindings: () => LiveBinding[],
  ) {
    this.actions = this.actionsOf(bindings(), desk);
    room.attempt(import('fuzzysort').then((library) => void (this.fuzzy = library.default)));
  }

  keys(): LiveBinding[] {
    return [...bind(paletteKeys, this), ...bind(textKeys, { box: this.box, room: this.room })];
  }

  step(by: number, unit: 'rows' | 'pages'): void {
    this.search();
    this.list.scroll(by, unit);
  }

  choose(): void {
    this.search();
    this.closeAndRun(this.list.selected);
  }

  /** Clears fuzzysort's cache, which keeps every text that it has searched. */
  hide(): void {
    this.fuzzy?.cleanup();
  }

  heightIn(most: Rect): number {
    return Math.min(most.height, mostRows, Math.max(8, Math.ceil(most.height * 0.6)));
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const inner = inside(area);
    this.search();
    const { items, below } = this.list.window(inner.height - 1);
    const [typed = ''] = this.box.rows(inner.width - 2, 1, palette);
    const hint = this.box.text ? '' : palette.quiet(t('Type a few letters of an action or a seat'));
    const rows = items.map((choice) => this.rowOf(choice, inner.width));
    const none = this.fuzzy ? [` ${palette.quiet(t('No action or seat matches.'))}`] : [];
    return panel({
      area,
      palette,
      tone: 'accent',
      title: t('Actions and seats'),
      titleTone: 'accent',
      corner: palette.quiet(countBelow(below)),
      listRows: [
        ` ${spread(`${palette.accent(':')} ${typed}${hint}`, '', inner.width)}`,
        ...(rows.length > 0 ? rows : none),
      ],
      cursor: () => ({ column: inner.left + 2 + this.box.cursor.column, row: inner.top }),
      targets: [
        {
          area: inner,
          click: ({ row }) => this.closeAndRun(items[row - 1]),
          wheel: (by) => this.step(Math.sign(by), 'rows'),
        },
      ],
    });
  }

  private closeAndRun(choice: Choice | undefined): void {
    if (!choice) return;
    this.room.close(this);
    choice.run();
  }

  private rowOf(choice: Choice, columns: number): string {
    const { palette } = this.room;
    const isSelected = choice === this.list.selected;
    const title = label(choice.title, columns - leadColumns);
    const aside = label(choice.aside, 30);
    const fits = leadColumns + widthOf(title) + 2 + widthOf(aside) <= columns;
    const left =
      palette[choice.tone](fitToWidth(label(choice.lead, leadColumns - 1), leadColumns)) +
      (isSelected ? palette.strong(title) : title);
    return (isSelected ? palette.accent('▸') : ' ') + spread(left, fits ? palette.quiet(aside) : '', columns);
  }

  /** The seats may have changed since the last time. The selection stays on its choice until the query changes. */
  private search(): void {
    const query = this.box.text.trim();
    const all = [...this.actions, ...this.seats()];
    const options = { keys: ['title', 'aside'], limit: 0, threshold: leastScore };
    const found = query && query.length <= longestQuery ? (this.fuzzy?.go(query, all, options) ?? []) : [];
    if (query !== this.searched) this.list.setItems([]);
    this.searched = query;
    // An action's own key finds it first, so that `:q` detaches.
    const byKey = this.actions.filter(({ lead }) => lead.split(' ')[0] === query && query.length === 1);
    this.list.setItems(query ? [...new Set([...byKey, ...found.map(({ obj }) => obj)])] : all);
  }

  private seats(): Choice[] {
    const { room } = this;
    return room.state.latest.toReversed().map((task) => {
      const { glyph, tone } = room.state.isAsking(task.invocation_id) ? statusLooks.asking : taskLook(task);
      const run = (): void => room.show('seats', task.invocation_id);
      return { id: task.seat_id, lead: glyph, tone, title: task.title, aside: workerOf(task), run };
    });
  }

  /** Leaves out guarded actions: a prompt is answered only in its dialog, after the dialog has settled. */
  private actionsOf(live: LiveBinding[], desk: Desk): Choice[] {
    const on = live.filter((binding) => !binding.guard && binding.name !== 'room.palette' && binding.isOn());
    const choices = on.flatMap((binding): Choice[] => {
      const { name, does } = binding;
      const keys = binding.keys.filter((key) => live.find((each) => each.keys.includes(key)) === binding);
      if (name === 'room.view') {
        return desk.tabs.map(({ name: view, view: { title } }, index) => ({
          id: view,
          lead: keys
            .filter((key) => key === binding.keys[index])
            .map(writtenName)
            .join(''),
          tone: 'accent',
          title: t('Go to {view}', { view: t(title) }),
          aside: name,
          run: () => this.room.show(view),
        }));
      }
      const lead = keys.length === binding.keys.length ? writtenKeys(binding) : keys.map(writtenName).join(' ');
      return [{ id: name, lead, tone: 'accent', title: t(does), aside: name, run: () => this.run(binding) }];
    });
    // Navigation actions go last, because people look for them least.
    const movesAbout = (id: string): number =>
      Number(on.some((binding) => binding.name === id && binding.goesBothWays));
    return [...new Map(choices.map((choice) => [choice.id, choice])).values()].sort(
      (one, other) => movesAbout(one.id) - movesAbout(other.id),
    );
  }

  /** Runs the action on what was selected when the palette opened, if the action is still available. */
  private run(binding: LiveBinding): void {
    if (binding.isOn() && this.bindings().some((each) => each.name === binding.name && each.isOn())) binding.run();
    else this.room.warn(t('That can no longer be done here.'));
  }
}

export const paletteKeys: KeyTable<ActionPalette> = {
  title: 'Palette',
  bindings: [
    {
      name: 'palette.run',
      keys: ['enter'],
      does: 'Run the action, or go to the seat',
      hint: 'go',
      run: (sheet) => sheet.choose(),
    },
    {
      name: 'palette.close',
      keys: ['esc', 'ctrl-c'],
      does: 'Close the palette',
      hint: 'close',
      run: (sheet) => sheet.room.close(sheet),
    },
    {
      name: 'palette.select',
      keys: ['down', 'up', 'ctrl-n', 'ctrl-p', 'tab', 'shift-tab'],
      written: '↓ ↑ ctrl-n ctrl-p',
      does: 'Select the next or previous',
      hint: 'select',
      run: (sheet, key) => sheet.step(way(key), 'rows'),
    },
    {
      name: 'palette.page',
      keys: ['pgdn', 'pgup'],
      does: 'Go a page down or up',
      run: (sheet, key) => sheet.step(way(key), 'pages'),
    },
  ],
};
