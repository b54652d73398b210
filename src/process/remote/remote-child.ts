import { randomUUID } from 'node:crypto';
import { PassThrough } from 'node:stream';
import { finished } from 'node:stream/promises';
import { Refusal } from '../../protocol/refusal.ts';
import { describeExit } from '../exit.ts';
import type { Child, Command, Exit } from '../machine.ts';
import { LinkLost } from './link-errors.ts';
import type { Link } from './link.ts';
import { endMarkedScript, listMarkedScript, markOf, sessionScript } from './scripts.ts';
import { splitter } from './split.ts';

const drainMs = 1000;
/** The far side needs up to three seconds for a process that ignores SIGTERM. */
const patienceMs = 4000;

interface Start {
  machine: string;
  command: Command;
  marker: string;
  onTerminal: (text: string) => void;
}

/**
 * A process on another machine. The object exists before the process runs, so that the link's questions can be
 * answered.
 */
export class RemoteChild implements Child {
  readonly input = new PassThrough().on('error', () => {});
  readonly output = new PassThrough();
  readonly exited: Promise<Exit>;
  /** The prefix's process on this machine. */
  private session?: Child;
  private readonly stopper = new AbortController();
  private code?: number;
  private isOver = false;

  constructor(
    private readonly link: Link,
    private readonly start: Start,
  ) {
    link.sessions++;
    this.exited = this.live()
      .catch((error: unknown): Exit => ({ code: 255, lost: Refusal.from(error) }))
      .then(async (exit) => {
        this.isOver = true;
        link.sessions--;
        await finished(this.output.end(), { signal: AbortSignal.timeout(drainMs) }).catch(() => {});
        return exit;
      });
  }

  isAlive(): boolean {
    const hasEnded = this.isOver || this.code !== undefined || this.stopper.signal.aborted || this.link.failure;
    return !hasEnded && (this.session?.isAlive() ?? true);
  }

  async end(): Promise<void> {
    this.stopper.abort();
    this.session?.input.destroy();
    // Its stdin may be too full for the far side to see that it has closed.
    const insist = async (): Promise<void> => {
      await this.link.run(endMarkedScript(this.start.marker)).catch(() => {});
      await this.session?.end();
    };
    const timer = setTimeout(() => void insist(), patienceMs);
    await this.exited;
    clearTimeout(timer);
  }

  async tree(): Promise<number[]> {
    const { stdout } = await this.link.run(listMarkedScript(this.start.marker));
    return stdout.split('\n').filter(Boolean).map(Number);
  }

  pauseUntil(resumed: Promise<void>): void {
    this.session?.pauseUntil(resumed);
  }

  type(text: string): void {
    (this.session ?? this.link).type(text);
  }

  /** Does nothing: the remote process has no terminal. */
  resize(): void {}

  private async live(): Promise<Exit> {
    const { link, stopper } = this;
    const { machine, command, marker, onTerminal } = this.start;
    await link.opening(onTerminal, stopper.signal);
    if (stopper.signal.aborted) return { code: 0 };

    const token = randomUUID();
    const session = await link.openSession(sessionScript(token, marker, command), onTerminal);
    this.session = session;
    session.output.on('data', this.reader(token, session));
    const followLink = (): void => void (link.failure && session.end());
    link.on('change', followLink);
    followLink();
    if (stopper.signal.aborted) void session.end();
    const exit = await session.exited;
    link.off('change', followLink);

    if (this.code !== undefined) return { code: this.code };
    if (stopper.signal.aborted) return exit;
    // Ping the link first. If the whole link is down, this throws its more precise error.
    await link.run();
    throw new LinkLost(machine, `The command that carried this process ${describeExit(exit)}.`);
  }

  private reader(token: string, session: Child): (chunk: Buffer) => void {
    let marks = 0;
    let code = '';
    return splitter(
      markOf(token),
      (bytes) => {
        if (marks === 1) this.output.write(bytes);
        if (marks === 2) code += bytes.toString();
      },
      () => {
        // Hold input back until the first mark, or the remote shell might read it as part of its script.
        if (++marks === 1) this.input.pipe(session.input, { end: false });
        if (marks === 3) this.code = Number(/\d+$/.exec(code)?.[0]);
      },
    );
  }
}
