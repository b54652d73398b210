import type { Hit, SearchReply } from '../../protocol/history.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { Room } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';

const pageSize = 50;
const readAhead = 10;

export const idOf = (hit: Hit): string => ('group_id' in hit ? hit.group_id : hit.invocation_id);

/** The pages of history, or of a search, that have been fetched so far. Only one request runs at a time. */
export class Hits {
  readonly cursor = new ListCursor<Hit>(idOf);
  query = '';
  /** The query that the list answers, which lags while the person types. */
  answered?: string;
  next?: number;
  trouble?: string;
  /** A hit to select, which may be on a page that is not yet read. */
  wanted?: string;
  private isStale = false;
  private isReading = false;

  constructor(private readonly room: Room) {}

  find(query: string): void {
    this.query = query;
    this.trouble = this.wanted = undefined;
  }

  /** History has changed. It is read again when it is next in view. */
  invalidate(): void {
    this.isStale = true;
    this.trouble = undefined;
  }

  /** Selects the wanted hit once it has been read. */
  seek(): void {
    const { cursor, wanted } = this;
    if (!wanted || this.isReading || this.isStale || this.answered !== this.query) return;
    cursor.select(wanted);
    if (this.next === undefined || (cursor.selected && idOf(cursor.selected) === wanted)) this.wanted = undefined;
  }

  /** Fetches a page if the list is stale or near its end. `below` is the number of hits below the visible rows. */
  fill(below: number): void {
    if (this.isReading || this.trouble || this.room.state.link.state !== 'connected') return;
    if (this.isStale || this.answered !== this.query) void this.read();
    else if (this.next !== undefined && (below < readAhead || this.wanted)) void this.read(this.next);
  }

  private async read(before?: number): Promise<void> {
    const { query, cursor } = this;
    this.isReading = true;
    this.isStale = false;
    try {
      const page = await this.room.link.request('search', { query, before, limit: pageSize });
      if (query !== this.answered) cursor.setItems([]);
      if (before === undefined) this.putFirst(page);
      else this.put([...cursor.items, ...page.hits], page.next);
      this.answered = query;
    } catch (error) {
      if (query === this.query) this.trouble = troubleOf(error);
    }
    this.isReading = false;
    this.room.changed();
  }

  /** Replaces the first page. If it overlaps the loaded hits, the older pages stay, so the person keeps their place. */
  private putFirst({ hits, next }: SearchReply): void {
    const { items } = this.cursor;
    const last = hits.at(-1);
    const joint = last && next !== undefined ? items.findIndex((hit) => idOf(hit) === idOf(last)) : -1;
    if (joint < 0) this.put(hits, next);
    else this.put([...hits, ...items.slice(joint + 1)], this.next);
  }

  private put(hits: Hit[], next?: number): void {
    this.cursor.setItems(hits);
    this.next = next;
  }
}
