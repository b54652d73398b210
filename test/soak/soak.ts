import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ensureBundle, root } from '../../bin/bundle.js';
import { Client } from '../../src/client/client.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { runCommand } from '../support/command.ts';
import { openSandbox, scriptedSeat } from '../support/sandbox.ts';
import { gatherEvidence } from './audit.ts';
import { BusyBoss } from './busy-boss.ts';
import { diceFor } from './dice.ts';
import { McpServer } from './mcp-server.ts';
import { keepRoomOpen, kill, killAtRandom, processesOf } from './killer.ts';
import { newLedger, type Ledger } from './ledger.ts';
import { preparePipelines, readProject } from './pipeline-project.ts';

/** How long to wait for processes that are still exiting when `stop` returns. */
const leavingMs = 15_000;

interface Options {
  seed: number;
  bosses: number;
  killMs: number;
  /** Asked before more work is started. */
  wantsMore(ledger: Ledger): boolean;
}

/** Runs bosses under random kills on a scratch home. Returns what they were told, and what is on disk afterwards. */
export async function soak({ seed, bosses: bossCount, killMs, wantsMore }: Options) {
  await ensureBundle();
  const box = await openSandbox();
  const { env } = box;
  const home = locateHome(env);
  const cwd = join(box.root, 'work');
  for (const folder of [home.folder, cwd]) mkdirSync(folder);
  const providers = { scripted: { protocol: 'acp', command: scriptedSeat }, ...preparePipelines(box) };
  // One slot too few, so that some tasks wait in line.
  writeFileSync(home.settings, JSON.stringify({ providers, max_running: 3 * bossCount - 1 }));

  const ledger = newLedger();
  const names = Array.from({ length: bossCount }, (_, index) => `boss${index + 1}`);
  const servers = names.map((name) => new McpServer({ cwd, env: { ...env, SEATMUX_HOST_SESSION_ID: name } }));
  const [person, script] = ['user', 'script'].map(
    (kind) => new Client({ home, install: describeInstall(root), env, caller: { kind } }),
  );
  const shared = { person, script, cwd, project: box.project, deck: [], ledger, wantsMore: () => wantsMore(ledger) };
  const bosses = names.map(
    (name, index) =>
      new BusyBoss({
        ...shared,
        name,
        server: servers[index],
        stranger: servers.at(index - 1),
        dice: diceFor(seed, name),
      }),
  );
  const room = keepRoomOpen(env, cwd, ledger);
  const truce = new AbortController();
  const dice = diceFor(seed, 'killer');
  const killing = killAtRandom({ home: box.home, servers, room, dice, ledger, killMs, signal: truce.signal });
  try {
    try {
      await Promise.all(bosses.map((boss) => boss.work()));
      truce.abort();
      await killing;
      await Promise.all(bosses.map((boss) => boss.finish()));
    } finally {
      truce.abort();
      for (const client of [person, script]) client.close();
      await Promise.all([room, ...servers].map((each) => each.close()));
      await runCommand(['stop', '--force'], { env, cwd });
    }
    const processes = await processesLeft(box.home);
    const evidence = await gatherEvidence(home.database, join(cwd, 'ran'), processes, readProject(box));
    return { ledger, evidence, log: readFileSync(home.log, 'utf8') };
  } finally {
    for (const { pid } of await processesOf(box.home)) kill(pid);
    await box.close();
  }
}

async function processesLeft(home: string): Promise<string[]> {
  for (const deadline = performance.now() + leavingMs; ; await delay(100)) {
    const left = await processesOf(home);
    if (left.length === 0 || performance.now() > deadline) return left.map(({ args }) => args);
  }
}
