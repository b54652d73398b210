// Runs one command inside @anthropic-ai/sandbox-runtime. Each command needs its own runner process, because the library
// keeps one sandbox per process, and reads that process's folder and environment. If anything fails here, the command
// does not run.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { dirname } from 'node:path';
import { createInterface } from 'node:readline';
import type * as Runtime from '@anthropic-ai/sandbox-runtime';
import type { Answer } from '../../protocol/prompt.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { shellWord } from '../../text/shell-word.ts';
import { tryConnect } from '../socket-path.ts';
import type { Bounds } from './bounds.ts';
import type { FromRunner, Setup, ToRunner } from './messages.ts';
import { variablesInside } from './variables.ts';

/** The exit code that a shell uses for a command that it could not run. */
const notRun = 126;

/** Waits for the proxy inside the sandbox: the library starts the command before that proxy listens. */
const awaitProxy = `for _ in {1..500}; do (: <"/dev/tcp/127.0.0.1/\${HTTP_PROXY##*:}") 2>/dev/null && break; sleep 0.01; done`;

interface Supervisor {
  /** Undefined if the script may run outside the sandbox. */
  bounds: Promise<Bounds | undefined>;
  mayConnect: (target: { host: string; port?: number }) => Promise<boolean>;
  gone: Promise<unknown>;
}

/** Returns the exit code. */
export async function runConfined([setupJson = '', ...bashArgs]: string[]): Promise<number> {
  // `process/background.ts` recognises the runner by this title.
  process.title = 'seatmux-sandbox';
  let runtime: typeof Runtime | undefined;
  try {
    const setup = JSON.parse(setupJson) as Setup;
    const place = { cwd: process.cwd(), env: callersEnvironment(setup) };
    const supervisor = await reach(setup.socket, bashArgs.at(-1) ?? '');
    runtime = await import('@anthropic-ai/sandbox-runtime');
    const [bounds] = await Promise.all([supervisor.bounds, startProxy(runtime, setup, supervisor)]);
    const plain = [setup.tools.bash, ...bashArgs];
    const [file = '', ...args] = bounds ? await confined(runtime, setup, bounds, plain, place.env) : plain;

    const child = spawn(file, args, { ...place, stdio: 'inherit' });
    for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP'] as const) process.on(signal, () => child.kill(signal));
    // Once the supervisor's side closes, the placeholders are gone, so the command must not continue.
    void supervisor.gone.then(() => child.kill('SIGKILL'));
    const [code, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
    return code ?? 128 + constants.signals[signal];
  } catch (error) {
    process.stderr.write(`seatmux: The command was not run, as its sandbox could not start. ${messageOf(error)}\n`);
    return notRun;
  } finally {
    await runtime?.SandboxManager.reset();
  }
}

function callersEnvironment({ shell, tools }: Setup): NodeJS.ProcessEnv {
  const { SEATMUX_NODE_OPTIONS, ...env } = process.env;
  return {
    ...env,
    NODE_OPTIONS: SEATMUX_NODE_OPTIONS || undefined,
    SHELL: env.SHELL === shell ? tools.bash : env.SHELL,
  };
}

async function reach(path: string, script: string): Promise<Supervisor> {
  const socket = await tryConnect(path);
  if (!socket) throw new Error('Its seat has ended.');
  const send = (message: FromRunner): void => void socket.write(`${JSON.stringify(message)}\n`);
  const connections: ((answer: Answer) => void)[] = [];
  const told = new Set<string>();
  const lines = createInterface({ input: socket }).on('error', () => {});
  const gone = new Promise((resolve) => socket.on('close', resolve));
  const bounds = new Promise<Bounds | undefined>((resolve, reject) => {
    void gone.then(() => reject(new Error('Its seat has ended.')));
    lines.on('line', (line) => {
      const message = JSON.parse(line) as ToRunner;
      if (message.type === 'connection') connections[message.id]?.(message.answer);
      else if (message.type === 'run') resolve(message.bounds);
      else reject(new Error(message.message));
    });
  });
  send({ script });
  return {
    bounds,
    gone,
    async mayConnect({ host, port }) {
      const answer = await new Promise<Answer>((resolve) => send({ id: connections.push(resolve) - 1, host, port }));
      if (answer.decision !== 'deny') return answer.decision === 'allow';
      // The program sees only that the proxy refused, so write the reason to the command's stderr.
      const line = `seatmux: The connection to ${host}:${port} was denied. ${answer.reason ?? ''}`.trim();
      if (!told.has(line)) process.stderr.write(`${line}\n`);
      told.add(line);
      return false;
    },
  };
}

/** No host is listed here, so the supervisor is asked about each. */
async function startProxy({ SandboxManager }: typeof Runtime, setup: Setup, supervisor: Supervisor): Promise<void> {
  const { proxyFolder, tools } = setup;
  // The library adds its own rules for the current folder and HOME. Point both at the proxy folder, so that only the
  // bounds apply.
  process.chdir(proxyFolder);
  Object.assign(process.env, { HOME: proxyFolder, TMPDIR: proxyFolder, PATH: `${dirname(tools.bash)}:/usr/bin:/bin` });
  const config = {
    network: { allowedDomains: [], deniedDomains: [], allowLocalBinding: true },
    filesystem: { allowWrite: [], denyWrite: [], denyRead: [] },
    bwrapPath: tools.bwrap,
    socatPath: tools.socat,
    ripgrep: { command: tools.rg ?? 'rg' },
  };
  const start = (): Promise<void> => SandboxManager.initialize(config, supervisor.mayConnect);
  // Retry once: the library gives socat less than a second to start, which a busy machine can miss.
  await start().catch(() => SandboxManager.reset().then(start));
}

async function confined(
  { SandboxManager }: typeof Runtime,
  { proxyFolder, tools }: Setup,
  bounds: Bounds,
  argv: string[],
  env: NodeJS.ProcessEnv,
): Promise<string[]> {
  const { writable, readOnly, hidden, shown, unixSockets } = bounds;
  // If the library cannot block Unix sockets, it only warns. Treat that as an error.
  const [warning] = SandboxManager.checkDependencies().warnings;
  if (warning && !unixSockets) throw new Error(warning);
  const config = SandboxManager.getConfig()!;
  SandboxManager.updateConfig({
    ...config,
    network: { ...config.network, allowAllUnixSockets: unixSockets },
    filesystem: { allowWrite: writable, denyWrite: [...readOnly, proxyFolder], denyRead: hidden, allowRead: shown },
  });
  const script = [
    awaitProxy,
    ...Object.entries(variablesInside(bounds, env)).map(([name, value]) => `export ${name}=${shellWord(value)}`),
    `exec ${argv.map(shellWord).join(' ')}`,
  ];
  return ['/bin/sh', '-c', `exec ${await SandboxManager.wrapWithSandbox(script.join('\n'), tools.bash)}`];
}
