import { kilo } from '../../../src/providers/kilo.ts';
import type { Agent } from '../agent.ts';
import { putFile } from '../settings-files.ts';
import { agent as opencode } from './opencode.ts';

export const agent: Agent = {
  ...opencode,
  provider: kilo,
  allowAll({ home, project }) {
    const permission = { '*': 'allow', bash: 'allow', edit: 'allow', external_directory: 'allow' };
    const settings = { permission, agent: { code: { permission }, general: { permission } } };
    putFile(home, '.config/kilo/kilo.json', settings);
    putFile(project, 'kilo.json', settings);
  },
  addCommand: ({ project }, name, text) => putFile(project, `.kilo/commands/${name}.md`, text),
};
