import { processTable } from '../process/process-table.ts';
import { limits } from '../protocol/limits.ts';

export interface Host {
  /** The provider's id, if the host is a CLI that can also be a seat. */
  name: string;
  /** The default wait, safely below the host's timeout for a tool call. */
  waitSeconds: number;
  replyBytes: number;
  /** A reply above this size is sent only as structured content, with no text copy. */
  textBytes?: number;
}

const clientNames: Record<string, string> = { 'claude-code': 'claude', 'codex-mcp-client': 'codex' };

export interface HostFlags {
  host?: string;
  largeReplies?: boolean;
}

/** Hosts that truncate replies above these sizes. */
const replyLimits = new Map<string, number>([
  ['codex', limits.codexReplyBytes],
  ['grok', limits.shortReplyBytes],
  ['pi', limits.shortReplyBytes],
]);

export function describeHost({ host, largeReplies }: HostFlags, client?: { name: string; version: string }): Host {
  const given = (host ?? client?.name ?? 'unknown').toLowerCase().slice(0, 40);
  const name = Object.hasOwn(clientNames, given) ? clientNames[given]! : given;
  // An older Codex ignores the setting that raises its limit.
  const ignoresRaisedLimit = name === 'codex' && Number(/^0\.(\d+)/.exec(client?.version ?? '')?.[1]) < 153;
  return {
    name,
    waitSeconds: name === 'claude' || name === 'codex' ? 270 : 50,
    replyBytes: largeReplies && !ignoresRaisedLimit ? limits.replyBytes : (replyLimits.get(name) ?? limits.replyBytes),
    // Codex shows the structured reply to its model and the text to the person. A script that the model writes prints
    // both.
    textBytes: client?.name === 'codex-mcp-client' ? 2000 : undefined,
  };
}

/** Identifies the calling chat, trying the most reliable source first. */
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
