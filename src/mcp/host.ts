import { processTable } from '../process/process-table.ts';
import { limits } from '../protocol/limits.ts';

export interface Host {
  /** The provider's id where the host is one of the CLIs that can be a seat. */
  name: string;
  /** Safely under the time that it gives a tool call. */
  waitSeconds: number;
  replyBytes: number;
  /** A longer reply is not repeated as text. */
  textBytes?: number;
}

const clientNames: Record<string, string> = { 'claude-code': 'claude', 'codex-mcp-client': 'codex' };

export interface HostFlags {
  host?: string;
  largeReplies?: boolean;
}

/** These cut a longer reply. */
const replyLimits = new Map<string, number>([
  ['codex', limits.codexReplyBytes],
  ['grok', limits.shortReplyBytes],
  ['pi', limits.shortReplyBytes],
]);

export function describeHost({ host, largeReplies }: HostFlags, client?: { name: string; version: string }): Host {
  const given = (host ?? client?.name ?? 'unknown').toLowerCase().slice(0, 40);
  const name = Object.hasOwn(clientNames, given) ? clientNames[given]! : given;
  // An older Codex passes over the setting that raises its limit.
  const isDeaf = name === 'codex' && Number(/^0\.(\d+)/.exec(client?.version ?? '')?.[1]) < 153;
  return {
    name,
    waitSeconds: name === 'claude' || name === 'codex' ? 270 : 50,
    replyBytes: largeReplies && !isDeaf ? limits.replyBytes : (replyLimits.get(name) ?? limits.replyBytes),
    // Codex shows its model the structured reply, and the person the text. A script of its model prints both.
    textBytes: client?.name === 'codex-mcp-client' ? 2000 : undefined,
  };
}

/** Works out which chat is calling, from the best source to the worst. */
export class BossIdentity {
  private lastGiven?: string;
  private hostProcess?: Promise<string>;

  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly parentPid: number,
  ) {}

  async of(given: string | undefined, threadId: unknown): Promise<string> {
    const { SEATMUX_HOST_SESSION_ID, AGENTNAVE_HOST_SESSION_ID, CLAUDE_CODE_SESSION_ID } = this.env;
    this.lastGiven = given ?? this.lastGiven;
    const named = [
      this.lastGiven,
      threadId,
      SEATMUX_HOST_SESSION_ID,
      AGENTNAVE_HOST_SESSION_ID,
      CLAUDE_CODE_SESSION_ID,
    ];
    return (
      named.find((id): id is string => typeof id === 'string' && id !== '') ??
      (this.hostProcess ??= this.nameHostProcess())
    );
  }

  private async nameHostProcess(): Promise<string> {
    const parent = await processTable.one(this.parentPid);
    return `process-${this.parentPid}-${parent?.started}`;
  }
}
