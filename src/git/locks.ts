import pLimit, { type LimitFunction } from 'p-limit';
import type { Repository } from './repository.ts';

/** A mutex for each key. Callers run one at a time, in order of arrival. */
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

/**
 * Runs `act` under a lock on one part of a repository. Git fails instead of waiting when two commands change the same
 * part.
 */
export async function alone<Result>(repository: Repository, part: string, act: () => Promise<Result>): Promise<Result> {
  return locks.run(JSON.stringify([repository.machine.name, await repository.sharedFolder(), part]), act);
}
