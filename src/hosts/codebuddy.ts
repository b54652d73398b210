import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { approvalIn } from './claude.ts';
import { jsonc } from './files/json.ts';
import type { Host } from './host.ts';

export const codebuddy: Host = {
  id: 'codebuddy',
  registration({ command, args, env }, { env: { CODEBUDDY_CONFIG_DIR }, userHome }) {
    const folder = CODEBUDDY_CONFIG_DIR || join(userHome, '.codebuddy');
    // CodeBuddy reads only the first of these files that exists, so creating a new one would hide the person's servers.
    const usual = join(folder, '.mcp.json');
    const file = [usual, join(folder, 'mcp.json'), join(userHome, '.codebuddy.json')].find(existsSync) ?? usual;
    return {
      server: {
        file,
        format: jsonc,
        path: ['mcpServers', 'seatmux'],
        value: { type: 'stdio', command, args, env, defer_loading: false },
        choices: ['defer_loading'],
      },
      approval: approvalIn(folder, jsonc),
      skillsFolder: join(folder, 'skills'),
    };
  },
};
