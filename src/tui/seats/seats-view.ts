import type { OpenPrompt } from '../../protocol/prompt.ts';
import { wrapParagraph } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import { openMessage } from '../actions/message.ts';
import { nextAgeChange } from '../ages.ts';
import { combined } from '../components/combined.tsx';
import { listPanel, panel } from '../components/panel.tsx';
import { bind, keyFor, type LiveBinding } from '../input/key-table.ts';
import { above, inside, splitOffWorklist, type Rect } from '../layout.ts';
import { firstEqual } from '../prompts/equal-prompts.ts';
import type { Counts, Drawing, Room, Sheet, Stage, View, ViewName } from '../room.ts';
import type { Away } from '../away/away.ts';
import { foldId } from './arrangement.ts';
import { listKeys, seatsKeys, workKeys, zoomKeys } from './keys.ts';
import { ageOfRow, listRows } from './list-rows.ts';
import { ListWindow } from './list-window.ts';
import type { Row } from './pieces.ts';
import { SeatFloor } from './seat-floor.ts';
import { actionHints, bindSeat } from './seat-keys.ts';
import { canContinue, isArchived, isRunning, promptsOf, type Seat } from './seat.ts';
import { Worklist } from './worklist.ts';

/** What the list shows besides seats. */
export interface Beside {
  needs: () => NonNullable<Row['need']>[];
  away: Away;
}

/** The list of all work, sorted by who must act, and the panes beside it. */
export class SeatsView implements View {
  readonly title = 'Seats';
  readonly floor: SeatFloor;
  readonly list: Worklist;
  private readonly window = new ListWindow();
  /** A task to select, whose card has not yet come. */
  private awaited?: string;

  constructor(
    readonly room: Room,
    private readonly beside: Beside,
  ) {
    this.floor = new SeatFloor(room, {
      pane: (seat) => (seat.id === this.seat?.id ? this.open() : this.list.select(seat.id)),
      input: () => this.seat && openMessage(room, this.seat.task),
    });
    this.list = new Worklist(room, {
      needs: beside.needs,
      update: () => this.update(),
      isZoomed: () => this.floor.zoomed,
      isInFront: () => room.isInFront(this) || (this as Sheet).passThrough !== undefined,
    });
  }

  get typing(): Sheet['typing'] {
    return this.list.arrangement.filter.typing;
  }

  get hasList(): boolean {
    return !this.floor.zoomed;
  }

  readonly splitOffList = splitOffWorklist;

  get isEmpty(): boolean {
    const { seats, pieces } = this.list.arrangement;
    return seats.length + pieces.length === 0;
  }

  get counts(): Counts {
    return this.list.arrangement.counts;
  }

  get hasNext(): boolean {
    return this.list.needy.length > 0;
  }

  /** The seat in the pane. Zoomed, that may be one of several that share a row. */
  get seat(): Seat | undefined {
    const { selected, selectedSeatId } = this.list;
    return (this.floor.zoomed && selected?.seats.find(({ id }) => id === selectedSeatId)) || selected?.seat;
  }

  get prompts(): OpenPrompt[] {
    const { seat, floor, room, list } = this;
    return floor.zoomed && seat ? firstEqual(promptsOf(seat), room.state.tasks) : (list.selected?.prompts ?? []);
  }

  /** The seats that a crash or a stop cut short. */
  get interrupted(): Seat[] {
    const { seats } = this.list.arrangement;
    return seats.filter((seat) => seat.task.status === 'interrupted' && canContinue(seat) && !isArchived(seat));
  }

  get offer(): View['offer'] {
    const count = this.floor.zoomed ? 0 : this.interrupted.length;
    const text = t('{count} task was interrupted.|{count} tasks were interrupted.', { count });
    return count > 0 ? { text: `~ ${text}`, action: 'seats.continue-all' } : undefined;
  }

  keys(): LiveBinding[] {
    const { room, floor, list, seat } = this;
    const { filter } = list.arrangement;
    if (filter.isOpen) return filter.keys();
    const chosen = floor.zoomed && seat ? [seat] : list.chosen;
    const acted = seat ?? chosen[0];
    const done = (seats: Seat[], isRead: boolean): void => {
      list.select();
      if (isRead) list.markRead(seats);
    };
    const own = acted ? bindSeat({ room, floor, seat: acted, chosen, done, unmark: () => list.marked.clear() }) : [];
    const moving = floor.zoomed ? bind(zoomKeys, this) : [...bind(seatsKeys, this), ...bind(listKeys, list)];
    return [...moving, ...own, ...bind(workKeys, room)];
  }

  noteKey(): void {
    this.list.noteKey();
  }

  update(): void {
    const { list, floor, seat } = this;
    list.update();
    floor.seats = list.arrangement.seats;
    if (floor.zoomed && this.seat?.id !== (seat && this.room.state.latestOn(seat.id)?.seat_id)) floor.setZoom(false);
    if (this.awaited !== undefined) this.reveal(this.awaited);
  }

  /** `from` is the view that the person is in. */
  visitNext(from: ViewName): void {
    const { list, floor } = this;
    const isHere = from === (list.selected?.need?.view ?? 'seats');
    // When zoomed on a seat with no prompt while others wait, start from the top so that a prompt comes first.
    list.selectNext(isHere && !(floor.zoomed && this.room.state.prompts.size > 0 && this.prompts.length === 0));
    const need = list.selected?.need;
    if (!this.seat) floor.setZoom(false);
    this.room.show(need?.view ?? 'seats', need?.id);
  }

  leavePrompt(how: 'answered' | 'skipped'): void {
    if (how === 'skipped') this.list.skipPrompt();
    else this.list.noteAnswer();
  }

  /** By the id of a seat, or of one of its tasks. */
  reveal(id: string): void {
    const seatId = this.room.state.tasks.get(id)?.seat_id ?? id;
    const row = this.room.state.latestOn(seatId);
    this.awaited = row ? undefined : id;
    if (row) this.list.select(row.seat_id);
  }

  /** Opens the selected row: a seat's pane on the whole screen, a fold, or another view. */
  open(): void {
    const { list, floor, room } = this;
    const { selected } = list;
    list.select();
    if (selected?.need) return room.show(selected.need.view, selected.need.id);
    if (!selected?.seat) return list.toggleFold();
    list.markRead(selected.seats);
    floor.setZoom(true);
  }

  /** Selects the next or previous row that has a seat. */
  stepSeat(by: number): void {
    const rows = this.list.rows.filter(({ seat }) => seat);
    const next = rows[rows.findIndex((row) => row === this.list.selected) + by];
    if (!next) return;
    this.list.select(next.id);
    this.list.markRead(next.seats);
  }

  hide(): void {
    this.floor.hide();
  }

  draw({ body, docked, now }: Stage): Drawing {
    if (this.isEmpty) {
      this.floor.hide();
      return combined([]);
    }
    if (this.floor.zoomed) return this.drawPanes(above(body, docked), now);
    const { list, rest } = splitOffWorklist(body);
    const listing = this.drawList(list, above(list, docked), now);
    return combined([listing, this.drawPanes(above(rest, docked), now)]);
  }

  private drawList(whole: Rect, area: Rect, now: number): Drawing {
    const { list, room } = this;
    const { palette } = room;
    const { arrangement, marked } = list;
    const { filter } = arrangement;
    const { height } = inside(whole);
    if (arrangement.height !== height) {
      arrangement.height = height;
      list.rearrange();
    }
    const { lines, isCut } = this.window.lines(list.rows, list.selected, height, inside(area).height);
    const rows = listRows(lines, list, area.width - 2, now, palette);
    const nothing = t(filter.query ? 'No seat matches.' : 'All are archived.');
    const archived = arrangement.showsArchived ? 0 : arrangement.archived;
    const { away } = this.beside;
    const notes = [
      marked.size > 0 && t('{count} marked', { count: marked.size }),
      away.note,
      archived > 0 && `${keyFor('seats.archived')} ${t('{count} archived', { count: archived })}`,
    ];
    const ages = lines.flatMap((line) => (line && 'row' in line && line.row.id !== foldId ? ageOfRow(line.row) : []));
    return listPanel({
      area,
      palette,
      title: away.titleAt(now) ?? t('Seats'),
      titleTone: away.since === undefined ? 'quiet' : 'accent',
      foot: filter.isOpen || filter.query ? (free) => filter.row(free) : notes.filter(Boolean).join(' · '),
      corner: isCut ? palette.quiet(t('↓ more below')) : '',
      listRows: rows.length > 0 ? rows : [` ${palette.quiet(nothing)}`],
      staleAt: nextAgeChange(away.since === undefined ? ages : [...ages, { at: away.since }], now),
      selectRow(index) {
        const line = lines[index];
        if (!line || !('row' in line)) return;
        if (line.row === list.selected && line.row.id === foldId) list.toggleFold();
        list.select(line.row.id);
      },
      step: (by) => list.step(by),
    });
  }

  private drawPanes(area: Rect, now: number): Drawing {
    const { floor, seat, list, room } = this;
    if (floor.isTiled(seat) && (seat ?? floor.seats.some(isRunning))) return floor.drawTiles(area, seat, now);
    if (seat) return floor.drawBig(area, seat, actionHints(this.keys()), now);
    floor.hide();
    const { palette } = room;
    const { title, need, id } = list.selected ?? {};
    const state = need && palette[need.look.tone](need.look.glyph);
    const advice =
      need || id === foldId
        ? t(need ? 'Press {key} to go there.' : 'Press {key} to list them.', { key: keyFor('seats.open') })
        : '';
    const rows = [need?.look.word ?? '', advice]
      .filter(Boolean)
      .flatMap((text) => wrapParagraph(text, inside(area).width));
    return panel({ area, palette, title, state, rows });
  }
}
