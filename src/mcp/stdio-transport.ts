import type { Readable, Writable } from 'node:stream';
import { deserializeMessage, serializeMessage } from '@modelcontextprotocol/sdk/shared/stdio.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { limits } from '../protocol/limits.ts';
import { Refusal } from '../protocol/refusal.ts';
import { shapeFault } from '../text/json-shape.ts';
import { edgeBytes, lineReader } from '../text/lines.ts';
import { refusalResult } from './result.ts';

const id = String.raw`"id": ?(\d+|"[\w-]*")`;
const idAtStart = new RegExp(String.raw`^\{(?:"\w+": ?"[^"]*", ?)*${id}`);
const idAtEnd = new RegExp(String.raw`${id}(?:, ?"\w+": ?"[^"]*")*\}\s*$`);

/**
 * Differs from the SDK's transport in two ways. It reports when a reply has been written, which is when a result counts
 * as received. It also refuses an oversized message instead of closing the connection.
 */
export class StdioTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  private readonly awaited = new Map<RequestId, (written: boolean) => void>();

  constructor(
    private readonly stdin: Readable,
    private readonly stdout: Writable,
  ) {}

  start(): Promise<void> {
    const read = lineReader(limits.lineBytes, {
      line: (text) => this.receive(text),
      skipped: (start, end) => this.refuse(`is larger than ${limits.lineBytes / 2 ** 20} MiB`, start, end),
    });
    this.stdin.on('data', read).on('end', () => void this.close());
    for (const stream of [this.stdin, this.stdout]) stream.on('error', () => void this.close());
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    // From here on, only the write's result counts, and an abort is ignored: a host may disconnect as soon as it has
    // read the reply.
    const tell = 'result' in message ? this.take(message.id) : undefined;
    return new Promise((resolve) => {
      this.stdout.write(serializeMessage(message), (error) => resolve(tell?.(!error)));
    });
  }

  close(): Promise<void> {
    this.stdin.destroy();
    return Promise.resolve(this.onclose?.());
  }

  /**
   * Resolves to whether the reply was written. A call that is cancelled first gets no reply, so it resolves to false.
   */
  written(requestId: RequestId, signal: AbortSignal): Promise<boolean> {
    if (signal.aborted) return Promise.resolve(false);
    signal.addEventListener('abort', () => this.take(requestId)?.(false));
    return new Promise((resolve) => this.awaited.set(requestId, resolve));
  }

  private take(requestId: RequestId): ((written: boolean) => void) | undefined {
    const tell = this.awaited.get(requestId);
    this.awaited.delete(requestId);
    return tell;
  }

  private receive(text: string): void {
    if (text.trim() === '') return;
    const fault = shapeFault(text, limits.requestValues);
    if (fault) return this.refuse(fault, text.slice(0, edgeBytes), text.slice(-edgeBytes));
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(text);
    } catch {
      return void this.send({
        jsonrpc: '2.0',
        error: { code: ErrorCode.ParseError, message: 'That line is not a JSON-RPC message.' },
      });
    }
    this.onmessage?.(message);
  }

  private refuse(fault: string, start: string, end: string): void {
    const found = (idAtStart.exec(start) ?? idAtEnd.exec(end))?.[1];
    const refusal = new Refusal('too_large', `The request ${fault}.`, {
      next: 'Put the long material in a file in the temp folder, and give its path in the brief.',
    });
    void this.send(
      found
        ? { jsonrpc: '2.0', id: JSON.parse(found) as RequestId, result: refusalResult(refusal) }
        : { jsonrpc: '2.0', error: { code: ErrorCode.InvalidRequest, message: refusal.message } },
    );
  }
}
