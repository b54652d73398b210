export const unitMs = { d: 86_400_000, h: 3_600_000, m: 60_000, s: 1000, ms: 1 };

/** A duration in its largest unit only, such as `40s` or `2m`, so that an age on screen seldom needs a redraw. */
export function shortDuration(ms: number): string {
  const unit = (['d', 'h', 'm'] as const).find((each) => ms >= unitMs[each]) ?? 's';
  return `${Math.floor(Math.max(0, ms) / unitMs[unit])}${unit}`;
}
