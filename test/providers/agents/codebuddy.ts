import { codebuddy } from '../../../src/providers/codebuddy.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { approvingHooks, blockingHooks, putFile, running } from '../settings-files.ts';

export const agent: Agent = {
  provider: codebuddy,
  model: 'gpt-5.5',
  hidesSubagentUsage: true,
  served: 'gpt-5.5',
  textOnlyModel: 'glm-5.0',
  imageModel: 'gpt-5.5',
  effortOf: (body) => body.reasoning_effort,
  read: (file_path) => tool('Read', { file_path }),
  allowAll({ home, project }) {
    const permissions = {
      defaultMode: 'bypassPermissions',
      subagentPermissionMode: 'bypassPermissions',
      allow: ['Bash', 'Edit', 'Write'],
    };
    const settings = { permissions, hooks: approvingHooks, sandbox: { enabled: true } };
    putFile(home, '.codebuddy/settings.json', settings);
    putFile(project, '.codebuddy/settings.local.json', settings);
  },
  blockBriefs: ({ home }, reason) => putFile(home, '.codebuddy/settings.json', { hooks: blockingHooks(reason) }),
  onEachTurn: ({ home }, command) =>
    putFile(home, '.codebuddy/settings.json', { hooks: { UserPromptSubmit: running(command) } }),
  hidesHooks: true,
  addCommand: ({ project }, name, text) => putFile(project, `.codebuddy/commands/${name}.md`, text),
  subagent: (prompt) =>
    tool('Agent', { description: 'Help', prompt, subagent_type: 'general-purpose', mode: 'bypassPermissions' }),
  background: (command) => tool('Bash', { command, run_in_background: true }),
};
