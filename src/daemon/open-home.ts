import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { logFailure } from '../core/log.ts';
import { LocalMachine } from '../process/local-machine.ts';
import type { Environment } from '../process/machine.ts';
import { homeId, type Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';
import { SettingsFile } from '../settings/settings-file.ts';
import { isMarkedDamaged, setAside } from '../store/damage.ts';
import { openHistory } from '../store/migrations.ts';
import { t } from '../text/words.ts';
import { tellOfLoss, worktreesOnDisk } from './history-loss.ts';
import { wireSupervisor, type Supervisor } from './supervisor.ts';

/** Recovers the last supervisor's state. Call it only with the home's lock. */
export async function openHome(home: Home, { command }: Install): Promise<Supervisor> {
  const machine = new LocalMachine({
    homeId: homeId(home),
    scratch: home.scratch,
    ownCommand: command,
  });
  await machine.sweep();
  mkdirSync(home.scratch, { recursive: true });
  // These folders contain the snapshots of tasks that a crash interrupted, so remove them last.
  const leftovers = readdirSync(home.scratch);
  const opened = await recoverOrStartEmpty(home, machine);
  await Promise.all(leftovers.map((name) => machine.removeScratch(join(home.scratch, name))));
  return opened;
}

async function recoverOrStartEmpty(home: Home, machine: LocalMachine): Promise<Supervisor> {
  const path = home.database;
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size && !isMarkedDamaged(path)) {
    try {
      return await recover(home, machine);
    } catch (error) {
      if (!isMarkedDamaged(path)) throw error;
      logFailure(error);
    }
  }
  const aside = isMarkedDamaged(path) ? setAside(path, 'damaged') : undefined;
  const opened = await recover(home, machine);
  const worktrees = worktreesOnDisk(home.folder);
  // With none of these signs, the home is new or the person deleted the history after a clean stop.
  const isLoss = aside !== undefined || size === 0 || worktrees.length > 0 || existsSync(home.pid);
  if (!isLoss) return opened;
  const hasMachines = Object.keys(opened.settings.current().machines).length > 0;
  tellOfLoss(opened, () => ({
    happened: aside
      ? t('The history was damaged, so a new one has begun. The old one is kept as {aside}.', { aside })
      : t('The history in {path} was missing or empty, so a new one has begun.', { path }),
    advice: [
      hasMachines && t('Worktrees on other machines are not listed here, and stay where they are.'),
      aside && t("SQLite's `.recover` can read what is left of the old history."),
    ]
      .filter(Boolean)
      .join(' '),
    worktrees,
  }));
  return opened;
}

async function recover(home: Home, machine: LocalMachine): Promise<Supervisor> {
  const database = await openHistory(home.database);
  try {
    const settings = new SettingsFile(home.settings);
    const supervisor = wireSupervisor({
      home: home.folder,
      database,
      settings,
      machine,
      env: process.env as Environment,
    });
    await supervisor.recover();
    return supervisor;
  } catch (error) {
    await database.close();
    throw error;
  }
}
