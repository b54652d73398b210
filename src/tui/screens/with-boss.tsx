import type { ScreenCard } from '../../protocol/screen-requests.ts';
import { t } from '../../text/words.ts';
import { bind, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { above, smallestRoom, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage, View } from '../room.ts';
import { ProgramPane } from './program-pane.tsx';
import { typingKeys } from './typing-keys.ts';

const widestPane = 124;

/** The seats, with the pane of a boss beside them. In a narrow room it takes their place while it has the keyboard. */
export class WithBoss implements View {
  private pane?: ProgramPane;
  private isBeside = false;

  constructor(
    private readonly room: Room,
    private readonly seats: View,
    boss?: ScreenCard,
  ) {
    if (boss) this.enter(boss);
  }

  get title(): View['title'] {
    return this.seats.title;
  }

  get waiting(): View['waiting'] {
    return this.seats.waiting;
  }

  get hasList(): boolean | undefined {
    return !this.isBeside && !this.focused && this.seats.hasList;
  }

  get typing(): Sheet['typing'] {
    return this.focused ? undefined : this.seats.typing;
  }

  get passThrough(): Sheet['passThrough'] {
    return this.focused?.passThrough;
  }

  /** The one that was last shown, or else the one in this folder, or else the newest. */
  get boss(): ScreenCard | undefined {
    const bosses = this.room.state.screens.filter(({ kind }) => kind === 'boss');
    return this.pane?.card ?? bosses.findLast(({ cwd }) => cwd === this.room.cwd) ?? bosses.at(-1);
  }

  keys(): LiveBinding[] {
    return this.focused ? bind(typingKeys, this.focused) : [...bind(bossKeys, this), ...this.seats.keys()];
  }

  enter(boss: ScreenCard): void {
    this.pane ??= new ProgramPane(this.room, boss, {
      about: boss.cwd,
      onLeave: (how) => how === 'ended' && this.drop(),
      onQuit: () => {
        this.drop();
        this.room.say({ glyph: '✓', word: t('The boss has quit. Every seat works on.'), tone: 'good' });
      },
    });
    this.pane.focus();
  }

  update(): void {
    const id = this.pane?.card.screen_id;
    const hasEnded = !this.room.state.screens.some(({ screen_id }) => screen_id === id);
    // One that is on screen stays, to say how it ended.
    if (hasEnded && !this.isBeside && !this.focused) this.drop();
    this.seats.update?.();
  }

  visitNext(): void {
    this.seats.visitNext?.();
  }

  reveal(id: string): void {
    this.seats.reveal?.(id);
  }

  hide(): void {
    this.pane?.hide();
    this.seats.hide?.();
  }

  draw(stage: Stage): Drawing {
    const { pane, seats, focused } = this;
    const { area, body, docked } = stage;
    this.isBeside = pane !== undefined && body.width >= 2 * smallestRoom.columns;
    if (!pane || !this.isBeside) {
      (focused ? seats : pane)?.hide?.();
      return focused ? focused.draw(area, body) : seats.draw(stage);
    }

    const width = Math.min(widestPane, Math.floor(body.width / 2));
    const beside = (whole: Rect): Rect => ({ ...whole, left: whole.left + width, width: whole.width - width });
    const place = above({ ...body, width }, docked);
    const left = pane.draw(place, { ...body, width });
    const right = seats.draw({ ...stage, area: beside(area), body: beside(body) });
    return {
      ...right,
      element: (
        <>
          {left.element}
          {right.element}
        </>
      ),
      patches: () => [left, right].flatMap((drawing) => drawing.patches?.() ?? []),
      cursor: () => (focused ? left : right).cursor?.(),
      targets: [...(right.targets ?? []), { area: place, click: () => pane.focus(), wheel: (by) => pane.scroll(by) }],
    };
  }

  private get focused(): ProgramPane | undefined {
    return this.pane?.isFocused ? this.pane : undefined;
  }

  private drop(): void {
    this.pane?.hide();
    this.pane = undefined;
  }
}

export const bossKeys: KeyTable<WithBoss> = {
  title: 'Seats',
  bindings: [
    {
      keys: ['B'],
      does: "Go to the boss's pane",
      hint: ['B', 'boss'],
      when: ({ boss }) => boss !== undefined,
      run: (view) => view.enter(view.boss!),
    },
  ],
};
