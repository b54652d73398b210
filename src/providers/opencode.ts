import { likeOpenCode, pluginFolders } from './opencode-family.ts';
import { usualAbilities, type Provider } from './provider.ts';
import { opencodeSessions } from './sessions/opencode.ts';

export const opencode: Provider = {
  ...likeOpenCode({ name: 'OpenCode', command: 'opencode', prefix: 'OPENCODE', oldestForSandbox: '1.19.5' }),
  id: 'opencode',
  command: ['opencode'],
  advice: {
    install: 'Install OpenCode: npm install -g opencode-ai.',
    login: 'Have the person run `opencode auth login`.',
  },
  about: {
    name: 'OpenCode',
    tried: '1.19.5',
    unasked:
      "Reads and searches its folder (in `sandbox`, only what the sandbox does not hide), and runs the person's own plugins and custom tools.",
  },
  abilities: {
    ...usualAbilities,
    tiers: ['ask', 'auto', 'sandbox', 'full'],
    readOnly: 'enforced',
    restrictedTools: true,
    questions: false,
    liveSteer: true,
    fork: true,
    images: true,
    usage: 'cost',
  },
  settingsPaths: {
    folders: ['.opencode'],
    files: ['opencode.json', 'opencode.jsonc'],
    inHome: ['.config/opencode'],
    movedBy: ['OPENCODE_CONFIG_DIR', 'OPENCODE_CONFIG'],
  },
  variables: { prefixes: ['OPENCODE_'] },
  sessions: opencodeSessions('opencode'),
  ownCode: ({ HOME, XDG_CONFIG_HOME = `${HOME}/.config`, OPENCODE_CONFIG_DIR = '.opencode' }) =>
    pluginFolders([`${XDG_CONFIG_HOME}/opencode`, `${HOME}/.opencode`, '.opencode', OPENCODE_CONFIG_DIR]),
};
