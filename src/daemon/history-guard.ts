import { existsSync, mkdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { messageOf } from '../protocol/refusal.ts';
import type { Home } from '../settings/home.ts';
import { asidePath, isMarkedDamaged, setAside } from '../store/damage.ts';
import { t } from '../text/words.ts';
import { tellOfLoss, type Loss } from './history-loss.ts';
import type { Supervisor } from './supervisor.ts';

const checkMs = 5000;

interface Life {
  /** Keeps the supervisor from exiting as idle. */
  touch(): void;
  end(): unknown;
}

/**
 * Watches the files of the open database. SQLite keeps writing to a file that was deleted or replaced, and that data
 * would vanish when the supervisor exits. Until then, the whole history can be copied through the open connection.
 */
export class HistoryGuard {
  /** The home was removed, including the lock file, so it may belong to another supervisor by now. */
  hasLostHome = false;
  private ids: FileIds;
  private restoring?: Promise<void>;
  private hasFailed = false;
  private hasToldDamage = false;
  private isStopped = false;
  private notifyCommand?: string[];

  constructor(
    private readonly home: Home,
    private readonly supervisor: Supervisor,
    private readonly life: Life,
  ) {
    this.ids = fileIdsIn(home);
    // Remember `notify_command`, because removing the home also removes the settings.
    const noteCommand = (): void => {
      if (existsSync(home.settings)) this.notifyCommand = supervisor.settings.current().notify_command;
    };
    noteCommand();
    supervisor.events.on('settings', noteCommand);
    setInterval(() => this.check(), checkMs).unref();
  }

  /** Settles once any restore has finished. A copy can be slow, so only the timer retries a failed copy. */
  async beforeRequest(): Promise<void> {
    if (!this.hasFailed) this.check();
    await this.restoring;
  }

  /** Checks one last time. Files that the person deletes after `seatmux stop` stay deleted. */
  stop(): void {
    this.check();
    this.isStopped = true;
  }

  /** Call it when the last result is stored, before the database closes. */
  async finish(): Promise<void> {
    await this.restoring;
    if (this.hasLostHome) await this.rescue();
  }

  private check(): void {
    if (this.isStopped || this.hasLostHome || this.restoring) return;
    const now = fileIdsIn(this.home);
    if (now.database === this.ids.database && now.journal === this.ids.journal) return this.checkDamage();
    if (now.lock === this.ids.lock) {
      this.restoring = this.restore().finally(() => (this.restoring = undefined));
      return;
    }
    this.hasLostHome = true;
    this.supervisor.notifier.fallback = this.notifyCommand;
    queueMicrotask(() => this.life.end());
  }

  private checkDamage(): void {
    if (this.hasToldDamage || !isMarkedDamaged(this.home.database)) return;
    this.hasToldDamage = true;
    this.tell(() => ({
      happened: t('The history in {path} is damaged.', { path: this.home.database }),
      advice: t('Collect the results that you wait for, then run `seatmux stop`. The next start begins a new history.'),
    }));
  }

  private async restore(): Promise<void> {
    const path = this.home.database;
    const copy = `${path}.restored`;
    let aside: string | undefined;
    try {
      await this.supervisor.database.reopenFrom(copy, () => {
        const now = fileIdsIn(this.home);
        // Our journal would corrupt a different database at this path.
        if (now.journal === this.ids.journal) rmSync(`${path}-wal`, { force: true });
        rmSync(`${path}-shm`, { force: true });
        if (now.database !== this.ids.database) aside = setAside(path, 'replaced');
        renameSync(copy, path);
      });
    } catch (error) {
      this.life.touch();
      if (!this.hasFailed) this.tellOfFailure(error);
      this.hasFailed = true;
      return;
    }
    this.ids = fileIdsIn(this.home);
    this.hasFailed = false;
    this.tell(() => ({
      happened: aside
        ? t(
            'The history was replaced while the supervisor ran, so it was written again. Nothing was lost. The other file is kept as {aside}.',
            { aside },
          )
        : t('The history was deleted while the supervisor ran, so it was written again. Nothing was lost.'),
      advice: t('To delete or replace {path}, run `seatmux stop` first.', { path }),
    }));
  }

  /** The person may have wanted a fresh start, so the copy goes beside the database and is not opened. */
  private async rescue(): Promise<void> {
    const { folder, database: path } = this.home;
    const aside = asidePath(path, 'rescued');
    try {
      if (!existsSync(folder)) mkdirSync(folder, { mode: 0o700 });
      await this.supervisor.database.copyTo(aside);
    } catch (error) {
      return this.tellOfFailure(error);
    }
    this.tell(() => ({
      happened: t(
        'The home was removed while the supervisor ran, so its tasks were stopped. Its history is kept as {aside}.',
        { aside },
      ),
      advice: t(
        'To go on with that history, run `seatmux stop` and rename it to {path}. Of a worktree that was removed, only the commits on its branch are left.',
        { path },
      ),
    }));
  }

  private tellOfFailure(error: unknown): void {
    this.tell(() => ({
      happened: t('The history was deleted or replaced, and could not be written again: {cause}', {
        cause: messageOf(error),
      }),
      advice: t('It is lost when the supervisor stops, unless {path} can be written before then.', {
        path: this.home.database,
      }),
    }));
  }

  private tell(describe: () => Pick<Loss, 'happened' | 'advice'>): void {
    const worktrees = [...this.supervisor.worktrees.all.values()].filter(({ stage }) => stage !== 'planned');
    tellOfLoss(this.supervisor, () => ({ ...describe(), worktrees, areTracked: !this.hasLostHome }));
  }
}

type FileIds = Record<'database' | 'journal' | 'lock', bigint | undefined>;

/** The supervisor keeps all three files open, so their inodes cannot be reused. */
function fileIdsIn({ database, lock }: Home): FileIds {
  return { database: inodeOf(database), journal: inodeOf(`${database}-wal`), lock: inodeOf(lock) };
}

function inodeOf(path: string): bigint | undefined {
  try {
    return statSync(path, { bigint: true }).ino;
  } catch {
    return undefined;
  }
}
