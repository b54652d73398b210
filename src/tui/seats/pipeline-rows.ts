// The rows above a pipeline's thread: its steps so far, or a table of its candidates.
import type { TaskCard } from '../../protocol/room.ts';
import type { Palette } from '../../render/palette.ts';
import { label, spread } from '../../render/rows.ts';
import { statusLooks, taskLook } from '../../render/wording.ts';
import { dollars } from '../../text/dollars.ts';
import { shortDuration } from '../../text/duration.ts';
import { linesChanged, partNameOf } from '../../text/pipeline-text.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { favouriteOf, type Seat } from './seat.ts';

/** Such as `✗ work › ✓ work › ● review`. Where not all fit, the latest are shown. */
export function stepsRow(parts: TaskCard[], { task }: Seat, columns: number, palette: Palette): string[] {
  if (parts.length < 2 || task.pipeline?.candidates) return [];
  const steps = parts.map((part, index) => {
    // A review task succeeds even if it fails the work. Infer that verdict from more work after it, or the pipeline's
    // outcome.
    const next = parts.slice(index + 1).find((later) => later.part_of?.step !== 'review');
    const wasFailed = next ? next.part_of?.step === 'work' : task.outcome === 'review_failed';
    const isRejection = part.part_of?.step === 'review' && part.status === 'succeeded' && wasFailed;
    const { glyph, tone } = isRejection ? statusLooks.review_failed : taskLook(part);
    return `${palette[tone](glyph)} ${palette.quiet(partNameOf(part) ?? '')}`;
  });
  const joined = (from: number): string =>
    [...(from > 0 ? ['…'] : []), ...steps.slice(from)].join(palette.quiet(' › '));
  const from = steps.findIndex((_, index) => widthOf(joined(index)) <= columns);
  return from < 0 ? [] : [joined(from)];
}

export function candidateTable({ task }: Seat, selected: Seat, columns: number, palette: Palette): string[] {
  const candidates = task.pipeline?.candidates ?? [];
  if (candidates.length === 0) return [];
  const looks = candidates.map(({ outcome }) => statusLooks[outcome ?? 'running']);
  const cells = candidates.map((candidate, index) => [
    `${looks[index]!.glyph} ${candidate.provider}`,
    linesChanged(candidate) ?? '–',
    candidate.cost_usd === undefined ? '–' : dollars(candidate.cost_usd),
    shortDuration(candidate.elapsed_ms),
    looks[index]!.word,
  ]);
  const [heading = '', ...rows] = tableRows(
    [['', t('lines'), t('cost'), t('time'), t('outcome')], ...cells],
    columns - 1,
  );
  const pointedAt = (favouriteOf(selected) ?? selected).candidate;
  const drawn = rows.map((row, index) =>
    candidates[index] === pointedAt ? palette.accent(`▸${row}`) : ` ${palette[looks[index]!.tone](row)}`,
  );
  return [palette.quiet(` ${heading}`), ...drawn, ''];
}

const widestName = 24;

/** The first column is left-aligned and the others right-aligned. Columns that do not fit are dropped from the end. */
export function tableRows(rows: string[][], columns: number): string[] {
  const safe = rows.map((cells) => cells.map((cell) => label(cell, widestName)));
  const widths = safe[0]!.map((_, column) => Math.max(...safe.map((cells) => widthOf(cells[column] ?? ''))));
  widths[0] = Math.min(widths[0]!, Math.floor(columns / 2));
  let used = -2;
  const kept = widths.filter((width) => (used += width + 2) <= columns);
  return safe.map((cells) =>
    kept
      .map((width, column) => (column === 0 ? fitToWidth(cells[0]!, width) : spread('', cells[column] ?? '', width)))
      .join('  '),
  );
}
