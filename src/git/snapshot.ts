import type { Environment, Machine } from '../process/machine.ts';
import { changedSince, recordBaseline, type Baseline } from './baseline.ts';
import { Repository } from './repository.ts';

const spareMs = 300_000;

export interface Snapshot {
  /** The repository's top folder. */
  root: string;
  baseline: Baseline;
  /**
   * The files, relative to `root`, whose content or mode now differs. Call it once. The baseline is kept until `stored`
   * settles.
   */
  changedFiles(stored?: Promise<unknown>): Promise<string[]>;
}

/** Finds the files that tasks change in git work trees. Ignored files do not count. */
export class Snapshots {
  /**
   * Reusable baselines, by machine and folder: their last comparison found no change. Rechecking one usually takes a
   * single git call.
   */
  private readonly spare = new Map<string, { baseline: Baseline; machine: Machine; timer: NodeJS.Timeout }>();

  /**
   * Undefined outside git. `signal` aborts taking the snapshot, but not `changedFiles`, which a cancelled task needs
   * too.
   */
  async take(machine: Machine, cwd: string, env: Environment, signal?: AbortSignal): Promise<Snapshot | undefined> {
    const key = `${machine.name ?? ''}:${cwd}`;
    if (this.spare.get(key)?.machine !== machine) this.forget(key);
    const baseline =
      (await this.reuse(key, env, signal)) ?? (await this.build(new Repository(machine, cwd, env, signal)));
    if (!baseline) return undefined;
    const changedFiles = async (stored?: Promise<unknown>): Promise<string[]> => {
      const comparing = changedSince(baseline, machine, env);
      if ((await comparing.catch(() => undefined))?.length === 0) {
        this.forget(key);
        this.spare.set(key, { baseline, machine, timer: setTimeout(() => this.forget(key), spareMs).unref() });
      } else void Promise.allSettled([stored]).then(() => machine.removeScratch(baseline.scratch));
      return comparing;
    };
    return { root: baseline.root, baseline, changedFiles };
  }

  private async reuse(key: string, env: Environment, signal?: AbortSignal): Promise<Baseline | undefined> {
    const spare = this.spare.get(key);
    if (!spare) return undefined;
    clearTimeout(spare.timer);
    this.spare.delete(key);
    // A newly checked-out submodule needs a new baseline, or each comparison would hash all its files.
    const changed = await changedSince(spare.baseline, spare.machine, env, { signal, countsFilling: true }).catch(
      () => undefined,
    );
    if (changed?.length === 0) return spare.baseline;
    void spare.machine.removeScratch(spare.baseline.scratch);
  }

  private forget(key: string): void {
    const spare = this.spare.get(key);
    if (!spare) return;
    clearTimeout(spare.timer);
    this.spare.delete(key);
    void spare.machine.removeScratch(spare.baseline.scratch);
  }

  private async build(repository: Repository): Promise<Baseline | undefined> {
    const { machine, folder } = repository;
    if (!(await machine.mayFindAbove(folder, '.git'))) return undefined;
    const scratch = await machine.makeScratch();
    let baseline: Baseline | undefined;
    try {
      return (baseline = await recordBaseline(repository, scratch));
    } finally {
      if (!baseline) void machine.removeScratch(scratch);
    }
  }
}
