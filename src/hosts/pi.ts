import { join } from 'node:path';
import { json } from './files/json.ts';
import type { Host } from './host.ts';

export const pi: Host = {
  id: 'pi',
  registration({ command, args, env, toolTimeoutSeconds }, { env: { PI_CODING_AGENT_DIR }, userHome }) {
    const folder = PI_CODING_AGENT_DIR?.replace(/^~(?=\/|$)/, () => userHome) || join(userHome, '.pi/agent');
    return {
      server: {
        file: join(folder, 'mcp.json'),
        format: json,
        path: ['mcpServers', 'seatmux'],
        off: { path: ['mcpServers', 'seatmux', 'enabled'] },
        // Unless `exposure` is `direct`, the model can call a tool only from a script.
        value: { command, args, env, timeout: toolTimeoutSeconds, exposure: 'direct' },
        choices: ['exposure'],
      },
      skillsFolder: join(folder, 'skills'),
    };
  },
};
