import { existsSync, mkdirSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { LocalMachine } from '../process/local-machine.ts';
import type { Environment } from '../process/machine.ts';
import { homeId, type Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';
import { SettingsFile } from '../settings/settings-file.ts';
import { isMarkedDamaged, setAside } from '../store/damage.ts';
import { openHistory } from '../store/migrations.ts';
import { logFailure } from '../core/log.ts';
import { openSupervisor, type Supervisor } from './supervisor.ts';
import { Teams } from '../features/teams/teams.ts';
import { t } from '../text/words.ts';
import { tellOfLoss, worktreesOnDisk } from './history-loss.ts';

interface Opened {
  supervisor: Supervisor;
  teams: Teams;
}

/** Takes up what the last supervisor left. Only the holder of the home's lock may call it. */
export async function openHome(home: Home, { command }: Install): Promise<Opened> {
  const machine = new LocalMachine({
    homeId: homeId(home),
    scratch: home.scratch,
    sweepCommand: [...command, 'sweep'],
  });
  await machine.sweep();
  mkdirSync(home.scratch, { recursive: true });
  // These hold the snapshots of the tasks that a crash interrupted, so they are removed last.
  const leftovers = readdirSync(home.scratch);
  const opened = await recoverOrBeginAnew(home, machine);
  await Promise.all(leftovers.map((name) => machine.removeScratch(join(home.scratch, name))));
  return opened;
}

async function recoverOrBeginAnew(home: Home, machine: LocalMachine): Promise<Opened> {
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
  // Otherwise the home is new, or the person deleted the history after the last supervisor had stopped.
  const isLoss = aside !== undefined || size === 0 || worktrees.length > 0 || existsSync(home.pid);
  if (!isLoss) return opened;
  const hasMachines = Object.keys(opened.supervisor.settings.current().machines).length > 0;
  tellOfLoss(opened.supervisor, () => ({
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

async function recover(home: Home, machine: LocalMachine): Promise<Opened> {
  const database = await openHistory(home.database);
  try {
    const settings = new SettingsFile(home.settings);
    const supervisor = await openSupervisor({ home: home.folder, database, machine, settings });
    const teams = new Teams(supervisor);
    await teams.recover(process.env as Environment);
    return { supervisor, teams };
  } catch (error) {
    await database.close();
    throw error;
  }
}
