import type { Cooldown } from '../../protocol/roster.ts';
import type { BlockCode } from '../../protocol/task.ts';
import { replaceCooldowns, storedCooldowns } from '../../store/cooldowns.ts';
import type { Database } from '../../store/sqlite.ts';
import { abridged } from '../../text/bytes.ts';
import { unitMs } from '../../text/duration.ts';
import { hostOf, isPerson, type Caller } from '../caller.ts';
import { logFailure } from '../log.ts';

const billingMs = 30 * 60_000;
const clockSlackMs = 60_000;
const longestQuotaMs = 8 * unitMs.d;

export interface Target {
  provider: string;
  /** Each machine has its own login. */
  machine?: string;
  /** The model that was asked for by name, if one was. */
  model?: string;
}

/** Providers and models that are known not to work, so that a boss does not spend a task on finding out again. */
export class Cooldowns {
  private cooldowns: Cooldown[] = [];

  constructor(
    private readonly database: Database,
    private readonly now: () => number,
  ) {}

  async load(): Promise<void> {
    this.cooldowns = await storedCooldowns(this.database);
  }

  all(): Cooldown[] {
    const now = this.now();
    // A cooldown that begins in the future came from a wrong clock, so ignore it.
    return this.cooldowns.filter(
      ({ since, until }) => until === undefined || (Date.parse(until) > now && Date.parse(since) < now + clockSlackMs),
    );
  }

  /** The cooldown that blocks this caller, if any. None blocks the person. */
  binding(target: Target, caller: Caller): Cooldown | undefined {
    return isPerson(caller)
      ? undefined
      : this.all().find((cooldown) => covers(cooldown, target) && reaches(cooldown, caller));
  }

  /** Records that a provider blocked a task. Returns the resulting cooldown, if any. */
  async noteBlock(
    { provider, machine, model }: Target,
    caller: Caller,
    block: { code: BlockCode; message: string; resetsAt?: number },
  ): Promise<Cooldown | undefined> {
    const { code, message } = block;
    const now = this.now();
    const cooldown: Cooldown = {
      provider,
      machine,
      code,
      message: abridged(message, 300),
      since: new Date(now).toISOString(),
    };
    if (code === 'billing_error') return this.add({ ...cooldown, until: new Date(now + billingMs).toISOString() });
    if (code === 'insufficient_quota') {
      const resetsAt = block.resetsAt ?? (await import('./reset-time.ts')).resetTimeIn(message, now) ?? 0;
      if (resetsAt <= now) return undefined;
      return this.add({ ...cooldown, model, until: new Date(Math.min(resetsAt, now + longestQuotaMs)).toISOString() });
    }
    // Hosts pass different environments, so one host's failed login says nothing of another's.
    const host = hostOf(caller);
    return code !== 'permission_denied' && host !== undefined ? this.add({ ...cooldown, host }) : undefined;
  }

  /** A success clears the matching cooldowns that existed when its task started. */
  noteSuccess(target: Target, caller: Caller, startedAt: number): void {
    this.remove(
      (cooldown) =>
        covers(cooldown, target) &&
        (isPerson(caller) || reaches(cooldown, caller)) &&
        Date.parse(cooldown.since) <= startedAt,
    );
  }

  /** Clears cooldowns on every machine. With `model`, only those that block that model. */
  clear(provider: string | undefined, model: string | undefined): Cooldown[] {
    return this.remove(
      (cooldown) =>
        provider === undefined || covers(cooldown, { ...cooldown, provider, model: model ?? cooldown.model }),
    );
  }

  private add(cooldown: Cooldown): Cooldown {
    const isOlder = ({ provider, machine, model, host }: Cooldown): boolean =>
      provider === cooldown.provider &&
      machine === cooldown.machine &&
      model === cooldown.model &&
      host === cooldown.host;
    this.save([...this.all().filter((each) => !isOlder(each)), cooldown]);
    return cooldown;
  }

  private remove(matches: (cooldown: Cooldown) => boolean): Cooldown[] {
    const removed = this.all().filter(matches);
    if (removed.length > 0) this.save(this.all().filter((each) => !removed.includes(each)));
    return removed;
  }

  private save(cooldowns: Cooldown[]): void {
    this.cooldowns = cooldowns;
    this.database.write(replaceCooldowns(cooldowns)).catch(logFailure);
  }
}

function covers(cooldown: Cooldown, { provider, machine, model }: Target): boolean {
  return (
    cooldown.provider === provider &&
    cooldown.machine === machine &&
    (cooldown.model === undefined || cooldown.model.toLowerCase() === model?.toLowerCase())
  );
}

function reaches({ host }: Cooldown, caller: Caller): boolean {
  return host === undefined || host === hostOf(caller);
}
