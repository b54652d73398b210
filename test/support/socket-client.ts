import { onTestFinished } from 'vitest';
import { stop } from '../../src/cli/commands/stop.ts';
import { askOnce } from '../../src/client/ask-once.ts';
import { Client } from '../../src/client/client.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';
import { builtRoot } from './command.ts';

const install = describeInstall(builtRoot);

/** A client of the supervisor in the test's own process. */
export function socketClient(env, { version = install.version, caller = { kind: 'script' } } = {}) {
  const client = new Client({ home: locateHome(env), install: { ...install, version }, env, caller });
  onTestFinished(() => client.close());
  return client;
}

/** Sends one request with no arguments. It never starts a supervisor, and returns undefined if none is running. */
export const askFromHere = (env, method) => askOnce({ home: locateHome(env), install, env }, method, {});

/** `seatmux stop --force`, without the cost of a process. */
export function stopFromHere(env) {
  const unheard = { write: () => true };
  return stop({ home: locateHome(env), install, env, stdout: unheard, stderr: unheard }, { force: true });
}
