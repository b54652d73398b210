import { label } from '../../render/rows.ts';
import { workerOf } from '../../render/wording.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { hintRow } from '../components/footer.tsx';
import { Rows } from '../components/rows.tsx';
import type { Hint } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room, Target } from '../room.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import { candidateTable, stepsRow } from './pipeline-rows.ts';
import { takesMessages, type Seat } from './seat.ts';
import { TabContents, tabsOf, type TabName } from './tabs.ts';

/** The thread keeps at least this many rows. The rows around it are dropped as needed. */
const fewestRows = 4;

/**
 * Draws what surrounds a seat's thread: tabs, its pipeline's steps, a message line, and hints for suggested actions.
 */
export class BigPane {
  tab: TabName = 'thread';
  readonly area = new ScrollArea();
  moreBelow = false;
  private seatId?: string;
  private readonly contents: TabContents;

  constructor(private readonly room: Room) {
    this.contents = new TabContents(room);
  }

  step(seat: Seat, by: number): void {
    const names = tabsOf(seat).map(({ name }) => name);
    const at = seat.id === this.seatId ? names.indexOf(this.tab) : 0;
    this.show(seat, names.at((at + by) % names.length)!);
  }

  hide(): void {
    this.contents.clear();
  }

  /**
   * `whole` is the seat of this seat's pipeline, or else the seat itself. The returned `rest` is the area for the
   * thread.
   */
  draw(area: Rect, seat: Seat, whole: Seat, actions: Hint[], write: () => void): { drawing: Drawing; rest: Rect } {
    const { palette, state } = this.room;
    const inner = inside(area);
    if (seat.id !== this.seatId || !tabsOf(seat).some(({ name }) => name === this.tab)) this.show(seat, 'thread');

    let spare = inner.height - fewestRows;
    const ifFits = (rows: string[]): string[] => (rows.length <= spare ? ((spare -= rows.length), rows) : []);
    const tabs = this.tabRow(seat, inner);
    const tabRows = ifFits([tabs.row]);
    const table = ifFits(candidateTable(whole, seat, inner.width, palette));
    const input = takesMessages(seat) ? t('Message {provider}…', { provider: workerOf(seat.shown) }) : '';
    const lines = [
      input && `${palette.accent('›')} ${palette.quiet(label(input, inner.width - 2))}`,
      hintRow(actions, inner.width, palette),
    ].filter(Boolean);
    const foot = lines.length > 0 ? ifFits(['', ...lines]) : [];
    const head = [
      ...tabRows,
      ...ifFits(stepsRow(state.lineup.partsOf(seat.task), seat, inner.width, palette)),
      ...table,
    ];

    const rest = { ...inner, top: inner.top + head.length, height: inner.height - head.length - foot.length };
    const footArea = { ...inner, top: rest.top + rest.height, height: foot.length };
    const shown =
      this.tab === 'thread' ? undefined : this.area.visible(this.contents.of(this.tab, seat, rest.width), rest.height);
    this.moreBelow = shown?.moreBelow ?? false;

    const element = (
      <>
        <Rows area={inner} rows={[...head, ...(shown?.rows ?? [])]} />
        <Rows area={footArea} rows={foot} />
        {foot.length > 0 && (
          <Rows
            area={{ ...area, top: footArea.top, height: 1 }}
            rows={[palette.accent(`├${'─'.repeat(area.width - 2)}┤`)]}
          />
        )}
      </>
    );
    const writing =
      input && foot.length > 0 ? [{ area: { ...footArea, top: footArea.top + 1, height: 1 }, click: write }] : [];
    return { drawing: { element, targets: [...(tabRows.length > 0 ? tabs.targets : []), ...writing] }, rest };
  }

  private show(seat: Seat, tab: TabName): void {
    [this.seatId, this.tab] = [seat.id, tab];
    this.area.rewind();
    this.contents.clear();
  }

  private tabRow(seat: Seat, inner: Rect): { row: string; targets: Target[] } {
    const { palette } = this.room;
    const tabs = tabsOf(seat).map(({ name, title, badge }) => ({
      name,
      plain: palette[name === this.tab ? 'heading' : 'quiet'](name === this.tab ? `[${t(title)}]` : t(title)),
      badge: badge ? ` ${palette[badge.tone](badge.word)}` : '',
    }));
    const fitsWith = (gap: string): boolean =>
      widthOf(tabs.map(({ plain, badge }) => plain + badge).join(gap)) <= inner.width;
    const [fits, gap] = [fitsWith(' '), fitsWith('   ') ? '   ' : ' '];
    let left = inner.left;
    const targets: Target[] = [];
    const words = tabs.flatMap(({ name, plain, badge }) => {
      const text = fits ? plain + badge : plain;
      if (left + widthOf(text) > inner.left + inner.width) return [];
      targets.push({
        area: { left, top: inner.top, width: widthOf(text), height: 1 },
        click: () => this.show(seat, name),
      });
      left += widthOf(text + gap);
      return text;
    });
    return { row: words.join(gap), targets };
  }
}
