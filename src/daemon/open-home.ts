import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { LocalMachine } from '../process/local-machine.ts';
import type { Environment } from '../process/machine.ts';
import { homeId, type Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';
import { SettingsFile } from '../settings/settings-file.ts';
import { isMarkedDamaged, setAside } from '../store/damage.ts';
import { openHistory } from '../store/migrations.ts';
import { logFailure } from '../supervisor/log.ts';
import { openSupervisor, type Supervisor } from '../supervisor/supervisor.ts';
import { Teams } from '../teams/teams.ts';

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
  if (!isMarkedDamaged(home.database)) {
    try {
      return await recover(home, machine);
    } catch (error) {
      if (!isMarkedDamaged(home.database)) throw error;
      logFailure(error);
    }
  }
  const aside = setAside(home.database);
  if (aside) logFailure(`The history was damaged. It is kept as ${aside}, and a new one begins.`);
  return recover(home, machine);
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
