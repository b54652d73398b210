// The supervisor's side of the sandbox. It gives a CLI or a check an executable to use in place of bash. That
// executable starts a runner for each command, and this module tells the runner what the command may do.
import { once } from 'node:events';
import { mkdir, writeFile } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import * as z from 'zod';
import { newId } from '../../protocol/ids.ts';
import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { abridged } from '../../text/bytes.ts';
import { shellWord } from '../../text/shell-word.ts';
import type { Environment, Guard, Machine, Sandbox, SandboxShell } from '../machine.ts';
import { withShortPath } from '../socket-path.ts';
import { proxyFolderPrefix, type SandboxFiles } from './leftovers.ts';
import type { FromRunner, Setup, ToRunner } from './messages.ts';
import { Placeholders } from './placeholders.ts';
import { locateTools, otherTier } from './tools.ts';

const fromRunnerSchema: z.ZodType<FromRunner> = z.union([
  z.object({ script: z.string() }),
  z.object({ id: z.number(), host: z.string(), port: z.number().optional() }),
]);

export class LocalSandbox implements Sandbox {
  private readonly placeholders = new Placeholders();
  private readonly proxyFolders = new Set<string>();
  /** Successful trials, by set of tools. Failures are not cached, so the next task notices a fix. */
  private readonly tried = new Map<string, Promise<void>>();

  /** `runner` is the command that takes a `Setup` and the arguments of bash. */
  constructor(
    private readonly machine: Machine,
    private readonly runner: string[],
    private readonly onFiles: (files: SandboxFiles) => void,
  ) {}

  async check(env: Environment): Promise<void> {
    const key = JSON.stringify(await locateTools(this.machine, env, []));
    const trial = this.tried.get(key) ?? this.try(env);
    this.tried.set(key, trial);
    await trial.catch((error: unknown) => {
      this.tried.delete(key);
      throw error;
    });
  }

  async open(env: Environment, writable: string[], guard: Guard): Promise<SandboxShell> {
    const { machine } = this;
    const tools = await locateTools(machine, env, writable);
    const folder = await machine.makeScratch();
    const proxyFolder = proxyFolderPrefix + newId();
    const setup = { socket: join(folder, 'sandbox.sock'), shell: join(folder, 'bin/bash'), proxyFolder, tools };
    const runners = new Set<Socket>();
    const server = createServer((socket) => {
      runners.add(socket.on('close', () => runners.delete(socket)));
      this.serve(socket, guard);
    });
    const close = async (): Promise<void> => {
      server.close();
      for (const socket of runners) socket.destroy();
      await Promise.all([folder, proxyFolder].map((each) => machine.removeScratch(each)));
      this.proxyFolders.delete(proxyFolder);
      this.reportFiles();
    };
    this.proxyFolders.add(proxyFolder);
    this.reportFiles();
    try {
      await Promise.all([proxyFolder, dirname(setup.shell)].map((each) => mkdir(each, { mode: 0o700 })));
      await writeFile(setup.shell, this.scriptFor(setup), { mode: 0o700 });
      await withShortPath(setup.socket, (path) => once(server.listen(path), 'listening'));
      return { path: setup.shell, close };
    } catch (error) {
      await close();
      throw error;
    }
  }

  private reportFiles(): void {
    this.onFiles({ placeholders: this.placeholders.all, proxyFolders: [...this.proxyFolders] });
  }

  /**
   * Clears NODE_OPTIONS for the runner, which is outside the sandbox: a project could use it to load its own code
   * there.
   */
  private scriptFor(setup: Setup): string {
    const command = [...this.runner, JSON.stringify(setup)].map(shellWord).join(' ');
    return `#!/bin/sh\nSEATMUX_NODE_OPTIONS=$NODE_OPTIONS NODE_OPTIONS= exec ${command} "$@"\n`;
  }

  private serve(socket: Socket, guard: Guard): void {
    const send = (message: ToRunner): void => void socket.write(`${JSON.stringify(message)}\n`);
    const answer = async (line: string): Promise<void> => {
      const request = fromRunnerSchema.parse(JSON.parse(line));
      if ('host' in request)
        return send({
          type: 'connection',
          id: request.id,
          answer: await guard.mayConnect(request.host, request.port),
        });
      const bounds = await guard.boundsFor(request.script);
      if (bounds === 'outside') return send({ type: 'run' });
      if (socket.destroyed) return;
      const { paths: readOnly, release } = this.placeholders.hold(bounds);
      socket.on('close', release).on('close', () => this.reportFiles());
      this.reportFiles();
      send({ type: 'run', bounds: { ...bounds, readOnly } });
    };
    createInterface({ input: socket })
      .on('error', () => socket.destroy())
      .on('line', (line) => void answer(line).catch((error) => send({ type: 'refused', message: messageOf(error) })));
  }

  private async try(env: Environment): Promise<void> {
    const bounds = { writable: [], readOnly: [], hidden: [], shown: [], unixSockets: false };
    const guard: Guard = {
      boundsFor: () => Promise.resolve(bounds),
      mayConnect: () => Promise.resolve({ decision: 'deny' }),
    };
    const { code, stderr } = await this.open(env, [], guard).then(
      (shell) => this.machine.run({ argv: [shell.path, '-c', ':'], cwd: '/', env }).finally(() => shell.close()),
      (error: unknown) => ({ code: undefined, stderr: messageOf(error) }),
    );
    if (code === 0) return;
    const advice =
      process.platform === 'linux'
        ? 'It needs user namespaces: on Ubuntu, allow bwrap in AppArmor or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; a container has to allow them too.'
        : 'A sandbox cannot start inside another: run `seatmux stop`, then start seatmux from a terminal.';
    throw new Refusal('sandbox_unavailable', `The sandbox cannot run here: ${abridged(stderr.trim(), 600)}`, {
      next: `${advice} ${otherTier}`,
    });
  }
}
