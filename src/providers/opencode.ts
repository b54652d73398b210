import { posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { cannotWrite, joinedFlags } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import { opencodeSessions } from './sessions/opencode.ts';
import { opencodeDialect } from './wire/acp/opencode-dialect.ts';
import { pluginSource, quickInstall } from './wire/acp/opencode-plugin.ts';
import { AcpThread } from './wire/acp/thread.ts';

const ownAgent = 'seatmux';

const configSchema = z.looseObject({ plugin: z.array(z.unknown()).default([]), agent: z.looseObject({}).optional() });
type Config = z.infer<typeof configSchema>;

export const opencode: Provider = {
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
      "Reads and searches its folder (in `sandbox`, only what that shows), and runs the person's own plugins and custom tools.",
  },
  abilities: {
    ...usualAbilities,
    tiers: ['ask', 'auto', 'sandbox', 'full'],
    readOnly: 'enforced',
    restrictedTools: true,
    questions: false,
    liveSteer: true,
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
  options: z.strictObject({}),
  ownCode: ({ HOME, XDG_CONFIG_HOME = `${HOME}/.config`, OPENCODE_CONFIG_DIR = '.opencode' }) =>
    [`${XDG_CONFIG_HOME}/opencode`, `${HOME}/.opencode`, '.opencode', OPENCODE_CONFIG_DIR].flatMap((folder) => [
      `${folder}/plugin`,
      `${folder}/plugins`,
    ]),
  launch: (request) => ({ args: ['acp'], ...setUp(request, !request.restrictedTools && request.access === 'read') }),
  screen: (request) => ({
    args: joinedFlags({ session: request.resume, agent: cannotWrite(request) ? ownAgent : undefined }),
    // The screen has no sandbox, and nothing there keeps a command to reading.
    ...setUp({ ...request, sandbox: undefined }, false),
  }),
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, request, emit, {
      ...opencodeDialect(request, !cannotWrite(request) || request.sandbox !== undefined),
      mode: cannotWrite(request) ? ownAgent : undefined,
    }),
};

function setUp(request: SeatRequest, isReaderWithShell: boolean): Omit<Launch, 'args'> {
  const permission = rulesFor(request);
  const plugin = pathToFileURL(posix.join(request.filesFolder, 'plugin.mjs')).href;
  // An agent's rules outrank those of the environment, so a seat that cannot write takes an agent that the person has given none.
  const ownRules = { default_agent: ownAgent, agent: { [ownAgent]: { mode: 'primary', permission } } };
  const config = { plugin: [plugin], ...(cannotWrite(request) && ownRules) };
  return {
    env: {
      ...quickInstall,
      ...configVariable(request, config),
      OPENCODE_PERMISSION: JSON.stringify(permission),
      // Over ACP such a question is never passed on, and such a subagent starts a turn after the result.
      OPENCODE_ENABLE_QUESTION_TOOL: 'false',
      OPENCODE_EXPERIMENTAL_BACKGROUND_SUBAGENTS: 'false',
    },
    files: {
      'opencode.json': JSON.stringify(config),
      'plugin.mjs': pluginSource({
        unasked: cannotWrite(request) || request.tier === 'full' ? undefined : readingRules(request),
        reader: isReaderWithShell ? ownAgent : undefined,
        shell: request.sandbox?.shell,
      }),
    },
  };
}

/** Two variables add settings, and the person may be using either. */
function configVariable({ inherited = {}, filesFolder }: SeatRequest, config: Config): Launch['env'] {
  if (!inherited.OPENCODE_CONFIG) return { OPENCODE_CONFIG: posix.join(filesFolder, 'opencode.json') };
  try {
    const own = configSchema.parse(JSON.parse(inherited.OPENCODE_CONFIG_CONTENT || '{}'));
    const plugin = [...own.plugin, ...config.plugin];
    const both = { ...own, ...config, plugin, agent: { ...own.agent, ...config.agent } };
    return { OPENCODE_CONFIG_CONTENT: JSON.stringify(both) };
  } catch {
    throw new Refusal(
      'unsupported',
      'seatmux cannot add its settings to OPENCODE_CONFIG_CONTENT, which is not plain JSON.',
      {
        next: 'Make it plain JSON, or unset OPENCODE_CONFIG.',
      },
    );
  }
}

/**
 * The last rule that matches wins, and a key that the person's settings have too would keep its early place.
 * So each key is a pattern that nobody writes.
 */
function rulesFor(request: SeatRequest): object {
  if (request.restrictedTools) return { '**': 'deny' };
  if (request.access === 'read') return { '**': 'deny', ...readingRules(request) };
  return request.tier === 'full' ? { '*': 'allow' } : { '**': 'ask', ...readingRules(request) };
}

function readingRules({ cwd, tempFolders, sandbox }: SeatRequest): object {
  const usual = { 'glo?': 'allow', 'gre?': 'allow', 'todowrit?': 'allow' };
  // In the sandbox the plugin asks about every read, and the request for an edit or a command is enough.
  if (sandbox) return { ...usual, 'rea?': 'allow', 'external_director?': 'allow' };
  return {
    ...usual,
    // OpenCode's own rules keep these files from the model too.
    'rea?': { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
    'external_director?': {
      '*': 'ask',
      // Reached through a link, its own folder counts as external too.
      ...Object.fromEntries([cwd, ...tempFolders].map((folder) => [posix.join(folder, '*'), 'allow'])),
    },
  };
}
