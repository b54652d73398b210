import { dirname, isAbsolute, join, resolve } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { shellWord } from '../../text/shell-word.ts';
import type { Attendant, Child, Command, Environment, Machine, RunResult, Sandbox } from '../machine.ts';
import { unlessAborted } from '../short-command.ts';
import { unreachable } from './link-errors.ts';
import { Link, type FarSide, type LinkOptions } from './link.ts';
import { sessionsOnLink } from './prefix.ts';
import { RemoteChild } from './remote-child.ts';
import { commandScript, endMarkedScript, locateScript, markedCommandScript, realPathScript } from './scripts.ts';

const lookAgainMs = 100;

interface Options extends LinkOptions {
  /** Variables for every process on that machine. */
  env: Environment;
}

/** A machine behind a command prefix that carries stdin and stdout. It needs nothing there but a POSIX shell. */
export class RemoteMachine implements Machine {
  readonly name: string;
  readonly sandbox: Sandbox = { check: () => this.noSandbox(), open: () => this.noSandbox() };
  /**
   * The first link runs the short commands. Another link opens only when all earlier links are at their session limit.
   */
  private links: Link[] = [];

  constructor(private readonly options: Options) {
    this.name = options.name;
  }

  get isConnected(): boolean {
    const [link] = this.links;
    return link?.far !== undefined && !link.failure;
  }

  async connect(env: Environment, attendant?: Attendant): Promise<string | undefined> {
    let [link] = this.links;
    if (!link || link.failure) {
      const first = (link = new Link(this.options, env, true));
      const all = (this.links = [first]);
      // Close the other links when the first fails, because it owns the scratch folders of all their seats.
      first.on('change', () => first.failure && all.slice(1).map((other) => other.close(first.failure?.message)));
    }
    attendant?.onKeyboard(link);
    await link.opening(attendant?.onTerminal, attendant?.signal);
    return link.question;
  }

  async disconnect(): Promise<void> {
    await Promise.all(this.links.map((link) => link.close()));
  }

  inherited(): Environment {
    const home = this.links[0]?.far?.home;
    return { ...(home && { HOME: home }), ...this.options.env };
  }

  homeBeside(): string {
    return join(this.main.far.home || this.main.far.temp, '.seatmux');
  }

  spawn(command: Command, seatId: string, onTerminal: (text: string) => void): Promise<Child> {
    // Each process gets a unique marker, so that cleaning up an earlier process of the seat does not end this one.
    const marker = `${this.markerOf(seatId)}${newId()}`;
    return Promise.resolve().then(
      () => new RemoteChild(this.linkWithRoom(), { machine: this.name, command, marker, onTerminal }),
    );
  }

  spawnInTerminal(): Promise<never> {
    return Promise.reject(noTerminalOn(this.name));
  }

  spawnBoss(): Promise<never> {
    return this.spawnInTerminal();
  }

  private noSandbox(): Promise<never> {
    const message = `The sandbox runs only on this machine, and the task is for ${this.name}.`;
    const next = `The person can set machines.${this.name}.tier to \`auto\`, which asks before commands.`;
    return Promise.reject(new Refusal('sandbox_unavailable', message, { next }));
  }

  async endLeftovers(seatId: string): Promise<void> {
    if ((await this.ask(endMarkedScript(this.markerOf(seatId)))) === undefined)
      throw new Error(`This thread's last process on ${this.name} will not end.`);
  }

  async run(command: Command, signal?: AbortSignal): Promise<RunResult> {
    if (!signal) return this.main.run(commandScript(command));
    signal.throwIfAborted();
    const link = this.main;
    const marker = this.markerOf(newId());
    const result = link.run(markedCommandScript(command, marker));
    return unlessAborted(result, signal, async () => {
      // Repeat until the command ends: the remote shell may not have started it yet, so no process has the marker.
      do if ((await link.run(endMarkedScript(marker))).code !== 0) return;
      while (!(await Promise.race([result, delay(lookAgainMs)])));
    });
  }

  locate(name: string, env: Environment): Promise<string | undefined> {
    return this.ask(locateScript(name, env.PATH));
  }

  async isFolder(path: string): Promise<boolean> {
    return isPath(path) && (await this.ask(`[ -d ${shellWord(path)} ]`)) !== undefined;
  }

  async folderId(path: string): Promise<string | undefined> {
    return isPath(path) ? this.ask(`cd ${shellWord(path)} && ls -di .`) : undefined;
  }

  /** Always true: a remote check would cost as much as the command that it could save. */
  mayFindAbove(): Promise<boolean> {
    return Promise.resolve(true);
  }

  async realPath(path: string): Promise<string | undefined> {
    const real = isPath(path) ? await this.ask(realPathScript(path)) : undefined;
    return real && resolve(real);
  }

  tempFolder(env: Environment): string {
    return env.TMPDIR || this.links[0]?.far?.temp || '/tmp';
  }

  async makeScratch(): Promise<string> {
    const folder = join(this.main.far.scratch, newId());
    await this.runOrThrow(`mkdir ${shellWord(folder)}`);
    return folder;
  }

  writeFile(path: string, text: string): Promise<void> {
    const write = `mkdir -p ${shellWord(dirname(path))} && printf %s ${shellWord(text)} >${shellWord(path)}`;
    return this.runOrThrow(text.startsWith('#!') ? `${write} && chmod +x ${shellWord(path)}` : write);
  }

  async removeScratch(folder: string): Promise<void> {
    await this.ask(`rm -rf -- ${shellWord(folder)}`).catch(() => {});
  }

  private get main(): Link & { far: FarSide } {
    const [link] = this.links;
    if (link?.failure) throw link.failure;
    if (!link?.far) throw unreachable(this.name, 'No link to it is open.');
    return link as Link & { far: FarSide };
  }

  private linkWithRoom(): Link {
    const { env } = this.main;
    const most = sessionsOnLink(this.options.via);
    const found = this.links.find(({ failure, sessions }) => !failure && sessions < most);
    if (found) return found;
    const link = new Link(this.options, env, false);
    this.links.push(link);
    return link;
  }

  private markerOf(seatId: string): string {
    return `${this.options.local.homeId}:${seatId}:`;
  }

  /** The script's stdout, or undefined if it fails. */
  private async ask(script: string): Promise<string | undefined> {
    const { code, stdout } = await this.main.run(script);
    return code === 0 ? stdout : undefined;
  }

  private async runOrThrow(script: string): Promise<void> {
    const { code, stderr } = await this.main.run(script);
    if (code !== 0) throw new Error(`On ${this.name}: ${stderr.trim()}`);
  }
}

/** Rejects a path with a NUL, which a shell would drop and so use another path. */
const isPath = (path: string): boolean => isAbsolute(path) && !path.includes('\0');

export function noTerminalOn(machine: string, next = 'Run it on this machine, or use another provider.'): Refusal {
  return new Refusal('unsupported', `This needs a terminal, and the link to ${machine} does not provide one.`, {
    next,
  });
}
