import { limits } from '../../protocol/limits.ts';
import { messageOf } from '../../protocol/refusal.ts';
import { shapeFault } from '../../text/json-shape.ts';
import { lineReader } from '../../text/lines.ts';
import { safeText } from '../../text/safe-text.ts';
import type { Pipes, TurnEnd } from '../provider.ts';
import { parseJson } from './parsing.ts';

/** Enough for a first run that downloads itself, or starts slow MCP servers. */
export const handshakeMs = 120_000;
/** A banner may come before the handshake, so other output is not fatal at once. */
export const strayOutputMs = 5000;
const unreadBytes = 2 * limits.briefBytes;
const quotedLength = 500;

interface ChannelListener {
  /** Returns whether the object belongs to the protocol. */
  message(message: object): boolean;
  /** The process is of no further use. */
  broken(outcome: TurnEnd): void;
}

/** JSON lines in both directions, with the size limits and timeouts that every protocol needs. */
export class Channel {
  private stage: 'silent' | 'speaking' | 'closed' = 'silent';
  /**
   * The longest line is excluded from the limit on unread input, because one brief with images can exceed that limit.
   */
  private longestLine = 0;
  private stray = '';
  /** Quoted in the error if the program never writes a newline. */
  private firstBytes = '';
  private strayTimer?: NodeJS.Timeout;
  private readonly handshakeTimer = setTimeout(() => this.failLaunch(), handshakeMs).unref();

  constructor(
    private readonly pipes: Pipes,
    private readonly listener: ChannelListener,
  ) {
    pipes.output.once('data', (chunk: Buffer) => {
      this.firstBytes = chunk.toString('utf8', 0, quotedLength);
      this.strayTimer = setTimeout(() => this.failOnStrayOutput(), strayOutputMs).unref();
    });
    const readLines = lineReader(limits.lineBytes, {
      line: (text) => this.read(text),
      overflow: () => this.breakAtLimit(`is longer than ${limits.lineBytes / 2 ** 20} MiB`),
    });
    const onEnd = (): void => {
      this.failOnStrayOutput();
      this.close();
    };
    pipes.output.on('data', readLines).on('end', () => readLines(Buffer.from('\n')));
    pipes.output.on('end', onEnd).on('close', onEnd);
  }

  write(message: object): void {
    const { input } = this.pipes;
    if (input.writableLength <= unreadBytes + this.longestLine) {
      const line = `${JSON.stringify(message)}\n`;
      this.longestLine = Math.max(this.longestLine, line.length);
      return void input.write(line);
    }
    this.break({
      status: 'failed',
      code: 'output_limit_exceeded',
      message: `The CLI has left ${unreadBytes / 2 ** 20} MiB of its input unread.`,
    });
  }

  /** The handshake is over. From here on, silence is never a failure. */
  opened(): void {
    clearTimeout(this.handshakeTimer);
  }

  private read(line: string): void {
    if (this.stage === 'closed') return;
    const isObject = line.trimStart().startsWith('{');
    const fault = isObject && shapeFault(line, limits.lineValues);
    if (fault) return this.breakAtLimit(fault);
    const message = isObject ? (parseJson(line) as object | undefined) : undefined;
    try {
      const isProtocol = message !== undefined && this.listener.message(message);
      if (this.stage !== 'silent') return;
      if (isProtocol) this.stage = 'speaking';
      else if (this.stray.length < quotedLength) this.stray += `${line.slice(0, quotedLength)}\n`;
    } catch (error) {
      // A throw from a stream's listener would end the supervisor, and every other task with it.
      this.break({
        status: 'failed',
        code: 'provider_error',
        message: `The CLI's output could not be read: ${messageOf(error)}`,
      });
    }
  }

  private strayOutput(): string {
    return this.stage === 'silent'
      ? safeText(this.stray || this.firstBytes)
          .trim()
          .slice(0, quotedLength)
      : '';
  }

  private failOnStrayOutput(): void {
    if (this.strayOutput()) this.failLaunch();
  }

  private failLaunch(): void {
    const stray = this.strayOutput();
    const message = stray
      ? `The program does not speak the expected protocol. Instead of a handshake it wrote:\n${stray}`
      : `The CLI did not finish its handshake within ${handshakeMs / 1000} seconds.`;
    this.break({ status: 'failed', code: 'launch_error', message });
  }

  private breakAtLimit(fault: string): void {
    this.break({ status: 'failed', code: 'output_limit_exceeded', message: `The CLI wrote a line that ${fault}.` });
  }

  private break(outcome: TurnEnd): void {
    if (this.stage === 'closed') return;
    this.close();
    this.listener.broken(outcome);
  }

  private close(): void {
    this.stage = 'closed';
    clearTimeout(this.handshakeTimer);
    clearTimeout(this.strayTimer);
  }
}
