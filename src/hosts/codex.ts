import { join } from 'node:path';
import { limits } from '../protocol/limits.ts';
import { toml } from './files/toml.ts';
import type { PaneHost, ServerEntry } from './host.ts';

/** Codex counts four bytes per token. Dividing by two leaves room for the text in which Codex wraps a reply. */
const replyTokens = limits.replyBytes / 2;

function entry({ command, args, toolTimeoutSeconds }: ServerEntry): Record<string, unknown> {
  return {
    command,
    args,
    tool_timeout_sec: toolTimeoutSeconds,
    default_tools_approval_mode: 'approve',
    // Codex's current models would otherwise call the tools from a script,
    // which truncates output and yields after 30 s.
    omit_tools_from: ['code_mode', 'deferred'],
  };
}

export const codexFolder = (env: NodeJS.ProcessEnv, userHome: string): string =>
  env.CODEX_HOME || join(userHome, '.codex');

export const codex: PaneHost = {
  id: 'codex',
  registration(server, { env, userHome, toolNames }) {
    const folder = codexFolder(env, userHome);
    return {
      server: {
        file: join(folder, 'config.toml'),
        format: toml,
        path: ['mcp_servers', 'seatmux'],
        off: { path: ['mcp_servers', 'seatmux', 'enabled'] },
        value: {
          ...entry({ ...server, args: [...server.args, '--large-replies'] }),
          env: server.env,
          env_vars: new Set(server.passedOn),
          tools: Object.fromEntries(toolNames.map((name) => [name, { output_token_limit: replyTokens }])),
        },
        choices: ['default_tools_approval_mode', 'omit_tools_from'],
      },
      skillsFolder: join(folder, 'skills'),
    };
  },
  connecting(server) {
    const settings = {
      ...entry(server),
      ...Object.fromEntries(Object.entries(server.env).map(([name, value]) => [`env.${name}`, value])),
      env_vars: server.passedOn,
      enabled: true,
      // Otherwise a turn may start before the tools have loaded.
      // `setup` omits this from the permanent entry, where it would stop Codex from starting once seatmux has moved.
      required: true,
    };
    // TOML writes these values as JSON does.
    const overrides = Object.entries(settings).map(
      ([key, value]) => `mcp_servers.seatmux.${key}=${JSON.stringify(value)}`,
    );
    // A shared daemon would start the server with the environment of whichever terminal started it.
    return ['--no-daemon', ...overrides.flatMap((override) => ['-c', override])];
  },
};
