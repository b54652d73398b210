import { setTimeout as delay } from 'node:timers/promises';

export interface Figure {
  name: string;
  ours: number;
  baseline: number;
  unit: string;
  /** The most that `ours / baseline` may be. */
  target: number;
}

const rounds = Number(process.env.BENCH_ROUNDS ?? 15);
// What one side leaves to do in the background must not be billed to the other.
const settleMs = 400;

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

/** Times both sides in turn, changing which goes first, after one round that is not counted. */
export async function interleaved(
  name: string,
  target: number,
  sides: Record<'ours' | 'baseline', () => Promise<unknown>>,
  /** It runs before each side, and is not timed. */
  prepare?: (side: string) => Promise<unknown>,
) {
  const times = { ours: [], baseline: [] };
  for (let round = 0; round <= rounds; round++) {
    for (const side of round % 2 ? ['ours', 'baseline'] : ['baseline', 'ours']) {
      await prepare?.(side);
      await delay(settleMs);
      const start = performance.now();
      await sides[side]();
      if (round > 0) times[side].push(performance.now() - start);
    }
  }
  return { name, target, unit: 'ms', ours: median(times.ours), baseline: median(times.baseline) } satisfies Figure;
}
