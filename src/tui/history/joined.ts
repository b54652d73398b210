import type { Scrollable } from '../../render/viewport.ts';

/** An array of rows that are already laid out counts as one item. */
export type Part = Scrollable | string[];

/** Several contents, one after another. */
export function joined(parts: Part[]): Scrollable {
  let end = 0;
  const placed = parts.map((part) => {
    const content: Scrollable = Array.isArray(part) ? { first: 0, end: 1, rowsOf: () => part } : part;
    const start = end;
    end += content.end - content.first;
    return { content, start, end };
  });
  let last = placed[0];
  function at<Result>(item: number, read: (content: Scrollable, item: number) => Result): Result | undefined {
    // Items are mostly read in order, so try the part of the last read first.
    if (!last || item < last.start || item >= last.end) last = placed.find((each) => item < each.end);
    return last && read(last.content, item - last.start + last.content.first);
  }
  return {
    first: 0,
    end,
    rowsOf: (item) => at(item, (content, own) => content.rowsOf(own)) ?? [],
    textOf: (item) => at(item, (content, own) => content.textOf?.(own)),
    writtenOf: (item) => at(item, (content, own) => content.writtenOf?.(own)),
  };
}
