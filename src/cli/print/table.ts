import { safeLine } from '../../text/safe-text.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';

export function table(rows: string[][]): string {
  const safe = rows.map((row) => row.map(safeLine));
  const widths = (safe[0] ?? []).map((_, column) => Math.max(...safe.map((row) => widthOf(row[column] ?? ''))));
  return safe
    .map(
      (row) =>
        `${row
          .map((cell, column) => fitToWidth(cell, widths[column] ?? 0))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}
