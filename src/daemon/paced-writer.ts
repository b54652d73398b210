import type { Socket } from 'node:net';
import { SocketMessageWriter, type Message } from 'vscode-jsonrpc/node';

const mostUnsent = 32;

/** Applies backpressure: stops reading requests from a client that does not read its replies. */
export class PacedWriter extends SocketMessageWriter {
  private unsent = 0;

  constructor(private readonly client: Socket) {
    super(client);
  }

  override async write(message: Message): Promise<void> {
    if (++this.unsent > mostUnsent) this.client.pause();
    try {
      // The library would write the header and the body apart, and so wake the client twice.
      const body = JSON.stringify(message);
      const frame = `Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`;
      await new Promise<void>((resolve, reject) =>
        this.client.write(frame, (error) => (error ? reject(error) : resolve())),
      );
    } catch (error) {
      this.fireError(error, message);
      throw error;
    } finally {
      if (--this.unsent <= mostUnsent) this.client.resume();
    }
  }
}
