import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { newId } from '../../protocol/ids.ts';
import { messageOf, type Refusal } from '../../protocol/refusal.ts';
import { safeText } from '../../text/safe-text.ts';
import { describeExit } from '../exit.ts';
import type { LocalMachine } from '../local-machine.ts';
import type { Child, Environment, Keyboard, RunResult } from '../machine.ts';
import { LinkLost, unreachable } from './link-errors.ts';
import { prefixFor } from './prefix.ts';
import { farShell, jobScript, linkScript, markOf, unsetScript } from './scripts.ts';
import { splitter } from './split.ts';

const keptLength = 2000;
const pingsPerTimeout = 2;
/** An unfinished line that looks like a question, as for a passphrase or a host key. */
const question = /[^\r\n]*[:?>] *$/;
/**
 * How long a line must stay unfinished to count as a question. An error written in pieces, such as `sh: exec: `, is
 * faster.
 */
const questionMs = 200;
/** The variables that the remote shell keeps when the prefix passes on its own environment. The rest are unset. */
const essential = /^(PATH|HOME|TMPDIR|USER|LOGNAME|SHELL|LANG|LC_\w+|PWD|OPTIND)$/;

export interface LinkOptions {
  name: string;
  via: string[];
  timeoutSeconds: number;
  local: LocalMachine;
}

export interface FarSide {
  home: string;
  temp: string;
  /** A private folder, which is removed when the link ends. */
  scratch: string;
}

interface LinkEvents {
  terminal: [text: string];
  /** The link has opened, ended or asked a question. */
  change: [];
}

/** One connection to another machine: a shell there that runs short commands, and the sessions that go with it. */
export class Link extends EventEmitter<LinkEvents> implements Keyboard {
  far?: FarSide;
  failure?: Refusal;
  sessions = 0;
  private child?: Child;
  private sessionPrefix: string[] = [];
  /** Runs before every script. */
  private prelude = '';
  private terminalText = '';
  private asked?: string;
  private askTimer?: NodeJS.Timeout;
  private lastJob = 0;
  private readonly jobs = new Map<number, { resolve(result: RunResult): void; reject(error: Refusal): void }>();
  private unansweredPings = 0;
  private readonly pingTimer: NodeJS.Timeout;
  private readonly ended: Promise<void>;

  constructor(
    private readonly options: LinkOptions,
    /** The environment of the prefix command. Every session uses the same one, so that all reach the same machine. */
    readonly env: Environment,
    isFirst: boolean,
  ) {
    super();
    this.setMaxListeners(0);
    this.pingTimer = setInterval(() => this.ping(), (options.timeoutSeconds * 1000) / pingsPerTimeout).unref();
    this.ended = this.live(isFirst).catch((error: unknown) => this.fail(messageOf(error)));
  }

  /** What the prefix asks on its terminal, while it waits for an answer. */
  get question(): string | undefined {
    return this.far ? undefined : this.asked;
  }

  /**
   * Settles once the link is open, or `signal` aborts. With `onTerminal`, it waits while questions are answered.
   * Without it, a question settles the promise too.
   */
  async opening(onTerminal?: (text: string) => void, signal?: AbortSignal): Promise<void> {
    const isSettled = (): boolean =>
      Boolean(this.far ?? this.failure) || signal?.aborted === true || (!onTerminal && this.question !== undefined);
    if (!isSettled()) {
      if (onTerminal) this.on('terminal', onTerminal);
      if (this.terminalText) onTerminal?.(this.terminalText);
      await new Promise<void>((resolve) => {
        const look = (): void => {
          if (!isSettled()) return;
          this.off('change', look);
          resolve();
        };
        this.on('change', look);
        signal?.addEventListener('abort', look);
      });
      if (onTerminal) this.off('terminal', onTerminal);
    }
    if (this.failure) throw this.failure;
  }

  /** The end of what the prefix wrote to its terminal, for an error message. */
  private get lastOutput(): string {
    return safeText(this.terminalText).trim().slice(-500);
  }

  isAlive(): boolean {
    return !this.far && !this.failure;
  }

  type(text: string): void {
    if (this.isAlive()) this.child?.type(text);
  }

  /** Runs a short script to its end. Without a script, this is a ping. */
  run(script?: string): Promise<RunResult> {
    return new Promise((resolve, reject) => {
      if (this.failure) return reject(this.failure);
      this.jobs.set(++this.lastJob, { resolve, reject });
      this.child?.input.write(jobScript(this.lastJob, script));
    });
  }

  /** Starts a script on a session of its own. */
  async openSession(script: string, onTerminal: (text: string) => void): Promise<Child> {
    const command = { argv: [...this.sessionPrefix, farShell], cwd: '/', env: this.env };
    const child = await this.options.local.spawn(command, newId(), onTerminal);
    child.input.write(`${this.prelude}\n${script}`);
    return child;
  }

  close(cause = 'seatmux closed it.'): Promise<void> {
    this.fail(cause);
    return this.ended;
  }

  private async live(isFirst: boolean): Promise<void> {
    const { via, local } = this.options;
    const { link, session, scratch } = await prefixFor(via, this.env, isFirst, local);
    this.sessionPrefix = session;
    try {
      const child = await local.spawnLink({ argv: [...link, farShell], cwd: '/', env: this.env }, (text) =>
        this.noteTerminalText(text),
      );
      this.child = child;
      if (this.failure) void child.end();
      const token = randomUUID();
      child.output.on('data', this.reader(token));
      child.input.write(linkScript(token, newId()));
      const exit = await child.exited;
      const words = this.lastOutput;
      this.fail(`${via[0]} ${describeExit(exit)}.${words && ` It wrote: ${words}`}`);
    } finally {
      if (scratch) await local.removeScratch(scratch);
    }
  }

  private reader(token: string): (chunk: Buffer) => void {
    let parts: Buffer[] = [];
    const fields: string[] = [];
    return splitter(
      markOf(token),
      (bytes) => {
        if (this.far) this.unansweredPings = 0;
        parts.push(bytes);
      },
      () => {
        fields.push(Buffer.concat(parts).toString());
        parts = [];
        if (this.far && fields.length === 3) this.finishJob(fields.splice(0));
        else if (fields.length === 5) this.open(fields.splice(0));
      },
    );
  }

  private open([, home = '', temp = '', scratch = '', inherited]: string[]): void {
    if (inherited) {
      // A prefix such as plain `env` passes on its whole environment, so unset what the person did not name in `via`.
      const isMeant = (name: string): boolean => this.options.via.some((word) => word.startsWith(`${name}=`));
      this.prelude = unsetScript(Object.keys(this.env).filter((name) => !essential.test(name) && !isMeant(name)));
      this.child?.input.write(`${this.prelude}\n`);
    }
    this.far = { home, temp, scratch };
    this.terminalText = '';
    this.unansweredPings = 0;
    this.emit('change');
  }

  private finishJob([head = '', stdout = '', stderr = '']: string[]): void {
    const [job = 0, code] = head.split(' ').slice(-2).map(Number);
    this.jobs.get(job)?.resolve({ code, stdout, stderr });
    this.jobs.delete(job);
  }

  private noteTerminalText(text: string): void {
    this.terminalText = (this.terminalText + text).slice(-keptLength);
    if (this.far) return;
    this.emit('terminal', text);
    this.asked = undefined;
    clearTimeout(this.askTimer);
    this.askTimer = setTimeout(() => {
      this.asked = question.exec(safeText(this.terminalText.slice(-300)))?.[0].trim();
      if (this.question !== undefined) this.emit('change');
    }, questionMs).unref();
  }

  /**
   * Counts missed pings instead of elapsed time, so that a laptop waking from sleep does not declare its links dead.
   */
  private ping(): void {
    const isBeingAsked = this.question !== undefined && this.listenerCount('terminal') > 0;
    this.unansweredPings = isBeingAsked ? -1 : this.unansweredPings + 1;
    // An open link may have work running, so its timeout is twice as long.
    const timeouts = this.far ? 2 : 1;
    if (this.unansweredPings >= pingsPerTimeout * timeouts) {
      const words = this.lastOutput;
      const seconds = this.options.timeoutSeconds * timeouts;
      this.fail(`It gave no answer for ${seconds} s.${words && ` ${this.options.via[0]} wrote: ${words}`}`);
    } else if (this.far) this.run().catch(() => {});
  }

  private fail(cause: string): void {
    if (this.failure) return;
    const { name } = this.options;
    this.failure = this.far ? new LinkLost(name, cause) : unreachable(name, cause);
    clearInterval(this.pingTimer);
    for (const job of this.jobs.values()) job.reject(this.failure);
    this.jobs.clear();
    void this.child?.end();
    this.emit('change');
  }
}
