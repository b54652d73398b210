import { execFileSync } from 'node:child_process';
import { setTimeout as delay } from 'node:timers/promises';

export interface Figure {
  name: string;
  ours: number;
  baseline: number;
  unit: string;
  /** The most that `ours / baseline` may be. */
  target: number;
}

const mostRounds = Number(process.env.BENCH_ROUNDS ?? 15);
/** A slow figure stops after this long, once it has `fewestRounds`. */
const enoughMs = 30_000;
const fewestRounds = 5;
// What one side leaves to do in the background must not be billed to the other.
const settleMs = 400;

export function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];
}

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** A process's resident size. */
export const megabytesOf = (pid: number) =>
  Number(execFileSync('ps', ['-o', 'rss=', '-p', `${pid}`], { encoding: 'utf8' })) / 1024;

/** Times both sides in turn, changing which goes first, after one round that is not counted. */
export async function interleaved(
  name: string,
  target: number,
  sides: Record<'ours' | 'baseline', () => Promise<unknown>>,
  /** It runs before each side, and is not timed. */
  prepare?: (side: string) => Promise<unknown>,
) {
  const times = { ours: [], baseline: [] };
  const start = performance.now();
  const wantsMore = (round: number) => round <= fewestRounds || performance.now() - start < enoughMs;
  for (let round = 0; round <= mostRounds && wantsMore(round); round++) {
    for (const side of round % 2 ? ['ours', 'baseline'] : ['baseline', 'ours']) {
      await prepare?.(side);
      await delay(settleMs);
      const ms = await timed(sides[side]);
      if (round > 0) times[side].push(ms);
    }
  }
  return { name, target, unit: 'ms', ours: median(times.ours), baseline: median(times.baseline) } satisfies Figure;
}
