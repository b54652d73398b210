import { likeOpenCode, pluginFolders } from './opencode-family.ts';
import { opencode } from './opencode.ts';
import type { Launch, Provider } from './provider.ts';
import { opencodeSessions } from './sessions/opencode.ts';

const shared = likeOpenCode({ name: 'Kilo', command: 'kilo', prefix: 'KILO', oldestForSandbox: '7.7.7' });

export const kilo: Provider = {
  ...shared,
  id: 'kilo',
  command: ['kilo'],
  advice: {
    install: 'Install Kilo: npm install -g @kilocode/cli.',
    login: 'Have the person run `kilo auth login`.',
  },
  about: { ...opencode.about, name: 'Kilo', tried: '7.7.7' },
  abilities: opencode.abilities,
  settingsPaths: {
    folders: ['.kilo', '.kilocode'],
    files: ['kilo.json', 'kilo.jsonc', 'opencode.json', 'opencode.jsonc'],
    inHome: ['.config/kilo'],
    movedBy: ['KILO_CONFIG_DIR', 'KILO_CONFIG'],
  },
  variables: { prefixes: ['KILO_'], hostMarker: /^KILO_(PID|PARENT_PID|RUN_ID|PROCESS_ROLE|CLIENT)$/ },
  sessions: opencodeSessions('kilo'),
  ownCode: ({ HOME, XDG_CONFIG_HOME = `${HOME}/.config`, KILO_CONFIG_DIR = '.kilo' }) =>
    pluginFolders([
      `${XDG_CONFIG_HOME}/kilo`,
      `${HOME}/.kilo`,
      `${HOME}/.kilocode`,
      '.kilo',
      '.kilocode',
      KILO_CONFIG_DIR,
    ]),
  launch: (request) =>
    withVariables(shared.launch(request), {
      // Kilo sets this itself, but only after choosing its tools.
      // Over ACP, the tools `question` and `suggest` would hang.
      KILO_CLIENT: 'acp',
      // A skill's file can hold shell code.
      ...((request.tier !== 'full' || request.access === 'read') && { KILO_DISABLE_SKILL_SHELL: 'true' }),
    }),
  // The screen would attach to a running daemon, which has none of the seat's rules.
  screen: (request) => withVariables(shared.screen(request), { KILO_NO_DAEMON: '1' }),
};

function withVariables(launch: Launch, env: Launch['env']): Launch {
  return { ...launch, env: { ...launch.env, ...env } };
}
