import type { Room } from '../room.ts';
import { Arrangement } from './arrangement.ts';
import { asksForAction, type Row } from './pieces.ts';
import { withSteps, type Seat } from './seat.ts';

/** Rows keep their places for this long after a key, so that the next key finds them where they were seen. */
const stillMs = 1500;
/** After this long without a key, a new prompt may take the selection. */
const idleMs = 5000;

const asks = ({ prompts }: Row): boolean => prompts.length > 0;

interface Surroundings {
  needs: () => NonNullable<Row['need']>[];
  /** The person watches one seat, so the selection stays with it. */
  isZoomed: () => boolean;
  /** The list is in view, and no form or box is open. */
  isInFront: () => boolean;
  /** Makes the view call `Worklist.update`. */
  update: () => void;
}

/** The rows of the list, the one that is selected, and those that are marked. */
export class Worklist {
  rows: Row[] = [];
  readonly arrangement: Arrangement;
  /** Marks are stored by seat id, so that a mark stays with its seat when rows merge. */
  readonly marked = new Set<string>();
  /** The seat that the person chose. Its row may since have joined others that ask for the same command. */
  selectedSeatId?: string;
  private selectedId?: string;
  /** Until the person selects a row, the selection follows prompts and running work. */
  private isChosen = false;
  /** Where the selection was before a prompt took it. */
  private returnTo?: string;
  /** The selected seat, once it has been read. It stays in its section until the selection moves on. */
  private reading?: string;
  /** The person has answered the selected prompt, and it has yet to close. */
  private hasAnswered = false;
  private keyAt = -Infinity;
  private known = new Set<string>();
  /** The prompts that have come since the last key, and have not had the selection. */
  private readonly fresh = new Set<string>();
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly room: Room,
    private readonly around: Surroundings,
  ) {
    this.arrangement = new Arrangement(room, around.needs, () => {
      this.select();
      this.rearrange();
    });
  }

  get selected(): Row | undefined {
    return this.rows.find(({ id }) => id === this.selectedId);
  }

  /** The seats of the marked rows, or else of the selected one. */
  get chosen(): Seat[] {
    if (this.marked.size === 0) return this.selected?.seats ?? [];
    return [...new Set(this.rows.flatMap(({ seats }) => seats.filter(({ id }) => this.marked.has(id))))];
  }

  get unread(): Row[] {
    return this.arrangement.pieces.filter(({ section, isUnread }) => section === 'done' && isUnread);
  }

  /** The rows that `tab` visits: those that wait for the person, or else the unread ones. */
  get needy(): Row[] {
    const waiting = this.arrangement.pieces.filter(asksForAction);
    return waiting.length > 0 ? waiting : this.unread;
  }

  isMarked({ seats }: Row): boolean {
    return seats.some(({ id }) => this.marked.has(id));
  }

  noteAnswer(): void {
    this.hasAnswered = true;
  }

  noteKey(): void {
    this.keyAt = Date.now();
    this.fresh.clear();
    this.updateIn(stillMs);
  }

  update(): void {
    const before = this.selected;
    const { prompts } = this.room.state;
    for (const id of prompts.keys()) if (!this.known.has(id)) this.fresh.add(id);
    this.known = new Set(prompts.keys());

    this.rearrange(Date.now() - this.keyAt < stillMs);
    if (before && asks(before) && !this.selected?.prompts[0]) this.leaveClosedPrompt();
    const quietFor = Date.now() - this.keyAt;
    if (!this.isChosen && (quietFor >= stillMs || !this.selected)) this.followTheWork();
    if (this.isChosen && quietFor >= idleMs) this.offerFreshPrompt();
    if (quietFor < stillMs) this.updateIn(stillMs - quietFor);
    else if (quietFor < idleMs && this.fresh.size > 0) this.updateIn(idleMs - quietFor);
  }

  /** Rebuilds the rows. With `keepsOrder`, their contents update but their positions do not. */
  rearrange(keepsOrder = false): void {
    const { arrangement } = this;
    const at = this.rows.findIndex(({ id }) => id === this.selectedId);
    arrangement.refresh(this.reading);
    // The selected seat may now be in another row: a follow-up takes over its pipeline's row, and a finished reviewer's
    // row merges into its pipeline's.
    const id = this.room.state.latestOn(this.selectedSeatId ?? '')?.seat_id ?? this.selectedSeatId;
    const isStill = keepsOrder && id === this.selectedSeatId && this.rows.length > 0;
    this.rows = isStill ? this.rows.flatMap((row) => arrangement.current(row) ?? []) : arrangement.rows(id);
    const listed = new Set(this.rows.flatMap(({ seats }) => seats.map((seat) => seat.id)));
    for (const each of this.marked) if (!listed.has(each)) this.marked.delete(each);
    // The neighbour takes the place of a row that has left the list.
    const own = this.rowOf(id);
    this.selectedId = (own ?? (this.isChosen ? (this.rows[at] ?? this.rows.at(-1)) : undefined))?.id;
    this.selectedSeatId = own ? id : this.selectedId;
  }

  step(by: number): void {
    const at = this.rows.findIndex(({ id }) => id === this.selectedId);
    this.select(this.rows[Math.max(0, Math.min(this.rows.length - 1, at + by))]?.id);
  }

  /** Selects a row as the person's own choice, so the selection stops following the work. */
  select(id = this.selectedId): void {
    this.isChosen = true;
    this.returnTo = undefined;
    this.moveTo(id);
  }

  /** Selects the needy row after the selected one, or the first. */
  selectNext(fromSelection: boolean): void {
    const { needy, selected } = this;
    const own = fromSelection ? this.rowOf(selected?.id, needy) : undefined;
    const at = own ? needy.indexOf(own) : -1;
    // From a step, or from a row that has just been read, continue with the rows below it.
    const below = this.rows.slice(selected ? this.rows.indexOf(selected) : 0);
    const goesOn = at < 0 && fromSelection && (selected?.isStep || selected?.id === this.reading);
    const next = goesOn ? below.find(({ id }) => needy.some((row) => row.id === id)) : undefined;
    this.select((next ?? needy[(at + 1) % needy.length])?.id);
    // A jump does not depend on where rows are on screen, so they can be reordered at once.
    this.rearrange();
  }

  /** Leaves the selected prompt for the next one, if there is another. */
  skipPrompt(): void {
    this.rearrange(true);
    const asking = this.arrangement.pieces.filter(asks);
    const at = asking.findIndex(({ id }) => id === this.selectedId);
    if (!this.around.isZoomed()) this.select(asking[(at + 1) % asking.length]?.id);
  }

  toggleMark(): void {
    const { selected } = this;
    const isMarked = selected && this.isMarked(selected);
    for (const { id } of selected?.seats ?? []) this.marked[isMarked ? 'delete' : 'add'](id);
    this.step(1);
  }

  toggleFold(): void {
    if (this.selected) this.arrangement.toggleFold(this.selected);
    this.select();
    this.rearrange();
  }

  /** Only a key marks a seat as read: a pane can be in view with nobody there, and a row can be passed over. */
  markRead(seats: Seat[]): void {
    const ids = seats.flatMap(withSteps).flatMap(({ unread }) => unread);
    for (const id of ids) this.room.link.markRead(id);
    if (ids.length > 0 && seats.some(({ id }) => id === this.selectedId)) this.reading = this.selectedId;
  }

  /** The row with this id, or the one that its seat has been joined to. */
  private rowOf(id: string | undefined, rows = this.rows): Row | undefined {
    return rows.find((row) => row.id === id) ?? rows.find(({ seats }) => seats.some((seat) => seat.id === id));
  }

  private moveTo(id: string | undefined): void {
    if (id === undefined || id === this.selectedId) return;
    this.reading = undefined;
    this.hasAnswered = false;
    this.selectedId = this.selectedSeatId = id;
    if (this.selected) return;
    this.arrangement.uncover(id);
    this.rearrange();
  }

  private leaveClosedPrompt(): void {
    const { hasAnswered } = this;
    this.hasAnswered = false;
    if (this.around.isZoomed()) return;
    const next = this.arrangement.pieces.find(asks);
    if (!next) {
      this.moveTo(this.rowOf(this.returnTo)?.id);
      this.returnTo = undefined;
    } else if (hasAnswered) {
      this.moveTo(next.id);
    } else {
      // Somebody else answered, and the person's own answer key may still arrive. Wait before selecting the next
      // prompt.
      this.keyAt = Date.now();
      for (const { prompt_id } of next.prompts) this.fresh.add(prompt_id);
    }
  }

  private followTheWork(): void {
    const { selected, rows } = this;
    if (selected && asks(selected)) return;
    const first = rows.find(asks) ?? (selected ? undefined : rows[0]);
    const isWatched = selected?.section === 'working';
    const atWork = isWatched ? undefined : rows.find(({ section }) => section === 'working');
    const isWaitedOn = selected && asksForAction(selected);
    this.moveTo((first ?? (isWaitedOn ? undefined : atWork))?.id);
  }

  private offerFreshPrompt(): void {
    const { selected, around } = this;
    const asking = this.rows.find(({ prompts }) => prompts.some(({ prompt_id }) => this.fresh.has(prompt_id)));
    if (!asking || (selected && asks(selected)) || around.isZoomed() || !around.isInFront()) return;
    this.fresh.clear();
    this.returnTo ??= this.selectedId;
    this.moveTo(asking.id);
  }

  private updateIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.around.update();
      this.room.changed('soon');
    }, ms).unref();
  }
}
