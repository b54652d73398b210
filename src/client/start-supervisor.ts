import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { hugePages } from '../process/huge-pages.ts';
import { sandboxVariable } from '../process/marker.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { StartReport } from '../protocol/start-report.ts';
import { prepareHome, type Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';

/** Node would let its young generation grow by 30 MB, and each process that the supervisor starts is slower for that. */
const smallHeap = '--max-semi-space-size=2';

/** It has little work for V8's helper threads, and each one that wakes costs time. */
const oneHelper = '--v8-pool-size=1';

/** Otherwise V8 searches the whole heap for garbage twice in the first second. Node refuses a flag that its V8 lacks. */
const lateCollection = /^1[12]\./.test(process.versions.v8) ? ['--initial-old-space-size=48'] : [];

/** Settles once a supervisor listens. It inherits nothing from this client: each seat gets its own dispatcher's environment. */
export async function startSupervisor(
  home: Home,
  { command, paths: [node, script] }: Install,
  { HOME, XDG_CACHE_HOME, TZ, [sandboxVariable]: isInSandbox }: NodeJS.ProcessEnv,
): Promise<void> {
  if (isInSandbox) {
    throw new Refusal('supervisor_unavailable', 'This command runs in the sandbox, which hides the supervisor.', {
      next: 'Go on without it, and say in your answer what you needed from seatmux.',
    });
  }
  prepareHome(home);
  const log = openSync(home.log, 'a', 0o600);
  // After an upgrade of Node, only `command` finds the new one.
  const seatmux = existsSync(node) && existsSync(script) ? [node, ...lateCollection, script] : command;
  // The shell leaves at once, so a host that ends its MCP server's whole tree does not find the supervisor in it.
  const shell = spawn('/bin/sh', ['-c', '"$@" &', 'seatmux', ...seatmux, 'supervise'], {
    cwd: '/',
    detached: true,
    env: {
      PATH: '/usr/bin:/bin',
      HOME,
      XDG_CACHE_HOME,
      TZ,
      SEATMUX_HOME: home.folder,
      NODE_OPTIONS: `${smallHeap} ${oneHelper}`,
      ...hugePages,
    },
    stdio: ['ignore', 'pipe', log],
  });
  closeSync(log);
  const line = await text(shell.stdout!);
  if (line === '') {
    throw new Refusal('supervisor_unavailable', 'The supervisor ended as it started.', {
      next: `${home.log} says why.`,
    });
  }
  const report = JSON.parse(line) as StartReport;
  if ('error' in report) throw Refusal.fromJSON(report);
}
