// The only file of this suite that knows how the supervisor is put together. It stands in for `daemon/serve.ts` and
// `daemon/connection.ts`, without the socket.
import { checkMayAsk } from '../../../src/core/caller.ts';
import { handlersFor } from '../../../src/daemon/handlers.ts';
import { Lifetime } from '../../../src/daemon/lifetime.ts';
import { wireSupervisor, type Supervisor } from '../../../src/daemon/supervisor.ts';
import type { LocalMachine } from '../../../src/process/local-machine.ts';
import type { Environment } from '../../../src/process/machine.ts';
import { requests, type Identity, type Method } from '../../../src/protocol/requests.ts';
import type { Home } from '../../../src/settings/home.ts';
import { SettingsFile } from '../../../src/settings/settings-file.ts';
import type { Database } from '../../../src/store/sqlite.ts';
import { parseArguments } from '../../../src/text/schema-issue.ts';

export type Request = Exclude<Method, 'hello'>;

export interface Call {
  caller: Identity & { env: Environment; nested: boolean };
  signal: AbortSignal;
  notify(name: string, params: unknown): Promise<void>;
}

export interface Ground {
  home: Home;
  database: Database;
  machine: LocalMachine;
  env: Environment;
  /** Defines a test's own kinds of flow, in each supervisor that starts. */
  extend?(supervisor: Supervisor): void;
  stopListening(): void;
  exit(): Promise<void>;
}

const overTheWire = (value: unknown) => JSON.parse(JSON.stringify(value ?? null));

export async function startSupervisor({ home, database, machine, env, extend, stopListening, exit }: Ground) {
  const supervisor = wireSupervisor({
    home: home.folder,
    database,
    settings: new SettingsFile(home.settings),
    machine,
    env,
  });
  extend?.(supervisor);
  await supervisor.recover();
  const connections = new Set<{ isServing: boolean; isViewing: boolean; notify: Call['notify'] }>();
  const lifetime = new Lifetime({ supervisor, connections, socketPath: home.folder, stopListening, exit });
  const handlers = handlersFor(supervisor, lifetime, '0.0.0');

  async function serve(method: Request, input: unknown, call: Call): Promise<unknown> {
    const params = parseArguments<unknown>(requests[method].params, overTheWire(input));
    checkMayAsk(requests[method].who, call.caller);
    const connection = { isServing: true, isViewing: false, notify: call.notify };
    const sendTranscript = (update: unknown) => call.notify('transcripts', { updates: [update] });
    lifetime.touch();
    connections.add(connection);
    try {
      return overTheWire(await handlers[method](params as never, { ...call, sendTranscript, setFeed() {} }));
    } finally {
      connections.delete(connection);
    }
  }
  return { serve, retire: () => lifetime.retire() };
}
