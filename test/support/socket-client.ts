import { onTestFinished } from 'vitest';
import { root } from '../../bin/bundle.js';
import { Client } from '../../src/client/client.ts';
import { locateHome } from '../../src/settings/home.ts';
import { describeInstall } from '../../src/settings/install.ts';

const install = describeInstall(root);

/** A client of the supervisor in the test's own process. */
export function socketClient(env, { version = install.version, caller = { kind: 'script' } } = {}) {
  const client = new Client({ home: locateHome(env), install: { ...install, version }, env, caller });
  onTestFinished(() => client.close());
  return client;
}
