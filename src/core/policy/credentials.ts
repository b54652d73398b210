import { join } from 'node:path';
import type { Environment } from '../../process/machine.ts';

const inHome = [
  ...['.ssh', '.gnupg', '.netrc', '.git-credentials', '.config/git/credentials', '.password-store', '.pgpass'],
  ...['.aws', '.azure', '.kube', '.config/gcloud', '.docker/config.json', '.terraform.d/credentials.tfrc.json'],
  ...['.config/gh', '.config/glab-cli', '.config/op', '.vault-token', '.local/share/keyrings', 'Library/Keychains'],
  ...['.npmrc', '.pypirc', '.cargo/credentials.toml', '.cargo/credentials', '.gem/credentials'],
  ...['.gemini/oauth_creds.json', '.gemini/gemini-credentials.json', '.gemini/.env'],
  ...['.local/share/kilo/auth.json', '.kilocode/cli/config.json'],
  ...['.claude.json', '.local/share/opencode/auth.json', '.local/share/CodeBuddyExtension'],
];

/** The credential files of agent CLIs. The rest of each folder stays readable, because commands need its skills. */
const ofClis = [
  { folder: '.claude', movedBy: 'CLAUDE_CONFIG_DIR', names: ['.credentials.json', '.claude.json', 'settings.json'] },
  { folder: '.codex', movedBy: 'CODEX_HOME', names: ['auth.json', '.credentials.json', 'config.toml'] },
  { folder: '.grok', movedBy: 'GROK_HOME', names: ['auth.json', 'config.toml'] },
  { folder: '.pi/agent', movedBy: 'PI_CODING_AGENT_DIR', names: ['auth.json', 'models.json'] },
  { folder: '.codebuddy', movedBy: 'CODEBUDDY_CONFIG_DIR', names: ['settings.json', 'models.json'] },
  { folder: '.copilot', movedBy: 'COPILOT_HOME', names: ['config.json', 'mcp-config.json'] },
  { folder: '.cline', movedBy: 'CLINE_DIR', names: ['data/settings/providers.json', 'data/secrets.json'] },
  { folder: '.qwen', movedBy: 'QWEN_HOME', names: ['oauth_creds.json', 'settings.json', '.env'] },
];

/** The paths of credentials in this environment. The tier `sandbox` hides them. */
export function credentialPaths(env: Environment): string[] {
  const { HOME: home = '/' } = env;
  const moved = [
    env.GNUPGHOME,
    env.GH_CONFIG_DIR,
    env.AWS_SHARED_CREDENTIALS_FILE,
    ...(env.KUBECONFIG?.split(':') ?? []),
  ];
  return [
    ...inHome.map((name) => join(home, name)),
    ...ofClis.flatMap(({ folder, movedBy, names }) =>
      names.map((name) => join(env[movedBy] || join(home, folder), name)),
    ),
    ...moved,
  ].filter((path): path is string => path?.startsWith('/') === true);
}
