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

/** The chats that have called through this front. The supervisor takes the caller from the connection, so each has its own. */
export class Chats {
  private readonly all = new Map<string, Chat>();
  /** A ring goes to whichever chat the host shows now. After `/clear`, an earlier chat's news must not ring there. */
  private latest?: { id: string; origin: CallOrigin };

  constructor(
    private readonly options: Omit<ClientOptions, 'caller'>,
    private readonly settings: () => Settings,
  ) {}

  /** The chat that is making a call. */
  calling(id: string, host: string, origin: CallOrigin): Chat {
    this.latest = { id, origin };
    const chat = this.all.get(id) ?? this.open(id, host);
    this.all.set(id, chat);
    return chat;
  }

  /** The host has gone, so nothing more is rung or restarted. */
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
