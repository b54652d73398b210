import pLimit, { type LimitFunction } from 'p-limit';
import type { Repository } from './repository.ts';

/** Runs one act at a time for each key, in the order in which they came. */
export class Locks {
  private readonly held = new Map<string, { limit: LimitFunction; users: number }>();

  async run<Result>(key: string, act: () => Promise<Result>): Promise<Result> {
    const lock = this.held.get(key) ?? { limit: pLimit(1), users: 0 };
    this.held.set(key, lock);
    lock.users++;
    try {
      return await lock.limit(act);
    } finally {
      if (--lock.users === 0) this.held.delete(key);
    }
  }
}

const locks = new Locks();

/** Git fails, rather than waits, when two commands change the same part of a repository. */
export async function alone<Result>(repository: Repository, part: string, act: () => Promise<Result>): Promise<Result> {
  return locks.run(JSON.stringify([repository.machine.name, await repository.sharedFolder(), part]), act);
}
