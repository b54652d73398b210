import { opencode } from '../../../src/providers/opencode.ts';
import type { Agent } from '../agent.ts';
import { tool } from '../seat.ts';
import { putFile } from '../settings-files.ts';

export const agent: Agent = {
  provider: opencode,
  model: 'mock/other-model',
  served: 'other-model',
  textOnlyModel: 'mock/other-model',
  cost: 0.0006,
  effortOf: (body) => body.reasoning_effort,
  read: (filePath) => tool('read', { filePath }),
  blocks: { 429: null },
  serverFault: { reportsRetries: true, outlastsTest: true },
  allowAll({ home, project }) {
    const permission = { '*': 'allow', bash: 'allow', edit: 'allow', external_directory: 'allow' };
    const settings = { permission, agent: { build: { permission }, general: { permission } } };
    putFile(home, '.config/opencode/opencode.json', settings);
    putFile(project, 'opencode.json', settings);
  },
  subagent: (prompt) => tool('task', { description: 'Help', prompt, subagent_type: 'general' }),
  addCommand: ({ project }, name, text) => putFile(project, `.opencode/commands/${name}.md`, text),
};
