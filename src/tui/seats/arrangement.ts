import { stateOf } from '../../protocol/status.ts';
import { t } from '../../text/words.ts';
import type { Counts, Room } from '../room.ts';
import { SearchBox } from '../sheets/search-box.ts';
import { byWhoMustAct, commandOf, mergeEqual, piecesOf, withNeeds, type Row } from './pieces.ts';
import { branchOf, contendersOf, isArchived, seatsOf, withSteps, type Seat } from './seat.ts';
import { lookOf, sections } from './standing.ts';

/** The id of the row that holds what is done and read. */
export const foldId = 'done';

/** Which rows the list has: what is filtered, archived and folded. */
export class Arrangement {
  /** Every seat and step, whether it is listed or not. */
  seats: Seat[] = [];
  /** Every piece that is not archived, in the list's order, whatever the filter hides. */
  pieces: Row[] = [];
  showsArchived = false;
  /** How many rows the list has room for. While all fit, nothing is folded. */
  height = 0;
  readonly filter: SearchBox;
  private byId = new Map<string, Row>();
  private readonly unfolded = new Map<string, boolean>();
  private readonly split = new Set<string>();
  private isRoomy = true;

  constructor(
    private readonly room: Room,
    private readonly needs: () => NonNullable<Row['need']>[],
    onFiltered: () => void,
  ) {
    this.filter = new SearchBox(room, onFiltered);
  }

  get archived(): number {
    return this.seats.filter(({ task }) => task.archived).length;
  }

  get counts(): Counts {
    const count = (wanted: Row['section']): number => this.pieces.filter(({ section }) => section === wanted).length;
    return { needs: count('needs'), ready: count('ready'), working: count('working'), waiting: count('waiting') };
  }

  /** Rebuilds the seats and pieces from the room's state. */
  refresh(reading?: string): void {
    const { state } = this.room;
    const seats = seatsOf(state);
    const listed = (each: Seat[]): Seat[] =>
      each.filter((seat) => this.showsArchived || !isArchived(seat) || seat.steps.some(({ prompts }) => prompts[0]));
    const single = piecesOf(listed(seats), state, reading);
    this.seats = seats.flatMap(withSteps);
    this.pieces = withNeeds(mergeEqual(single, state, this.split), this.needs(), state).sort(byWhoMustAct);
    this.byId = new Map([...single, ...this.pieces].flatMap(withInner).map((row) => [row.id, row]));
  }

  /** The rows to list. The selected one is among them even if it is folded away. */
  rows(selectedId?: string): Row[] {
    const isFiltered = this.filter.query !== '';
    const pieces = this.pieces.filter((piece) => withInner(piece).some((row) => this.matches(row)));
    const headings = sections.filter((section) => pieces.some((piece) => piece.section === section)).length;
    this.isRoomy = isFiltered || headings + pieces.flatMap(withInner).length <= this.height;

    const shown = (piece: Row): Row[] => {
      const steps = piece.steps.flatMap(withInner).filter(({ id }) => id === selectedId || this.isUnfolded(piece));
      return [piece, ...steps.map((step) => ({ ...step, section: piece.section }))];
    };
    const isRead = ({ section, isUnread }: Row): boolean => section === 'done' && !isUnread;
    const read = pieces.filter(isRead);
    const rest = pieces.filter((piece) => !isRead(piece)).flatMap(shown);
    if (read.length < 2 || (this.isRoomy && !this.unfolded.has(foldId))) return [...rest, ...read.flatMap(shown)];

    const isOpen = this.unfolded.get(foldId) === true;
    const title = t('{count} done and read', { count: read.length });
    const fold: Row = { id: foldId, section: 'done', title, seats: [], prompts: [], steps: read, since: 0 };
    const inView = read.filter((piece) => isOpen || withInner(piece).some(({ id }) => id === selectedId));
    return [...rest, ...(isOpen ? [fold, ...inView.flatMap(shown)] : [...inView.flatMap(shown), fold])];
  }

  /** The row with fresh contents, but with its old position in the list. */
  current(row: Row): Row | undefined {
    const fresh = row.id === foldId ? row : this.byId.get(row.id);
    return fresh && { ...fresh, section: row.section, isStep: row.isStep };
  }

  /** By default, candidates are unfolded while the person still has to pick one to keep. */
  isUnfolded({ id, seat, need }: Row): boolean {
    if (id === foldId) return this.unfolded.get(id) === true;
    return this.unfolded.get(id) ?? ((this.isRoomy && !need) || (seat !== undefined && contendersOf(seat).length > 1));
  }

  canFold(row: Row): boolean {
    return row.steps.length > 0 || row.prompts.length > 1 || this.split.has(commandOf(row, this.room.state) ?? '');
  }

  /** Shows or hides a row's steps. A row of equal commands is split into one row each, or joined again. */
  toggleFold(row: Row): void {
    const command = commandOf(row, this.room.state);
    if (command !== undefined && this.split.delete(command)) return;
    if (command !== undefined && row.seats.length > 1) this.split.add(command);
    else this.unfolded.set(row.id, !this.isUnfolded(row));
  }

  /** Makes this row listable, by showing archived seats or clearing the filter as needed. */
  uncover(id: string): void {
    const seat = this.seats.find((each) => each.id === id);
    if (seat && isArchived(seat)) this.showsArchived = true;
    const row = this.byId.get(id);
    if (!row || !this.matches(row)) this.filter.clear();
  }

  private matches({ title, seats }: Row): boolean {
    if (this.filter.query === '') return true;
    const words = seats.flatMap((seat) => {
      const { provider, role, model, cwd, workspace, checkout } = seat.task;
      const places = [cwd, workspace.title, checkout?.repository, branchOf(seat.task)];
      return [seat.task.title, provider, role, model, ...places, stateOf(seat.task), lookOf(seat).word];
    });
    return this.filter.matches([title, ...words].join(' '));
  }
}

const withInner = (row: Row): Row[] => [row, ...row.steps.flatMap(withInner)];
