import { randomUUID } from 'node:crypto';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, onTestFinished } from 'vitest';
import { builtInIds } from '../../src/protocol/provider-ids.ts';
import { openBoss, type BossOptions } from './boss.ts';
import { builtCommand, runCommand } from './command.ts';
import { openSandbox, scriptedSeat } from './sandbox.ts';
import { joinSharedSupervisor } from './shared-supervisor.ts';
import type { OnEnd } from './shared.ts';
import { stopFromHere } from './socket-client.ts';
import { openTerminal, type TerminalOptions } from './terminal.ts';

/** Settings that turn the other built-in providers off. `doctor` would start every one, which takes many seconds. */
export const onlyClis = (...ids: string[]) => ({
  providers: Object.fromEntries(builtInIds.filter((id) => !ids.includes(id)).map((id) => [id, { enabled: false }])),
});

let spawnsServers = false;

/** Makes each boss start `seatmux mcp` as a process. Call it at the top of a file about the MCP server or crashes. */
export function spawnMcpServers() {
  beforeEach(() => {
    spawnsServers = true;
    return () => (spawnsServers = false);
  });
}

/**
 * The built command on a scratch home, with a boss connected over MCP. The providers are the real `claude` and
 * `codex` on the scripted model, and `scripted`, the scripted ACP seat. Everything is stopped when the test ends,
 * unless `onEnd` comes from `shared`. The boss's MCP server runs in the test's process, unless the file calls `spawnMcpServers`.
 */
export async function office(settings = {}, seatmux = builtCommand, onEnd: OnEnd = onTestFinished) {
  const box = await openSandbox();
  const isBuilt = seatmux === builtCommand;
  const isShared = isBuilt && onEnd === onTestFinished && joinSharedSupervisor(box);
  const { env, project } = box;
  const seatmuxHome = join(box.home, '.seatmux');
  const settingsFile = join(seatmuxHome, 'config.json');

  function configure({ providers = {}, ...rest }) {
    const scripted = { protocol: 'acp', command: scriptedSeat, ...providers.scripted };
    writeFileSync(`${settingsFile}.new`, JSON.stringify({ ...rest, providers: { ...providers, scripted } }));
    renameSync(`${settingsFile}.new`, settingsFile);
  }

  /** Runs a seatmux command with no terminal. */
  const script = (args, options = {}) => runCommand(args, { env, cwd: project, ...options }, seatmux);
  const json = async (...args) => JSON.parse((await script([...args, '--json'])).stdout);
  const stop = () => script(['stop', '--force']);
  if (!isShared) {
    onEnd(box.close);
    mkdirSync(seatmuxHome);
    onEnd(() => (isBuilt ? stopFromHere(env).catch(stop) : stop()));
  }
  configure(settings);

  async function anotherBoss(options: Partial<BossOptions> = {}) {
    const isInTest = isBuilt && !spawnsServers && !options.seatmux;
    const boss = await openBoss({ cwd: project, seatmux, isInTest, ...options, env: options.env ?? env });
    onEnd(boss.close);
    return boss;
  }

  /** Runs a seatmux command on a terminal. */
  const person = (args, options: TerminalOptions = {}) =>
    openTerminal([...seatmux, ...args], { env, cwd: project, ...options });

  const chat = isShared ? randomUUID() : 'first-chat';
  return {
    ...box,
    seatmuxHome,
    settingsFile,
    configure,
    script,
    json,
    person,
    anotherBoss,
    boss: await anotherBoss({ env: { ...env, SEATMUX_HOST_SESSION_ID: chat } }),
    /** Opens the control room. */
    room: (options: TerminalOptions = {}) => person([], options),
    supervisorPid: async () => (await json('status')).supervisor?.pid,
    /** How a task's prompts were closed, from history. */
    decisions: async ({ invocation_id }) => (await json('show', invocation_id)).decisions,
  };
}
