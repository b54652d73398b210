import type { Row } from './pieces.ts';
import { groupBy } from './seat.ts';
import type { Section } from './standing.ts';

/** A row, the heading of a section, or a blank line. */
export type ListLine = { row: Row } | { section: Section; above: number; below: number } | undefined;

/** The rows that a section keeps, however many others there are. */
const fewest: Record<Section, number> = { needs: 2, ready: 2, working: 2, waiting: 1, done: 1 };

/** Every section is in view. They share the height, the most urgent first, and each scrolls by itself. */
export class ListWindow {
  private readonly tops = new Map<Section, number>();

  /** The dialog may cover all but `uncovered` of the `height` lines. That changes no section's share. */
  lines(
    rows: Row[],
    selected: Row | undefined,
    height: number,
    uncovered: number,
  ): { lines: ListLine[]; isCut: boolean } {
    const groups = [...groupBy(rows, ({ section }) => section)];
    let spare = height - groups.length;
    const shares = groups.map(() => 0);
    for (const wanted of [() => 1, (section: Section) => fewest[section], () => Infinity]) {
      for (const [index, [section, { length }]] of groups.entries()) {
        const more = Math.max(
          shares[index] ? 0 : 1,
          Math.min(spare, Math.min(length, wanted(section)) - shares[index]!),
        );
        shares[index]! += more;
        spare -= more;
      }
    }

    const lines = groups.flatMap(([section, group], index): ListLine[] => {
      const share = shares[index]!;
      const at = selected ? group.indexOf(selected) : -1;
      const last = Math.min(this.tops.get(section) ?? 0, group.length - share);
      const top = at < 0 ? last : Math.max(at - share + 1, Math.min(last, at));
      this.tops.set(section, top);
      const heading = { section, above: top, below: group.length - top - share };
      const gap = index > 0 && spare >= groups.length - 1 ? [undefined] : [];
      return [...gap, heading, ...group.slice(top, top + share).map((row) => ({ row }))];
    });
    const from = Math.max(0, lines.findIndex((line) => line && 'row' in line && line.row === selected) - uncovered + 1);
    return { lines: lines.slice(from, from + uncovered), isCut: from + uncovered < lines.length };
  }
}
