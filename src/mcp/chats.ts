import { Attendance } from '../client/attendance.ts';
import { Client, type ClientOptions } from '../client/client.ts';
import type { Settings } from '../settings/schema.ts';
import { bellFor, type CallOrigin } from './bells.ts';
import { Ringer } from './ringer.ts';

export interface Chat {
  client: Client;
  attendance: Attendance;
  ringer: Ringer;
}

/**
 * The chats that have called this MCP server. Each chat has its own connection, because the supervisor identifies a
 * caller by its connection.
 */
export class Chats {
  private readonly all = new Map<string, Chat>();
  /**
   * The chat that called last. A ring reaches whichever chat the host is showing, so after `/clear` an earlier chat
   * must not be rung.
   */
  private latest?: { id: string; origin: CallOrigin };

  constructor(
    private readonly options: Omit<ClientOptions, 'caller'>,
    private readonly settings: () => Settings,
  ) {}

  /** Returns the calling chat, and records it as the latest. */
  calling(id: string, host: string, origin: CallOrigin): Chat {
    this.latest = { id, origin };
    const chat = this.all.get(id) ?? this.open(id, host);
    this.all.set(id, chat);
    return chat;
  }

  /** Call when the host has disconnected. Stops ringing, and stops restarting the supervisor. */
  leave(): void {
    this.latest = undefined;
    for (const { attendance } of this.all.values()) attendance.close();
  }

  close(): void {
    for (const { client } of this.all.values()) client.close();
  }

  private open(id: string, host: string): Chat {
    const client = new Client({ ...this.options, caller: { kind: 'boss', id, host } });
    const attendance = new Attendance(client, this.options.home, () => ringer.notice());
    const ringer: Ringer = new Ringer(attendance, () =>
      this.latest?.id === id ? bellFor(this.latest.origin, this.settings()) : undefined,
    );
    return { client, attendance, ringer };
  }
}
