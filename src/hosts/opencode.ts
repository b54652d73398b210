import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { jsonc } from './files/json.ts';
import type { Host } from './host.ts';

export const opencode: Host = {
  id: 'opencode',
  registration({ command, args, env, toolTimeoutSeconds }, surroundings) {
    const { OPENCODE_CONFIG_DIR, XDG_CONFIG_HOME } = surroundings.env;
    const folder = OPENCODE_CONFIG_DIR || join(XDG_CONFIG_HOME || join(surroundings.userHome, '.config'), 'opencode');
    const usual = join(folder, 'opencode.json');
    return {
      server: {
        file: [usual, `${usual}c`].find(existsSync) ?? usual,
        format: jsonc,
        path: ['mcp', 'seatmux'],
        off: { path: ['mcp', 'seatmux', 'enabled'] },
        value: { type: 'local', command: [command, ...args], environment: env, timeout: toolTimeoutSeconds * 1000 },
      },
      skillsFolder: join(folder, 'skills'),
    };
  },
};
