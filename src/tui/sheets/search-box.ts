import { label } from '../../render/rows.ts';
import { bind, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { TextBox } from '../input/text-box.ts';
import { textKeys } from '../input/text-keys.ts';
import type { Room, Sheet } from '../room.ts';

/** A line to search or filter by, which a sheet draws in one of its rows or borders. */
export class SearchBox {
  isOpen = false;
  private readonly box = new TextBox(true);
  private reportedQuery = '';

  /** `onChange` is called when the query changes. */
  constructor(
    private readonly room: Room,
    private readonly onChange: (query: string) => void,
  ) {}

  get query(): string {
    return this.box.text.trim();
  }

  /** The owning sheet returns this as its own `typing`. */
  get typing(): Sheet['typing'] {
    return this.isOpen ? { press: (key) => this.change(() => this.box.press(key)) } : undefined;
  }

  /** The owning sheet returns these as its keys while the box is open. */
  keys(): LiveBinding[] {
    const editing = bind(textKeys, { box: this.box, room: this.room });
    return [
      ...bind(searchKeys, this),
      ...editing.map((binding) => ({ ...binding, run: (key: string) => this.change(() => binding.run(key)) })),
    ];
  }

  open(): void {
    this.isOpen = true;
  }

  clear(): void {
    this.isOpen = false;
    this.set('');
  }

  set(query: string): void {
    this.change(() => this.box.replace(query));
  }

  /** Whether a text holds every word of the query, in any letter case. */
  matches(text: string): boolean {
    const lower = text.toLowerCase();
    return this.query
      .toLowerCase()
      .split(/\s+/)
      .every((word) => lower.includes(word));
  }

  /** Empty while it is closed and blank. */
  row(columns: number): string {
    const { palette } = this.room;
    if (this.isOpen) return palette.accent('/') + this.box.rows(columns - 1, 1, palette).join('');
    return this.query && palette.accent(label(`/${this.query}`, columns));
  }

  private change(act: () => void): void {
    act();
    if (this.query !== this.reportedQuery) this.onChange((this.reportedQuery = this.query));
  }
}

export const searchKeys: KeyTable<SearchBox> = {
  title: 'Search box',
  bindings: [
    {
      name: 'search.keep',
      keys: ['enter'],
      does: 'Keep the search, and leave the box',
      hint: 'keep',
      run: (search) => (search.isOpen = false),
    },
    {
      name: 'search.close',
      keys: ['esc', 'ctrl-c'],
      does: 'Clear the search',
      hint: 'clear',
      run: (search) => search.clear(),
    },
  ],
};
