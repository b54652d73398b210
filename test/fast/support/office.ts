import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, watch, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';
import { shellParser } from '../../../src/core/policy/shell/syntax-tree.ts';
import type { Identity } from '../../../src/protocol/requests.ts';
import { locateHome, prepareHome } from '../../../src/settings/home.ts';
import { Agents, missing } from './agents.ts';
import { Client } from './client.ts';
import { Clock, realDelay } from './clock.ts';
import { Daemon, type Disk } from './daemon.ts';
import { agentCommand, FakeMachine, type ShellStep } from './machine.ts';
import type { Ground } from './supervisor.ts';

// Load the shell parser now, because `settle` cannot detect that its grammar is still compiling.
await shellParser();

export { refusal } from './client.ts';
export { days, minutes, seconds } from './clock.ts';

/**
 * The contents of the settings file. The providers `ann`, `bob` and `cat` always exist, and `providers` adds to them.
 */
type Settings = { providers?: Record<string, object> } & Record<string, unknown>;

/** A home with a real supervisor in this process, on a fake machine and clock. Only one can be open at a time. */
export async function office(settings: Settings = {}, extend?: Ground['extend']): Promise<Office> {
  const opened = new Office(settings, extend);
  onTestFinished(opened.close);
  await opened.listening();
  return opened;
}

/** The methods are arrows, so that a test can destructure them. */
export class Office {
  private readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'seatmux-fast-')));
  readonly project = join(this.root, 'project');
  readonly env = { HOME: this.root, PATH: '/usr/bin:/bin', GIT_CONFIG_NOSYSTEM: '1' };
  readonly home = locateHome(this.env);
  readonly agents = new Agents(() => this.settle());
  /** Every check and set-up that was started, oldest first. */
  readonly steps: ShellStep[] = [];
  readonly boss = this.client({ kind: 'boss', id: 'first', host: 'claude' });
  readonly person = this.client({ kind: 'user' });
  readonly script = this.client({ kind: 'script' });
  /** A client whose process descends from a seat, but that claims to be the person. */
  readonly nested = this.client({ kind: 'user' }, true);

  private readonly clock = new Clock();
  private readonly disk: Disk = { isFull: false, commits: 0 };
  private readonly log = vi.spyOn(console, 'error').mockImplementation(() => {});
  private readonly watcher;
  private daemon?: Daemon;
  private isClosed = false;

  constructor(
    private settings: Settings,
    private readonly extend?: Ground['extend'],
  ) {
    prepareHome(this.home);
    for (const folder of [this.project, this.home.scratch]) mkdirSync(folder);
    this.writeSettings();
    this.watcher = watch(this.home.folder, (_, name) => name === 'config.json' && this.watcher.emit('settings'));
  }

  otherBoss = (id: string, host = 'codex') => this.client({ kind: 'boss', id, host });

  /** The latest check or set-up with this command line. */
  step = (line: string): ShellStep =>
    this.steps.findLast((step) => step.line === line) ?? missing(`${line} was not run.`);

  /** Replaces these top-level keys in the settings file. */
  configure = async (change: Settings): Promise<void> => {
    this.settings = { ...this.settings, ...change };
    // The supervisor's own file watcher sees the change at the same time as this watcher.
    const heard = once(this.watcher, 'settings');
    this.writeSettings();
    await Promise.race([heard, realDelay(2000, undefined, { ref: false })]);
    await this.settle();
  };

  /** Makes the project a repository with one commit. */
  useGit = (): void => {
    writeFileSync(join(this.root, '.gitconfig'), '[user]\nname = Test\nemail = test@example.com\n');
    const script = 'git init -q -b main --template= && echo Project >README.md && git add . && git commit -qm Start';
    execFileSync('/bin/sh', ['-c', script], { cwd: this.project, env: this.env });
  };

  /** Resolves once nothing more can happen until the test acts or time passes. */
  settle = async (): Promise<void> => {
    await this.clock.settle();
    // An exiting supervisor waits briefly to send its last replies, so fire timers until it has exited.
    while (this.daemon && !this.daemon.isListening && !this.daemon.isDead) await this.clock.nextTimer();
  };

  /** Advances the clock. As in real use, an idle supervisor exits meanwhile, and the next request starts another. */
  pass = async (ms: number): Promise<void> => {
    await this.clock.pass(ms);
    await this.settle();
  };

  /** Kills the supervisor and its children, and starts another on the same home. */
  crash = async (): Promise<void> => {
    this.daemon?.die();
    await this.listening();
    await this.settle();
  };

  /** Kills the supervisor just after the n-th commit from now. The next request starts another. */
  crashAtWrite = (n: number) => {
    const { disk } = this;
    const crashAt = (disk.crashAt = disk.commits + n);
    return { hasHappened: () => disk.commits >= crashAt, callOff: () => void (disk.crashAt = undefined) };
  };

  /** Every transaction fails and rolls back, until this is called with false. */
  failWrites = (isFull = true): void => void (this.disk.isFull = isFull);

  /** Simulates a newer client connecting. After the old supervisor has exited, the next request starts another. */
  upgrade = async () => {
    const daemon = await this.listening();
    (await daemon.wired).retire();
    await this.settle();
    return { hasMadeWay: () => daemon.isDead };
  };

  /** The supervisor that serves this home, which is started if there is none. */
  listening = async (): Promise<Daemon> => {
    while (!this.daemon?.isListening) {
      const last = this.daemon;
      if (last) await this.settle().then(() => last.gone);
      if (this.isClosed) missing('The test has ended.');
      if (this.daemon !== last) continue;
      const machine = new FakeMachine(this.home.scratch, this.agents, this.steps);
      this.daemon = new Daemon(this.home, this.env, machine, this.disk, this.clock, this.extend);
      await this.daemon.started;
    }
    return this.daemon;
  };

  /** Cleans up, and fails the test if the supervisor logged an unexpected error. */
  close = async (): Promise<void> => {
    if (this.isClosed) return;
    this.isClosed = true;
    this.daemon?.die();
    await this.clock.settle();
    const logged = this.log.mock.calls.filter((entry) => !String(entry).includes('SQLITE_FULL'));
    this.log.mockRestore();
    this.clock.restore();
    this.watcher.close();
    rmSync(this.root, { recursive: true, force: true });
    expect(logged).toEqual([]);
  };

  private client(identity: Identity, nested = false): Client {
    return new Client(this, { ...identity, env: this.env, nested });
  }

  private writeSettings(): void {
    const providers = { ...this.settings.providers };
    for (const id of ['ann', 'bob', 'cat'])
      providers[id] = { protocol: 'acp', command: [agentCommand, id], ...providers[id] };
    const draft = join(this.root, 'settings-draft');
    writeFileSync(draft, JSON.stringify({ ...this.settings, providers }));
    renameSync(draft, this.home.settings);
  }
}
