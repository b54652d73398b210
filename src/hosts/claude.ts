import { join } from 'node:path';
import { json } from './files/json.ts';
import type { Need, PaneHost, ServerEntry } from './host.ts';

const allTools = 'mcp__seatmux';

function entry({ command, args, env, toolTimeoutSeconds }: ServerEntry): Record<string, unknown> {
  // Without `alwaysLoad`, the model has to search for each tool before it can call it.
  return { command, args, env, timeout: toolTimeoutSeconds * 1000, alwaysLoad: true };
}

/** Allows seatmux's tools in a `settings.json` of Claude Code's kind, which CodeBuddy has too. */
export function approvalIn(folder: string, format: Need['format']): Need {
  return {
    file: join(folder, 'settings.json'),
    format,
    path: ['permissions', 'allow'],
    value: new Set([allTools]),
    off: { path: ['permissions', 'deny'], rules: [allTools, `${allTools}__*`] },
  };
}

export const claudeFolder = (env: NodeJS.ProcessEnv, userHome: string): string =>
  env.CLAUDE_CONFIG_DIR || join(userHome, '.claude');

export const claude: PaneHost = {
  id: 'claude',
  registration(server, { env, userHome }) {
    const folder = claudeFolder(env, userHome);
    return {
      server: {
        file: join(env.CLAUDE_CONFIG_DIR || userHome, '.claude.json'),
        format: json,
        path: ['mcpServers', 'seatmux'],
        value: entry(server),
        choices: ['alwaysLoad'],
      },
      approval: approvalIn(folder, json),
      skillsFolder: join(folder, 'skills'),
    };
  },
  connecting(server) {
    // Both flags take lists, so they are written with `=`. Otherwise they would swallow the person's own arguments.
    return [`--mcp-config=${JSON.stringify({ mcpServers: { seatmux: entry(server) } })}`, `--allowedTools=${allTools}`];
  },
};
