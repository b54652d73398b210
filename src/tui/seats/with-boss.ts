import { reachesHosts } from '../../client/host-link.ts';
import type { ScreenCard } from '../../protocol/screen.ts';
import { t } from '../../text/words.ts';
import { combined } from '../components/combined.tsx';
import { FirstScreen } from '../first-screen/first-screen.tsx';
import { bind, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { above, smallestRoom, splitAt, type Rect } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { openBoss } from '../screens/open-boss.ts';
import { ProgramPane } from '../screens/program-pane.ts';
import { SeatsView, type Beside } from './seats-view.ts';

const widestPane = 124;

/**
 * The seats, or the first screen while there are none, with the pane of a boss beside them.
 * In a narrow room the pane takes their place while it has the keyboard.
 */
export class WithBoss extends SeatsView {
  private pane?: ProgramPane;
  private isBeside = false;
  private readonly firstScreen = new FirstScreen(this.room, () => this.viewKeys());

  constructor(room: Room, beside: Beside, boss?: ScreenCard) {
    super(room, beside);
    if (boss) this.enter(boss);
  }

  override get hasList(): boolean {
    return !this.isBeside && !this.focused && !this.hasNoSeats && super.hasList;
  }

  override get typing(): Sheet['typing'] {
    return this.focused ? undefined : super.typing;
  }

  get passThrough(): Sheet['passThrough'] {
    return this.focused?.passThrough;
  }

  /** The boss that was last shown, or else the boss in this folder, or else the newest. */
  get boss(): ScreenCard | undefined {
    const bosses = this.room.state.screens.filter(({ kind }) => kind === 'boss');
    return this.pane?.card ?? bosses.findLast(({ cwd }) => cwd === this.room.cwd) ?? bosses.at(-1);
  }

  get canOpenBoss(): boolean {
    return this.room.state.hasSnapshot && reachesHosts(this.room.link);
  }

  override keys(): LiveBinding[] {
    if (this.focused) return this.focused.keys();
    return this.hasNoSeats && !this.isBeside ? this.firstScreen.keys() : this.viewKeys();
  }

  goToBoss(): void {
    const { room, boss } = this;
    if (boss) this.enter(boss);
    else if (reachesHosts(room.link)) room.attempt(openBoss(room, room.link, (opened) => this.enter(opened)));
  }

  enter(boss: ScreenCard): void {
    this.pane ??= new ProgramPane(this.room, boss, {
      about: boss.cwd,
      onLeave: (how) => how === 'ended' && this.drop(),
      onQuit: () => {
        this.drop();
        this.room.sayDone(t('The boss has quit. Seats keep working.'));
      },
    });
    this.pane.focus();
  }

  override update(): void {
    const id = this.pane?.card.screen_id;
    const hasEnded = !this.room.state.screens.some(({ screen_id }) => screen_id === id);
    // The pane of an ended boss stays while it is in view, to show how the boss ended.
    if (hasEnded && !this.isBeside && !this.focused) this.drop();
    super.update();
  }

  override hide(): void {
    this.pane?.hide();
    this.firstScreen.hide();
    super.hide();
  }

  override draw(stage: Stage): Drawing {
    const { pane, focused } = this;
    const { area, body, docked } = stage;
    this.isBeside = pane !== undefined && body.width >= 2 * smallestRoom.columns;
    if (!pane || !this.isBeside) {
      if (focused) super.hide();
      else pane?.hide();
      return focused ? focused.draw(stage) : this.drawSeats(stage);
    }

    const width = Math.min(widestPane, Math.floor(body.width / 2));
    const beside = (whole: Rect): Rect => splitAt(whole, width)[1];
    const place = above({ ...body, width }, docked);
    const left = pane.draw({ ...stage, area: place, body: { ...body, width } });
    const right = this.drawSeats({ ...stage, area: beside(area), body: beside(body) });
    return {
      ...combined([left, right]),
      cursor: () => (focused ? left : right).cursor?.(),
      targets: [...(right.targets ?? []), { area: place, click: () => pane.focus(), wheel: (by) => pane.scroll(by) }],
    };
  }

  private drawSeats(stage: Stage): Drawing {
    if (!this.hasNoSeats) return super.draw(stage);
    super.hide();
    return this.isBeside ? this.firstScreen.drawBesideBoss(stage.area) : this.firstScreen.draw(stage.area);
  }

  private viewKeys(): LiveBinding[] {
    return [...super.keys(), ...bind(bossKeys, this)];
  }

  private get hasNoSeats(): boolean {
    return this.room.state.hasSnapshot && this.isEmpty;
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
      name: 'boss.go',
      keys: ['B'],
      does: "Go to the boss's pane, or start a boss in this folder",
      hint: ({ boss }) => boss && 'boss',
      when: ({ boss, canOpenBoss }) => boss !== undefined || canOpenBoss,
      run: (view) => view.goToBoss(),
    },
  ],
};
