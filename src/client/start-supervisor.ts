import { spawn } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { hugePages } from '../process/huge-pages.ts';
import { sandboxVariable } from '../process/marker.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { StartReport } from '../protocol/start-report.ts';
import { prepareHome, type Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';

/** By default V8's young generation grows by 30 MB, which slows down every spawn from the supervisor. */
const smallHeap = '--max-semi-space-size=2';

/** The supervisor has little work for V8's helper threads, and waking each thread costs time. */
const oneHelper = '--v8-pool-size=1';

/** Avoids two full garbage collections in the first second. Node rejects unknown V8 flags, hence the version test. */
const lateCollection = /^1[12]\./.test(process.versions.v8) ? ['--initial-old-space-size=48'] : [];

/**
 * Settles once a supervisor listens. The supervisor gets an almost empty environment, because each seat runs in the
 * environment of the client that dispatched it.
 */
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
  // An upgrade of Node may have removed these paths. `command` finds the new Node.
  const seatmux = existsSync(node) && existsSync(script) ? [node, ...lateCollection, script] : command;
  // The shell exits at once, which detaches the supervisor. So it survives a host that kills its MCP server's whole
  // process tree.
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
    throw new Refusal('supervisor_unavailable', 'The supervisor exited during startup.', {
      next: `${home.log} says why.`,
    });
  }
  const report = JSON.parse(line) as StartReport;
  if ('error' in report) throw Refusal.fromJSON(report);
}
