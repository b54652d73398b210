import { join } from 'node:path';
import * as z from 'zod';
import { wordSchema } from '../protocol/arguments.ts';
import { Refusal } from '../protocol/refusal.ts';
import { checkEffort, cannotWrite } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import { piSessions } from './sessions/pi.ts';
import { askingSource, questionTool, readingTools } from './wire/pi-rpc/asking.ts';
import { efforts } from './wire/pi-rpc/models.ts';
import { setupSource } from './wire/pi-rpc/setup.ts';
import { PiThread } from './wire/pi-rpc/thread.ts';

const threadIdPattern = /^[a-z\d]([\w.-]*[a-z\d])?$/i;

const options = z.strictObject({
  provider: wordSchema.optional().describe("Pi's name for the model provider that serves `model`."),
  tools: z
    .string()
    .regex(/^[+-]?[\w.*][\w.*-]*(, *[+-]?[\w.*][\w.*-]*)*$/, 'expected tool names with commas, such as "read,bash"')
    .optional()
    .describe('The tools that the model has, as for `pi --tools`. The tier still decides which calls need a prompt.'),
});
type Options = z.infer<typeof options>;

export const pi: Provider<Options> = {
  id: 'pi',
  command: ['pi'],
  advice: {
    install: 'Install Pi, which needs Node 22.19: npm install -g @earendil-works/pi-coding-agent.',
    login: "Have the person run `pi` and type /login, or set the API key of the model's provider.",
  },
  about: {
    name: 'Pi',
    tried: '1.10.0',
    unasked:
      "Reads its folder and runs the person's own extensions. With `read` access, extensions can only add model providers. Pi has no prompts of its own, so seatmux loads an extension that adds them.",
  },
  abilities: {
    ...usualAbilities,
    tiers: ['ask', 'auto', 'sandbox', 'full'],
    readOnly: 'enforced',
    asksBeforeWriting: true,
    restrictedTools: true,
    liveSteer: true,
    fork: true,
    images: true,
    usage: 'cost',
  },
  settingsPaths: { folders: ['.pi'], inHome: ['.pi/agent'], movedBy: ['PI_CODING_AGENT_DIR'] },
  variables: { prefixes: ['PI_'] },
  sessions: piSessions,
  options,
  launch: (request) => withExtensions(request, ['--mode', 'rpc'], false),
  screen: (request) =>
    withExtensions({ ...request, resume: undefined, sandbox: undefined }, ['--session', request.resume], true),
  connect: (pipes, request, emit) => new PiThread(pipes, request, emit),
};

function withExtensions(request: SeatRequest<Options>, first: string[], asksOnScreen: boolean): Launch {
  const { tier, cwd, tempFolders, filesFolder, model, options, sandbox } = request;
  const isLimited = cannotWrite(request);
  const guards = tier !== 'full' || isLimited;
  const onlyTools = isLimited ? toolsOfReader(request, asksOnScreen) : undefined;
  // The sandbox may hide a part of these folders, so there the supervisor answers each read.
  const readable = sandbox ? [] : [cwd, ...tempFolders];
  const toolChanges = isLimited ? undefined : changesIn(options.tools);
  const files = {
    'seatmux-asking.mjs': askingSource({ guards, onlyTools, readable, asksOnScreen, shell: sandbox?.shell }),
    'seatmux-setup.mjs': setupSource({ onlyProviders: isLimited, toolChanges, hasModel: model !== undefined }),
  };
  const extensions = Object.keys(files).flatMap((name) => ['--extension', join(filesFolder, name)]);
  return {
    args: [...first, ...extensions, ...toolFlags(options.tools, onlyTools), ...choiceFlags(request)],
    env: {},
    files,
  };
}

/** A read seat gets no `bash` on Pi's own screen, where the supervisor cannot stop a command from writing. */
function toolsOfReader({ restrictedTools, options }: SeatRequest<Options>, asksOnScreen: boolean): string[] {
  if (restrictedTools) return [];
  return [...readingTools, ...(asksOnScreen ? [] : ['bash']), questionTool].filter((tool) =>
    keeps(options.tools, tool),
  );
}

function toolFlags(tools: string | undefined, kept: string[] | undefined): string[] {
  if (!kept) return tools === undefined ? [] : ['--tools', tools];
  // `--tools` alone would leave MCP tools available.
  return [...(kept.length > 0 ? ['--tools', kept.join(',')] : ['--no-tools']), '--no-mcp'];
}

/** A tool list either names every tool, or edits the default set with `+name` and `-name`. Returns those edits. */
function changesIn(list: string | undefined): string[] | undefined {
  if (list === undefined) return [];
  return /^[+-]/.test(list) ? list.split(/, */) : undefined;
}

function keeps(list: string | undefined, tool: string): boolean {
  const changes = changesIn(list);
  return changes ? !changes.includes(`-${tool}`) : list?.split(/, */).includes(tool) === true;
}

/** Pi has no `--flag=value` form, but always takes the next argument as the value, even one that looks like a flag. */
function choiceFlags({ model, effort, resume, forkOf, options: { provider } }: SeatRequest<Options>): string[] {
  checkEffort('Pi', effort, efforts);
  if (provider !== undefined && model === undefined) {
    throw new Refusal('invalid_argument', 'Pi takes a provider only together with a model.', {
      next: 'Add provider_options.model, or omit provider_options.provider.',
    });
  }
  // Not `--session`, which also accepts a prefix or a path, and asks on stdin about another folder's thread.
  // With `--session-id` an unknown id opens a blank thread, which the handshake rejects before anything is saved.
  const [sessionId, fork] = [resume, forkOf?.sessionId].map((id) => (id && threadIdPattern.test(id) ? id : undefined));
  return Object.entries({ provider, model, thinking: effort, 'session-id': sessionId, fork }).flatMap(
    ([flag, value]) => (value === undefined ? [] : [`--${flag}`, value]),
  );
}
