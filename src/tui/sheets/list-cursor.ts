import type { Scroller } from '../input/key-table.ts';

/** The selection in a list of one-row items. It follows its item, by id, when the list changes. */
export class ListCursor<Item> implements Scroller {
  items: Item[] = [];
  private at = 0;
  private top = 0;
  private height = 1;

  constructor(private readonly idOf: (item: Item) => string) {}

  get selected(): Item | undefined {
    return this.items[this.at];
  }

  setItems(items: Item[]): void {
    const { selected } = this;
    this.items = items;
    this.goTo(this.at);
    if (selected) this.select(this.idOf(selected));
  }

  select(id: string): void {
    const index = this.items.findIndex((item) => this.idOf(item) === id);
    if (index >= 0) this.goTo(index);
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    this.goTo(this.at + (unit === 'pages' ? by * this.height : by));
  }

  /** For a click on a row of the last window. */
  selectRow(row: number): void {
    if (this.top + row < this.items.length) this.goTo(this.top + row);
  }

  /** The items that fit, among them the selected one, and how many are out of sight. */
  window(height: number): { items: Item[]; above: number; below: number } {
    this.height = height;
    this.top = Math.max(0, this.at - height + 1, Math.min(this.top, this.at, this.items.length - height));
    const items = this.items.slice(this.top, this.top + height);
    return { items, above: this.top, below: this.items.length - this.top - items.length };
  }

  private goTo(index: number): void {
    this.at = Math.max(0, Math.min(this.items.length - 1, index));
  }
}
