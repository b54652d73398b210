import type { Quota } from '../../protocol/roster.ts';
import type { Meter } from '../../providers/provider.ts';
import { replaceQuotas, storedQuotas } from '../../store/quotas.ts';
import type { Database } from '../../store/sqlite.ts';
import { unitMs } from '../../text/duration.ts';
import { logFailure } from '../log.ts';

const mostWindows = 6;
const longestWindowMs = 32 * unitMs.d;
/** A meter's name comes from a server and is shown to a boss, so only short, plain names are accepted. */
const plainName = /^[\w .-]{1,40}$/;

/** The quota meters that the CLIs have last reported. They are only shown: cooldowns decide what may start. */
export class Quotas {
  private quotas: Quota[] = [];

  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  async load(): Promise<void> {
    this.quotas = await storedQuotas(this.database);
  }

  /** Omits each quota window that has reset since it was reported. */
  all(): Quota[] {
    return this.quotas.filter(({ stale_at }) => Date.parse(stale_at) > this.now());
  }

  note({ provider, machine }: Pick<Quota, 'provider' | 'machine'>, meters: Meter[]): void {
    const isOwn = (quota: Quota): boolean => quota.provider === provider && quota.machine === machine;
    const before = this.all();
    const own = new Map(before.filter(isOwn).map((quota) => [quota.window, quota]));
    for (const meter of meters.filter(({ window }) => plainName.test(window)))
      own.set(meter.window, { provider, machine, ...this.readingOf(meter) });
    const after = [...before.filter((quota) => !isOwn(quota)), ...[...own.values()].slice(-mostWindows)];
    // Skip the write if nothing changed, because a CLI repeats its meters with every model call.
    const known = new Set(before.map((quota) => JSON.stringify(quota)));
    if (after.every((quota) => known.has(JSON.stringify(quota)))) return;
    this.quotas = after;
    this.database.write(replaceQuotas(after)).catch(logFailure);
  }

  /** Without a plausible reset time, a reading expires after an hour. */
  private readingOf({ window, usedPercent, resetsAt }: Meter): Omit<Quota, 'provider'> {
    const now = this.now();
    const isKnown = resetsAt !== undefined && Math.abs(resetsAt - now) < longestWindowMs;
    const stale_at = new Date(isKnown ? resetsAt : now - (now % unitMs.m) + unitMs.h).toISOString();
    const used_percent = Math.min(100, Math.max(0, Math.round(usedPercent)));
    return { window, used_percent, resets_at: isKnown ? stale_at : undefined, stale_at };
  }
}
