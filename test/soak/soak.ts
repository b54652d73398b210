import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { Client } from '../../src/client/client.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { runCommand } from '../support/command.ts';
import { openSandbox, type Sandbox } from '../support/sandbox.ts';
import { gatherEvidence } from './audit.ts';
import { BusyBoss } from './busy-boss.ts';
import { diceFor } from './dice.ts';
import { Heartbeat } from './heartbeat.ts';
import { installCurrent, installRelease, whyNoUpgrade } from './installs.ts';
import { keepRoomOpen, kill, Killer, processesOf } from './killer.ts';
import { newLedger, type Ledger } from './ledger.ts';
import { McpServer } from './mcp-server.ts';
import { checkSignalOf, preparePipelines, readProject } from './pipeline-project.ts';
import { readRecord, recordingProvider } from './record.ts';
import { releaseExitError, Upgrade } from './upgrade.ts';

/** How long to wait for processes that are still exiting when `stop` returns. */
const leavingMs = 15_000;

interface Options {
  seed: number;
  bosses: number;
  killMs: number;
  /** How many tasks and rounds the release gets before the upgrade. */
  upgradeAfter: number;
  /** Asked before more work is started. */
  wantsMore(ledger: Ledger): boolean;
}

/** Runs bosses under random kills on a scratch home. Returns what they were told, and what is on disk afterwards. */
export async function soak(options: Options) {
  const box = await openSandbox();
  try {
    const home = locateHome(box.env);
    const cwd = join(box.root, 'work');
    for (const folder of [home.folder, cwd]) mkdirSync(folder);
    const providers = { scripted: recordingProvider(box), ...preparePipelines(box) };
    // One slot too few, so that some tasks wait in line.
    writeFileSync(home.settings, JSON.stringify({ providers, max_running: 3 * options.bosses - 1 }));

    const ledger = await play(box, cwd, options);
    const processes = await processesLeft(box.home);
    const evidence = await gatherEvidence(
      home.database,
      join(cwd, 'ran'),
      processes,
      readProject(box),
      readRecord(box),
    );
    const entries = readFileSync(home.log, 'utf8').split(/^(?=\d{4}-)/m);
    // Only the release's bundle has .mjs files.
    const log = entries.filter((entry) => !(releaseExitError.test(entry) && entry.includes('.mjs'))).join('');
    return { ledger, evidence, log };
  } finally {
    for (const { pid } of await processesOf(box.home)) kill(pid);
    await box.close();
  }
}

async function play(box: Sandbox, cwd: string, { seed, bosses: bossCount, killMs, upgradeAfter, wantsMore }: Options) {
  const { env, home } = box;
  const [install, next] = ['install', 'next-install'].map((name) => join(box.root, name));
  if (!whyNoUpgrade) installRelease(install);
  await installCurrent(whyNoUpgrade ? install : next);
  const seatmux = [process.execPath, join(install, 'bin/seatmux.js')];
  const run = (...args: string[]) => runCommand(args, { env, cwd }, seatmux);

  const ledger = newLedger();
  const isOnRelease = () => !whyNoUpgrade && !ledger.upgrade?.oldSupervisor;
  const names = Array.from({ length: bossCount }, (_, index) => `boss${index + 1}`);
  const servers = names.map((name) => new McpServer({ seatmux, cwd, env: { ...env, SEATMUX_HOST_SESSION_ID: name } }));
  const [person, script, listener] = ['user', 'script', 'script'].map(
    (kind) => new Client({ home: locateHome(env), install: describeInstall(install), env, caller: { kind } }),
  );
  const room = keepRoomOpen(seatmux, env, cwd, ledger);
  const heartbeat = new Heartbeat();
  const killer = new Killer({
    ...{ home, servers, room, heartbeat, ledger, killMs, isOnRelease },
    ...{ checkSignal: checkSignalOf(box), dice: diceFor(seed, 'killer') },
  });
  const upgrade = whyNoUpgrade
    ? undefined
    : new Upgrade({
        ...{ install, next, home, script, servers, room, killer, ledger },
        ...{ runStatus: () => run('status'), after: upgradeAfter, killsOld: seed % 2 === 0 },
      });
  const shared = { person, script, cwd, box, deck: [], ledger, heartbeat, upgrade };
  const bosses = names.map(
    (name, index) =>
      new BusyBoss({
        ...shared,
        name,
        server: servers[index],
        stranger: servers.at(index - 1),
        dice: diceFor(seed, name),
        wantsMore: () => isOnRelease() || wantsMore(ledger),
      }),
  );

  const truce = new AbortController();
  const background = Promise.all([killer.run(truce.signal), heartbeat.run(listener, truce.signal)]);
  try {
    await Promise.race([Promise.all(bosses.map((boss) => boss.work())), background]);
    truce.abort();
    await Promise.all([background, upgrade?.switching]);
    await Promise.all(bosses.map((boss) => boss.finish()));
    ledger.usageTotals = await script.request('usage_totals', { since: 0, by: 'provider' });
    return ledger;
  } finally {
    truce.abort();
    for (const client of [person, script, listener]) client.close();
    await Promise.all([room, ...servers].map((each) => each.close()));
    await run('stop', '--force');
  }
}

async function processesLeft(home: string): Promise<string[]> {
  for (const deadline = performance.now() + leavingMs; ; await delay(100)) {
    const left = await processesOf(home);
    if (left.length === 0 || performance.now() > deadline) return left.map(({ args }) => args);
  }
}
