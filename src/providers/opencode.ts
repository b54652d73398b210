import { posix } from 'node:path';
import * as z from 'zod';
import { joinedFlags } from './flags.ts';
import type { Launch, Provider, SeatRequest } from './provider.ts';
import { steerByPrompt } from './wire/acp/dialect.ts';
import { AcpThread } from './wire/acp/thread.ts';

const ownAgent = 'seatmux';

export const opencode: Provider = {
  id: 'opencode',
  command: ['opencode'],
  mends: {
    install: 'Install OpenCode: npm install -g opencode-ai.',
    login: 'Have the person run `opencode auth login`.',
  },
  about: {
    name: 'OpenCode',
    tried: '1.19.5',
    unasked: 'Reads and searches its folder, and does what its own settings allow to one agent by name.',
  },
  abilities: {
    tiers: ['ask', 'auto', 'full'],
    readOnly: 'enforced',
    asksBeforeWriting: false,
    restrictedTools: true,
    resume: true,
    prompts: true,
    questions: false,
    liveSteer: true,
    model: true,
    effort: true,
    usage: 'cost',
  },
  options: z.strictObject({}),
  launch: (request) => ({ args: ['acp'], ...permissions(request) }),
  screen: (request) => ({
    args: joinedFlags({ session: request.resume, agent: isConfined(request) ? ownAgent : undefined }),
    ...permissions(request),
  }),
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, request, emit, {
      mode: isConfined(request) ? ownAgent : undefined,
      steering: steerByPrompt(),
    }),
};

function permissions(request: SeatRequest): Omit<Launch, 'args'> {
  const permission = rulesFor(request);
  const env = { OPENCODE_PERMISSION: JSON.stringify(permission) };
  if (!isConfined(request)) return { env };
  // An agent's rules outrank those of the environment, so this takes an agent that the person has given none.
  const config = { default_agent: ownAgent, agent: { [ownAgent]: { mode: 'primary', permission } } };
  return {
    env: { ...env, OPENCODE_CONFIG: posix.join(request.filesFolder, 'opencode.json') },
    files: { 'opencode.json': JSON.stringify(config) },
  };
}

function isConfined({ access, restrictedTools }: SeatRequest): boolean {
  return access === 'read' || restrictedTools === true;
}

/**
 * The last rule that matches wins, and a key that the person's settings have too would keep its early place.
 * So each key is a pattern that nobody writes.
 */
function rulesFor({ access, tier, restrictedTools, tempFolders }: SeatRequest): object {
  if (restrictedTools) return { '**': 'deny' };
  if (access !== 'read' && tier === 'full') return { '*': 'allow' };
  return {
    '**': access === 'read' ? 'deny' : 'ask',
    // OpenCode's own rules keep these files from the model too.
    'rea?': { '*': 'allow', '*.env': 'ask', '*.env.*': 'ask', '*.env.example': 'allow' },
    'glo?': 'allow',
    'gre?': 'allow',
    'todowrit?': 'allow',
    'external_director?': {
      '*': 'ask',
      ...Object.fromEntries(tempFolders.map((folder) => [posix.join(folder, '*'), 'allow'])),
    },
  };
}
