import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { lstat, mkdir, mkdtemp, readFile, realpath, rm, stat, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, isAbsolute, join } from 'node:path';
import which from 'which';
import { endTree, membersAmong } from './end-tree.ts';
import type { Child, Command, Environment, Machine, RunResult, Sandbox, TerminalChild } from './machine.ts';
import { bossVariable, commandVariable, linkVariable, seatVariable, supervisorVariable } from './marker.ts';
import { lineageOf, type ProcessRow } from './process-table.ts';
import { spawnInTerminal, spawnWithSockets, type Local, type ProofFor } from './pty-child.ts';
import { listSandboxFiles, removeSandboxFiles } from './sandbox/leftovers.ts';
import { LocalSandbox } from './sandbox/local-sandbox.ts';
import { seatMarkOf, stamped, stampFor, stampVariable, withOwnMarkers } from './shared-servers.ts';
import { startCommand, unlessAborted } from './short-command.ts';
import { Sightings } from './sightings.ts';
import { startWatchdog, type Watchdog } from './watchdog.ts';

interface LocalMachineOptions {
  homeId: string;
  /** Where scratch folders are made. */
  scratch?: string;
  /** Runs seatmux itself, for the watchdog and the sandbox. */
  ownCommand?: string[];
}

export class LocalMachine implements Machine {
  readonly isConnected = true;
  readonly sandbox: Sandbox;
  private readonly runId = randomUUID();
  /** The marker of each running process tree, by the pid of its leader. */
  private readonly leaders = new Map<number, { variable: string; mark: string }>();
  private readonly sightings = new Sightings(() => {
    this.guard();
    this.keepSightings();
  });
  private watchdog?: Watchdog;

  constructor(private readonly options: LocalMachineOptions) {
    const { ownCommand = ['seatmux'], scratch } = options;
    this.sandbox = new LocalSandbox(this, [...ownCommand, 'confine'], (files) => {
      if (scratch) listSandboxFiles(scratch, this.runId, files);
    });
  }

  get homeId(): string {
    return this.options.homeId;
  }

  connect(): Promise<undefined> {
    return Promise.resolve(undefined);
  }

  inherited(env: Environment): Environment {
    return env;
  }

  homeBeside(home: string): string {
    return home;
  }

  /** Nothing to do on this machine: the watchdog and `sweep` end leftover processes. */
  endLeftovers(): Promise<void> {
    return Promise.resolve();
  }

  spawn(command: Command, seatId: string, onTerminal: (text: string) => void): Promise<Local<Child>> {
    return this.marking(command, seatVariable, seatId, (marked, proofFor) =>
      spawnWithSockets(marked, { proofFor, onTerminal }),
    );
  }

  /** Like `spawn`, for the command that holds a link to another machine open. It is not marked as a seat. */
  spawnLink(command: Command, onTerminal: (text: string) => void): Promise<Child> {
    return this.marking(command, linkVariable, randomUUID(), (marked, proofFor) =>
      spawnWithSockets(marked, { proofFor, onTerminal }),
    );
  }

  readonly spawnInTerminal = this.inTerminalAs(seatVariable);
  readonly spawnBoss = this.inTerminalAs(bossVariable);

  async run(command: Command, signal?: AbortSignal): Promise<RunResult> {
    if (!signal) return startCommand(command).result;
    signal.throwIfAborted();
    const variable = commandVariable;
    const mark = `${this.options.homeId}:${randomUUID()}`;
    if (!this.watchdog) this.guard();
    const { child, result } = startCommand(this.marked(command, variable, mark), { detached: true });
    const { pid } = child;
    if (pid === undefined) return result;
    this.leaders.set(pid, { variable, mark });
    this.guard();
    try {
      return await unlessAborted(result, signal, () => endTree({ marker: `${variable}=${mark}`, leaders: [pid] }));
    } finally {
      this.leaders.delete(pid);
      this.guard();
    }
  }

  async locate(name: string, env: Environment): Promise<string | undefined> {
    // Drop relative PATH entries, which would resolve against the supervisor's folder instead of the client's.
    const path = (env.PATH ?? '').split(':').filter(isAbsolute).join(':') || '/usr/bin:/bin';
    return (await which(name, { path, nothrow: true })) ?? undefined;
  }

  async isFolder(path: string): Promise<boolean> {
    return (await this.folderId(path)) !== undefined;
  }

  async folderId(path: string): Promise<string | undefined> {
    const found = await stat(path, { bigint: true }).catch(() => undefined);
    return found?.isDirectory() ? `${found.dev}:${found.ino}` : undefined;
  }

  async mayFindAbove(folder: string, name: string): Promise<boolean> {
    const parts = (await this.realPath(folder))?.split('/') ?? [];
    const places = parts.map((_, index) => [...parts.slice(0, index + 1), name].join('/'));
    return (await Promise.allSettled(places.map((place) => lstat(place)))).some(({ status }) => status === 'fulfilled');
  }

  async realPath(path: string): Promise<string | undefined> {
    try {
      return await realpath(path);
    } catch (error) {
      // If the path exists now and is not a symlink, it was created just after `realpath` failed.
      const isDanglingLink = (await lstat(path).catch(() => undefined))?.isSymbolicLink();
      if (isDanglingLink || (error as NodeJS.ErrnoException).code !== 'ENOENT') return undefined;
      const parent = await this.realPath(dirname(path));
      return parent && join(parent, basename(path));
    }
  }

  tempFolder(env: Environment): string {
    return env.TMPDIR || '/tmp';
  }

  makeScratch(): Promise<string> {
    return mkdtemp(join(this.options.scratch ?? tmpdir(), 'seatmux-'));
  }

  async writeFile(path: string, text: string): Promise<void> {
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text, { mode: text.startsWith('#!') ? 0o777 : 0o666 });
  }

  async removeScratch(folder: string): Promise<void> {
    await rm(folder, { recursive: true, force: true }).catch(() => {});
  }

  /**
   * A shortcut that covers most of a seat's processes, without the walk through ancestors that `isInsideSeat` needs.
   */
  isInSeatSession({ leader }: ProcessRow): boolean {
    return this.leaders.get(leader)?.variable === seatVariable;
  }

  /** Whether a process descends from a seat of this home. Some hosts strip the marker from their MCP servers. */
  async isInsideSeat(pid: number, env: Environment): Promise<boolean> {
    if ((await seatMarkOf(pid, env))?.startsWith(`${this.options.homeId}:`)) return true;
    const seats = [...this.leaders].filter(([, { variable }]) => variable === seatVariable);
    if (seats.length === 0) return false;
    // A session that a seat opened in the person's own tmux server has only the stamp.
    const stamp = (await withOwnMarkers(env))[stampVariable];
    if (seats.some(([, { mark }]) => stamp === stampFor(seatVariable, mark))) return true;
    const lineage = await lineageOf(pid);
    return seats.some(([leader]) =>
      membersAmong(lineage, { leaders: [leader], seen: this.sightings.of(leader) }).some((row) => row.pid === pid),
    );
  }

  /**
   * Ends the processes that an earlier supervisor left: seats, bosses, links and abortable commands. Call it before the
   * first `spawn`.
   */
  async sweep(): Promise<void> {
    const markers = [seatVariable, bossVariable, linkVariable, commandVariable].map(
      (variable) => `${variable}=${this.options.homeId}:`,
    );
    const kept = this.sightingsFile && (await readFile(this.sightingsFile, 'utf8').catch(() => ''));
    await Promise.all(markers.map((marker) => endTree({ marker, leaders: [], seen: kept?.split(' ') })));
    if (this.options.scratch) removeSandboxFiles(this.options.scratch);
  }

  /** Does the watchdog's clean-up before an orderly exit, which saves starting a process. Start nothing afterwards. */
  async close(): Promise<void> {
    if (!this.watchdog) return;
    const marker = `${supervisorVariable}=${this.runId}`;
    await endTree({ marker, leaders: [...this.leaders.keys()], seen: this.sightings.all });
    if (this.options.scratch) removeSandboxFiles(this.options.scratch, this.runId);
    this.watchdog.dismiss();
  }

  private inTerminalAs(variable: string): Machine['spawnInTerminal'] {
    return (command, id, size, onTerminal) =>
      this.marking(command, variable, id, (marked, proofFor) =>
        spawnInTerminal(marked, { size, proofFor, onTerminal }),
      );
  }

  /** Starts a process with our markers, and registers it with the watchdog for as long as it runs. */
  private async marking<Started extends Local<TerminalChild>>(
    command: Command,
    variable: string,
    id: string,
    start: (command: Command, proofFor: ProofFor) => Started | Promise<Started>,
  ): Promise<Started> {
    const mark = `${this.options.homeId}:${id}`;
    const marker = `${variable}=${mark}`;
    this.guard();
    const child = await start(this.marked(command, variable, mark), (pid) => ({
      marker,
      leaders: [pid],
      seen: this.sightings.of(pid),
    }));
    this.leaders.set(child.pid, { variable, mark });
    this.sightings.watch(child.pid);
    this.guard();
    void child.exited.then(() => {
      this.leaders.delete(child.pid);
      this.sightings.forget(child.pid);
      this.guard();
    });
    return child;
  }

  private marked(command: Command, variable: string, mark: string): Command {
    const env = { ...stamped(command.env, variable, mark), [variable]: mark, [supervisorVariable]: this.runId };
    return { ...command, env };
  }

  private guard(): void {
    const { ownCommand } = this.options;
    if (!ownCommand) return;
    this.watchdog ??= startWatchdog([...ownCommand, 'sweep', this.runId]);
    this.watchdog.report([...this.leaders.keys(), ...this.sightings.all]);
  }

  private get sightingsFile(): string | undefined {
    return this.options.scratch && join(this.options.scratch, 'sightings');
  }

  /** Saves the sightings for the next supervisor, in case the watchdog is killed too. */
  private keepSightings(): void {
    try {
      if (this.sightingsFile) writeFileSync(this.sightingsFile, this.sightings.all.join(' '));
    } catch {
      // The watchdog still has them.
    }
  }
}
