// How seatmux starts OpenCode, and a fork of it such as Kilo.
import { posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { cannotWrite, joinedFlags } from './launching.ts';
import type { Launch, Provider, SeatRequest } from './provider.ts';
import { opencodeDialect, type Variant } from './wire/acp/opencode-dialect.ts';
import { pluginSource, quickInstall } from './wire/acp/opencode-plugin.ts';
import { AcpThread } from './wire/acp/thread.ts';

const ownAgent = 'seatmux';

const configSchema = z.looseObject({ plugin: z.array(z.unknown()).default([]), agent: z.looseObject({}).optional() });
type Config = z.infer<typeof configSchema>;

export function likeOpenCode(variant: Variant): Required<Pick<Provider, 'options' | 'launch' | 'screen' | 'connect'>> {
  return {
    options: z.strictObject({}),
    launch: (request) => ({
      args: ['acp'],
      ...setUp(variant, request, !request.restrictedTools && request.access === 'read'),
    }),
    screen: (request) => ({
      args: joinedFlags({ session: request.resume, agent: cannotWrite(request) ? ownAgent : undefined }),
      // The screen has no sandbox and cannot stop a command from writing, so a read seat gets no shell there.
      ...setUp(variant, { ...request, sandbox: undefined }, false),
    }),
    connect: (pipes, request, emit) =>
      new AcpThread(pipes, request, emit, {
        ...opencodeDialect(variant, request, !cannotWrite(request) || request.sandbox !== undefined),
        mode: cannotWrite(request) ? ownAgent : undefined,
      }),
  };
}

/** The plugin folders inside these settings folders. */
export function pluginFolders(folders: string[]): string[] {
  return folders.flatMap((folder) => [`${folder}/plugin`, `${folder}/plugins`]);
}

function setUp({ prefix }: Variant, request: SeatRequest, isReaderWithShell: boolean): Omit<Launch, 'args'> {
  const permission = rulesFor(request);
  const plugin = pathToFileURL(posix.join(request.filesFolder, 'plugin.mjs')).href;
  // An OpenCode agent's rules override those in the environment.
  // So a seat that must not write runs as seatmux's own agent, for which the person has no rules.
  const ownRules = { default_agent: ownAgent, agent: { [ownAgent]: { mode: 'primary', permission } } };
  const config = { plugin: [plugin], ...(cannotWrite(request) && ownRules) };
  return {
    env: {
      ...quickInstall,
      ...configVariable(prefix, request, config),
      [`${prefix}_PERMISSION`]: JSON.stringify(permission),
      // Over ACP, questions never reach the client, and a background subagent starts a turn after the task has ended.
      [`${prefix}_ENABLE_QUESTION_TOOL`]: 'false',
      [`${prefix}_EXPERIMENTAL_BACKGROUND_SUBAGENTS`]: 'false',
    },
    files: {
      'opencode.json': JSON.stringify(config),
      'plugin.mjs': pluginSource({
        unasked: cannotWrite(request) || request.tier === 'full' ? undefined : readingRules(request),
        reader: isReaderWithShell ? ownAgent : undefined,
        shell: request.sandbox?.shell,
        forkIn: request.forkOf && request.cwd,
      }),
    },
  };
}

/**
 * Passes seatmux's settings in `PREFIX_CONFIG`,
 * or merges them into `PREFIX_CONFIG_CONTENT` if the person uses the first.
 */
function configVariable(prefix: string, { inherited = {}, filesFolder }: SeatRequest, config: Config): Launch['env'] {
  const [file, content] = [`${prefix}_CONFIG`, `${prefix}_CONFIG_CONTENT`];
  if (!inherited[file]) return { [file]: posix.join(filesFolder, 'opencode.json') };
  try {
    const own = configSchema.parse(JSON.parse(inherited[content] || '{}'));
    const plugin = [...own.plugin, ...config.plugin];
    const both = { ...own, ...config, plugin, agent: { ...own.agent, ...config.agent } };
    return { [content]: JSON.stringify(both) };
  } catch {
    throw new Refusal('unsupported', `seatmux cannot add its settings to ${content}, which is not plain JSON.`, {
      next: `Make it plain JSON, or unset ${file}.`,
    });
  }
}

/**
 * The last matching rule wins, and a key that is also in the person's settings would keep its earlier position.
 * So the keys are patterns that nobody else writes, such as `**` for `*` and `rea?` for `read`.
 */
function rulesFor(request: SeatRequest): object {
  if (request.restrictedTools) return { '**': 'deny' };
  if (request.access === 'read') return { '**': 'deny', ...readingRules(request) };
  return request.tier === 'full' ? { '*': 'allow' } : { '**': 'ask', ...readingRules(request) };
}

function readingRules({ cwd, tempFolders, sandbox }: SeatRequest): object {
  const usual = { 'glo?': 'allow', 'gre?': 'allow', 'todowrit?': 'allow' };
  // In the sandbox, the plugin asks about every read, and an edit or a command has its own request.
  // OpenCode's requests for reads and external folders would be redundant.
  if (sandbox) return { ...usual, 'rea?': 'allow', 'external_director?': 'allow' };
  return {
    ...usual,
    // OpenCode's own rules keep these files from the model too.
    'rea?': { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
    'external_director?': {
      '*': 'ask',
      // The seat's own folder counts as external too, if it is reached through a symlink.
      ...Object.fromEntries([cwd, ...tempFolders].map((folder) => [posix.join(folder, '*'), 'allow'])),
    },
  };
}
