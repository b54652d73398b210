import { join } from 'node:path';
import { toml } from './files/toml.ts';
import type { Host } from './host.ts';

export const grok: Host = {
  id: 'grok',
  registration({ command, args, env, toolTimeoutSeconds }, surroundings) {
    const folder = surroundings.env.GROK_HOME || join(surroundings.userHome, '.grok');
    const config = { file: join(folder, 'config.toml'), format: toml };
    return {
      server: {
        ...config,
        path: ['mcp_servers', 'seatmux'],
        off: { path: ['mcp_servers', 'seatmux', 'enabled'] },
        value: { command, args, env, tool_timeout_sec: toolTimeoutSeconds },
      },
      approval: { ...config, path: ['permission', 'allow'], value: new Set(['MCPTool(seatmux__*)']) },
      skillsFolder: join(folder, 'skills'),
    };
  },
};
