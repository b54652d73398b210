import { renameSync, rmSync } from 'node:fs';
import { setTimeout as delay } from 'node:timers/promises';
import type { Client } from '../../src/client/client.ts';
import { processTable } from '../../src/process/process-table.ts';
import { processesOf, type Killer } from './killer.ts';
import type { Ledger } from './ledger.ts';
import type { McpServer } from './mcp-server.ts';

/** Only ends a wait that would never finish. The old supervisor's tasks take about a second. */
const giveUpMs = 120_000;

/** The release has this fault, which can no longer be fixed there: as it exits, it fails the requests that still arrive. */
export const releaseExitError = /SQLITE_MISUSE: Database is closed/;

/** Whether the install has been replaced, and the new supervisor does not run yet. */
export const isSwitching = ({ upgrade }: Ledger) => upgrade !== undefined && !upgrade.oldSupervisor;

interface Parts {
  /** The folder that seatmux runs from, and the folder with the current code that replaces it. */
  install: string;
  next: string;
  home: string;
  /** Runs `seatmux status` from the install folder. */
  runStatus(): Promise<unknown>;
  script: Client;
  servers: McpServer[];
  room: { hasDrawn(): boolean };
  killer: Killer;
  ledger: Ledger;
  /** How many tasks and rounds the release gets first. */
  after: number;
  /** Whether the old supervisor is killed in mid-work. Otherwise it may finish its tasks, and must then exit. */
  killsOld: boolean;
}

/** Replaces the released install with the current code while tasks run. */
export class Upgrade {
  /** Set once the install is replaced. Settles when the new supervisor runs. */
  switching?: Promise<void>;

  constructor(private readonly parts: Parts) {}

  /** A boss calls this before it answers a prompt, so the prompt's task is sure to run across the upgrade. */
  async installIfDue() {
    const { install, next, script, killer, ledger, after } = this.parts;
    if (this.switching || ledger.accepted.size < after) return;
    await killer.betweenKills(async () => {
      const { supervisor, prompts } = await script.request('status', {});
      if (this.switching || prompts === 0) return;
      await until(() => this.haveAllStarted());
      renameSync(install, `${install}-old`);
      renameSync(next, install);
      rmSync(`${install}-old`, { recursive: true });
      ledger.upgrade = { installedAt: Date.now() };
      killer.sparesSupervisor = true;
      this.switching = this.switchSupervisor(supervisor.pid);
    });
  }

  /** A process that is still loading when its folder is replaced can miss its files, so wait until none is loading. */
  private async haveAllStarted() {
    const { home, servers, room } = this.parts;
    await Promise.all(servers.map((server) => server.started()));
    return room.hasDrawn() && (await processesOf(home)).filter(({ args }) => / supervise$/.test(args)).length === 1;
  }

  private async switchSupervisor(oldPid: number) {
    const { runStatus, script, servers, killer, ledger, killsOld } = this.parts;
    if (killsOld) await killer.kill('supervisors');
    // The old supervisor learns of the upgrade when a newer client connects.
    await runStatus();
    const hasLeft = await until(async () => !(await processTable.one(oldPid)));
    if (!hasLeft) await killer.kill('supervisors');
    await script.ready();
    ledger.upgrade.oldSupervisor = killsOld ? 'was killed' : hasLeft ? 'exited' : 'stayed';
    killer.sparesSupervisor = false;
    // Only a new MCP server knows pipelines. The first boss keeps its old server until a random kill ends it.
    for (const { pid } of servers.slice(1)) if (pid) killer.killProcess('MCP servers', { pid });
  }
}

async function until(isThere: () => Promise<boolean>): Promise<boolean> {
  for (const deadline = performance.now() + giveUpMs; performance.now() < deadline; await delay(50))
    if (await isThere()) return true;
  return false;
}
