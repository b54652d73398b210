import { stateOf } from '../../protocol/status.ts';
import type { Room } from '../room.ts';
import { SearchBox } from '../sheets/search-box.ts';
import { headingOf, type Grouping } from './groups.ts';
import { branchOf, isArchived, lookOf, seatsOf, type Seat } from './seat.ts';

/** Which seats this room lists, and under what. */
export class Listing {
  /** Listed or not. */
  all: Seat[] = [];
  grouping: Grouping = 'workspace';
  showsArchived = false;
  readonly filter: SearchBox;

  constructor(
    private readonly room: Room,
    private readonly onChange: (listed: Seat[]) => void,
  ) {
    this.filter = new SearchBox(room, () => this.update());
  }

  get archived(): number {
    return this.all.filter(({ task }) => task.archived).length;
  }

  update(): void {
    this.all = seatsOf(this.room.state, this.grouping);
    this.onChange(this.all.filter((seat) => (this.showsArchived || !isArchived(seat)) && this.matches(seat)));
  }

  regroup(): void {
    this.grouping = this.grouping === 'workspace' ? 'repository' : 'workspace';
    this.update();
  }

  toggleArchived(): void {
    this.showsArchived = !this.showsArchived;
    this.update();
  }

  /** Lifts whatever keeps this seat out of the list. */
  uncover(seat: Seat): void {
    if (!this.matches(seat)) this.filter.clear();
    if (isArchived(seat) && !this.showsArchived) this.toggleArchived();
  }

  private matches(seat: Seat): boolean {
    if (this.filter.query === '') return true;
    const { title, provider, role, model, cwd, meeting } = seat.task;
    const words = [
      title,
      provider,
      role,
      model,
      cwd,
      stateOf(seat.task),
      meeting?.member,
      branchOf(seat.task),
      lookOf(seat).word,
    ];
    return this.filter.matches([...words, headingOf(seat.group).name].join(' '));
  }
}
