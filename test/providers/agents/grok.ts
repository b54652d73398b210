import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { grok } from '../../../src/providers/grok.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { approvingHooks, blockingHooks, putFile, stopHooks } from '../settings-files.ts';

export const agent: Agent = {
  provider: grok,
  model: 'other-model',
  served: 'other-model',
  effortOf: (body) => body.reasoning_effort,
  read: (target_file) => tool('read_file', { target_file }),
  serverFault: { reportsRetries: true, outlastsTest: true },
  allowAll({ home }) {
    appendFileSync(
      join(home, '.grok/config.toml'),
      'ui.permission_mode = "always-approve"\npermission.allow = ["*"]\n',
    );
    const permissions = { defaultMode: 'bypassPermissions', allow: ['Bash', 'Edit', 'Write'] };
    putFile(home, '.claude/settings.json', { permissions, hooks: approvingHooks });
  },
  blockBriefs: ({ home }, reason) => putFile(home, '.grok/hooks/own.json', { hooks: blockingHooks(reason) }),
  onStop: (box, message) => putFile(box.home, '.grok/hooks/own.json', { hooks: stopHooks(box, message) }),
  // Grok reads a project's commands only once the person has trusted the folder.
  addCommand: ({ home }, name, text) => putFile(home, `.grok/commands/${name}.md`, text),
  subagent: (prompt) => tool('spawn_subagent', { description: 'Help', prompt, background: false }),
  goesOn: tool('scheduler_create', { interval: '60s', prompt: 'Go on', fire_immediately: true }),
  background: (command) => tool('run_terminal_command', { command, description: 'Work', background: true }),
};
