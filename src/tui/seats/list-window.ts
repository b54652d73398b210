import type { Row } from './pieces.ts';
import { groupBy } from './seat.ts';
import type { Section } from './standing.ts';

/** A row, the heading of a section, or a blank line. */
export type ListLine = { row: Row } | { section: Section; above: number; below: number } | undefined;

/** The rows that each section gets before any section gets more. */
const fewest: Record<Section, number> = { needs: 2, ready: 2, working: 2, waiting: 1, done: 1 };
/** A section gets up to this many more rows for unfolded steps. */
const mostSteps = 4;

/** Keeps every section in view. The sections share the height, the most urgent first, and each scrolls separately. */
export class ListWindow {
  private readonly tops = new Map<Section, number>();

  /**
   * The dialog may cover all but `uncovered` of the `height` lines. Shares are computed from `height`, so they stay the
   * same.
   */
  lines(
    rows: Row[],
    selected: Row | undefined,
    height: number,
    uncovered: number,
  ): { lines: ListLine[]; isCut: boolean } {
    const groups = [...groupBy(rows, ({ section }) => section)];
    let spare = height - groups.length;
    const shares = groups.map(() => 0);
    const withSteps = (section: Section, group: Row[]): number =>
      fewest[section] + Math.min(mostSteps, group.filter(({ isStep }) => isStep).length);
    for (const wanted of [() => 1, withSteps, () => Infinity]) {
      for (const [index, [section, group]] of groups.entries()) {
        const more = Math.max(
          shares[index] ? 0 : 1,
          Math.min(spare, Math.min(group.length, wanted(section, group)) - shares[index]!),
        );
        shares[index]! += more;
        spare -= more;
      }
    }

    const windows = groups.map(([section, group], index) => {
      const share = shares[index]!;
      const at = selected ? group.indexOf(selected) : -1;
      const last = Math.min(this.tops.get(section) ?? 0, group.length - share);
      // The steps of the selected row come into view with it.
      const next = group.findIndex((row, place) => place > at && !row.isStep);
      const end = selected?.isStep ? at + 1 : next < 0 ? group.length : next;
      const top = at < 0 ? last : Math.min(at, Math.max(end - share, last));
      this.tops.set(section, top);
      return { section, group, top, inView: group.slice(top, top + share) };
    });
    const gap = spare >= groups.length - 1 ? [undefined] : [];
    const all = windows.flatMap((window, index) => [...(index > 0 ? gap : []), window, ...window.inView]);
    const from = Math.max(0, (selected ? all.indexOf(selected) : 0) - uncovered + 1);
    const shown = all.slice(from, from + uncovered);

    const hidden = (some: Row[]): number => some.filter((row) => !row.isStep && !shown.includes(row)).length;
    const lines = shown.map((line): ListLine => {
      if (!line || !('group' in line)) return line && { row: line };
      const { section, group, top } = line;
      return { section, above: hidden(group.slice(0, top)), below: hidden(group.slice(top)) };
    });
    return { lines, isCut: from + uncovered < all.length };
  }
}
