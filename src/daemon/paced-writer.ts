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
      await super.write(message);
    } finally {
      if (--this.unsent <= mostUnsent) this.client.resume();
    }
  }
}
