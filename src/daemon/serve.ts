import { rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { once } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import isNewer from 'semver/functions/gt.js';
import { keepLog, logFailure } from '../core/log.ts';
import { learnSecrets } from '../core/secrets.ts';
import { bossVariable, seatVariable } from '../process/marker.ts';
import { writePidFile } from '../process/pid-file.ts';
import { seatMarkOf } from '../process/shared-servers.ts';
import { tryConnect, withShortPath } from '../process/socket-path.ts';
import { Refusal } from '../protocol/refusal.ts';
import type { Params } from '../protocol/requests.ts';
import { closeToOthers, prepareHome, type Home } from '../settings/home.ts';
import type { Install } from '../settings/install.ts';
import { tryLock, type Lock } from '../store/lock.ts';
import { Connection, type Greeting } from './connection.ts';
import { handlersFor } from './handlers.ts';
import { HistoryGuard } from './history-guard.ts';
import { Lifetime } from './lifetime.ts';
import { openHome } from './open-home.ts';

const lockWaitMs = 20_000;

/** Settles once a supervisor listens for this home: true if it is this process, false if another was first. */
export async function serve(home: Home, install: Install): Promise<boolean> {
  prepareHome(home);
  const lock = await takeLock(home);
  if (!lock) return false;
  keepLog(home.log);

  const supervisor = await openHome(home, install);
  const { database, machine, alerts, notifier } = supervisor;
  const { version } = install;
  alerts.endStart();

  const server = createServer();
  const connections = new Set<Connection>();
  const lifetime: Lifetime = new Lifetime({
    supervisor,
    connections,
    socketPath: home.socket,
    stopListening: () => {
      guard.stop();
      // The path may be another supervisor's socket by now, and closing the server would unlink it.
      if (guard.hasLostHome) return;
      server.close();
      rmSync(home.socket, { force: true });
    },
    exit: async () => {
      await alerts.settled();
      await guard.finish();
      await database.close().catch(logFailure);
      if (!guard.hasLostHome) rmSync(home.pid, { force: true });
      await lock.release();
      // A slow `notify_command` must hold up neither the clients nor the next supervisor.
      for (const connection of connections) connection.close();
      await notifier.drain();
      await machine.close().catch(logFailure);
      process.exit(0);
    },
  });
  const guard = new HistoryGuard(home, supervisor, lifetime);
  const beforeRequest = (): Promise<void> => guard.beforeRequest();
  const isExiting = (): boolean => database.isClosed;
  const handlers = handlersFor(supervisor, lifetime, version);
  const greet = async ({ caller, env, pid, version: theirs }: Params<'hello'>): Promise<Greeting> => {
    const nested = await machine.isInsideSeat(pid, env);
    const retiring = !nested && isNewer(theirs, version) && lifetime.retire();
    learnSecrets(env);
    for (const provider of Object.values(supervisor.settings.current().providers)) learnSecrets(provider.env);
    // This token lets its holder post in the boss's chat, so nothing that the supervisor starts may inherit it.
    delete env.CLAUDE_CODE_MESSAGING_TOKEN;
    notifier.noteCaller({ ...caller, env, nested });
    // Tasks that a boss in a pane dispatches must not inherit its marker, or they would end with it.
    delete env[bossVariable];
    // A seat marker inherited from a shared server would make a boss in a pane look like a seat.
    if (env[seatVariable] && !(await seatMarkOf(pid, env))) delete env[seatVariable];
    return { caller: { ...caller, env, nested }, reply: { version, pid: process.pid, retiring } };
  };
  server.on('connection', (socket) => {
    const connection = new Connection(socket, { handlers, inbox: supervisor.inbox, beforeRequest, isExiting, greet });
    connections.add(connection);
    socket.on('data', () => lifetime.touch()).on('close', () => connections.delete(connection));
  });

  // Only the lock's owner unlinks the socket, so a killed supervisor's socket is safe to replace.
  rmSync(home.socket, { force: true });
  rmSync(home.stopped, { force: true });
  // The pid file only helps clients to name a hung supervisor, so a full disk must not stop startup.
  await writePidFile(home.pid).catch(logFailure);
  await withShortPath(home.socket, (path) => once(server.listen(path), 'listening'));
  closeToOthers(home);
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(signal, () => void lifetime.end());
  // An exception in one task must not end the other tasks.
  process.on('uncaughtException', logFailure);
  return true;
}

/** Undefined if another supervisor is serving. A lock owner that is not listening is starting or stopping. */
async function takeLock(home: Home): Promise<Lock | undefined> {
  for (
    const deadline = performance.now() + lockWaitMs;
    performance.now() < deadline;
    await delay(10 + Math.random() * 30)
  ) {
    const lock = await tryLock(home.lock);
    if (lock) return lock;
    if ((await tryConnect(home.socket))?.destroy()) return undefined;
  }
  throw new Refusal('supervisor_unavailable', `Another supervisor holds ${home.lock} and does not answer.`, {
    next: 'End the process `seatmux.js supervise` that has that file open, and try again.',
  });
}
