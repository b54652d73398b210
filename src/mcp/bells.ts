// How to make each host start a turn, and when a host must not be rung.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../process/machine.ts';
import { startCommand } from '../process/short-command.ts';
import { tryConnect } from '../process/socket-path.ts';
import { providerSettings, type Settings } from '../settings/schema.ts';
import { decodeText } from '../text/decode.ts';

/** Sends a line to the boss's chat. Resolves to whether the host accepted it. */
export type Bell = (line: string) => Promise<boolean>;

/** What a tool call reveals about the chat that made it. */
export interface CallOrigin {
  /** The host's MCP client name. Unlike a flag or a variable, it cannot be inherited by another program. */
  clientName: string | undefined;
  meta: unknown;
  env: NodeJS.ProcessEnv;
}

const patienceMs = 15_000;

/** Returns undefined if this chat cannot or must not be rung. */
export function bellFor({ clientName, meta, env }: CallOrigin, settings: Settings): Bell | undefined {
  if (clientName === 'claude-code' && settings.wake_boss !== false) return claudeBell(env);
  // Codex shows a ring as the person's own words, and may run it unseen just after `/new` or `/quit`.
  if (clientName === 'codex-mcp-client' && settings.wake_boss === true) return codexBell(meta, env, settings);
  return undefined;
}

/** Claude Code gives its MCP servers a socket for messages from other sessions. It closes the socket when it quits. */
function claudeBell(env: NodeJS.ProcessEnv): Bell | undefined {
  const { CLAUDE_CODE_ENTRYPOINT, CLAUDE_CODE_MESSAGING_SOCKET: path, CLAUDE_CODE_MESSAGING_TOKEN: token } = env;
  // `claude -p` and the SDKs have the socket too, under other entry points.
  if (CLAUDE_CODE_ENTRYPOINT !== 'cli' || !path || !token || holdsMessages(env)) return undefined;
  return async (content) => {
    const socket = await tryConnect(path);
    if (!socket) return false;
    const lines = [
      { type: 'auth', token },
      { type: 'user', message: { role: 'user', content } },
    ];
    socket.setTimeout(patienceMs, () => socket.destroy()).resume();
    socket.end(lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
    if (!socket.closed) await once(socket, 'close');
    return socket.writableFinished;
  };
}

const inboundSchema = z.object({ crossSessionInbound: z.string() });

/** Claude Code does not tell a sender that it held back or refused a message, so read its settings to find out. */
function holdsMessages({ CLAUDE_CONFIG_DIR, CLAUDE_PROJECT_DIR, HOME }: NodeJS.ProcessEnv): boolean {
  const files = [
    join(CLAUDE_CONFIG_DIR || join(HOME || homedir(), '.claude'), 'settings.json'),
    ...['settings.json', 'settings.local.json'].map((name) => join(CLAUDE_PROJECT_DIR ?? '.', '.claude', name)),
  ];
  return files.some((file) => {
    try {
      return inboundSchema.parse(JSON.parse(decodeText(readFileSync(file)))).crossSessionInbound !== 'accept';
    } catch {
      return false;
    }
  });
}

/**
 * Matches a turn started by the person or by a ring. `codex exec` and subagents send other values, and never answer a
 * ring.
 */
const interactiveTurnSchema = z.object({
  threadId: z.string().regex(/^\w[\w-]*$/),
  'x-codex-turn-metadata': z.object({ thread_source: z.literal('user'), turn_trigger: z.enum(['user', 'queue']) }),
});

function codexBell(meta: unknown, env: NodeJS.ProcessEnv, settings: Settings): Bell | undefined {
  const threadId = interactiveTurnSchema.safeParse(meta).data?.threadId;
  if (threadId === undefined) return undefined;
  const { command = ['codex'] } = providerSettings(settings, 'codex');
  return async (line) => {
    const argv = [...command, 'queue', '--thread', threadId, '--message', line];
    const { child, result } = startCommand({ argv, cwd: '/', env: env as Environment });
    const timer = setTimeout(() => child.kill(), patienceMs);
    return (await result.finally(() => clearTimeout(timer))).code === 0;
  };
}
