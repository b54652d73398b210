import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../../git/repository.ts';

/** Changes whenever the file is written or replaced. */
export function stampOf(path: string): Promise<string> {
  return stat(path).then(
    ({ ino, mtimeMs }) => `${ino}:${mtimeMs}`,
    () => '',
  );
}

/** Caches the tips of some branches of one repository. On this machine, git runs only when a ref file has changed. */
export class BranchTips {
  private folder?: string;
  private last?: { stamp: string; tips: Map<string, string> };

  /** The tips by branch name. A branch that does not exist is left out. */
  async read(repository: Repository, branches: string[]): Promise<Map<string, string>> {
    const refs = [...new Set(branches)].map((branch) => `refs/heads/${branch}`);
    const stamp = repository.machine.name === undefined ? await this.stampOf(repository, refs) : undefined;
    if (this.last && this.last.stamp === stamp) return this.last.tips;
    const lines = await repository.lines(['for-each-ref', '--format=%(refname:lstrip=2) %(objectname)', ...refs]);
    const tips = new Map(lines.map((line) => line.split(' ') as [string, string]));
    if (stamp !== undefined) this.last = { stamp, tips };
    return tips;
  }

  private async stampOf(repository: Repository, refs: string[]): Promise<string> {
    const folder = (this.folder ??= await repository.sharedFolder());
    const files = [...refs, 'packed-refs', 'reftable/tables.list'];
    return JSON.stringify([refs, await Promise.all(files.map((name) => stampOf(join(folder, name))))]);
  }
}
