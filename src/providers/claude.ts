import * as z from 'zod';
import { wordSchema } from '../protocol/arguments.ts';
import { Refusal } from '../protocol/refusal.ts';
import { joinedFlags } from './flags.ts';
import type { Provider, SeatRequest } from './provider.ts';
import { StreamJsonThread } from './wire/stream-json/thread.ts';

const efforts = ['low', 'medium', 'high', 'xhigh', 'max'];

const editTools = ['Edit', 'Write', 'NotebookEdit'];
/** Without these rules, `ls` and whatever the person's own settings allow would pass unseen. */
const alwaysAsk = ['Bash', 'PowerShell', 'Monitor', 'EnterWorktree', 'WebFetch', 'mcp__*'];

/** In Claude Code's own `auto` mode a model judges each call, so anything may pass. */
const modeTiers = {
  default: 'ask',
  manual: 'ask',
  plan: 'ask',
  dontAsk: 'ask',
  acceptEdits: 'auto',
  auto: 'full',
  bypassPermissions: 'full',
} as const;

const options = z.strictObject({
  permission_mode: z
    .enum(Object.keys(modeTiers) as (keyof typeof modeTiers)[])
    .optional()
    .describe("Claude Code's own mode, in place of the tier."),
  agent: wordSchema.optional().describe('One of its named agents.'),
  fallback_model: wordSchema.optional().describe('The model to use while the first is overloaded.'),
});
type Options = z.infer<typeof options>;

export const claude: Provider<Options> = {
  id: 'claude',
  command: ['claude'],
  mends: {
    install: 'Install Claude Code: npm install -g @anthropic-ai/claude-code.',
    login: 'Have the person run `claude auth login`, or set ANTHROPIC_API_KEY.',
  },
  about: {
    name: 'Claude Code',
    tried: '2.1.358',
    unasked:
      "Reads its folder, starts subagents and runs the project's hooks. Web search and skills follow its own rules.",
  },
  abilities: {
    tiers: ['ask', 'auto', 'full'],
    readOnly: 'enforced',
    asksBeforeWriting: true,
    restrictedTools: true,
    resume: true,
    prompts: true,
    questions: true,
    liveSteer: true,
    model: true,
    effort: true,
    usage: 'cost',
  },
  options,
  tierOf: ({ permission_mode }) => permission_mode && modeTiers[permission_mode],
  launch: (request) => ({
    args: [
      '--print',
      '--input-format=stream-json',
      '--output-format=stream-json',
      '--verbose',
      '--include-partial-messages',
      '--permission-prompt-tool=stdio',
      ...permissionFlags(request),
      ...choiceFlags(request),
    ],
    env: {
      // `idle` is the only sign that background subagents are done and their reports have been read.
      CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
      // The server's message, with any reset time, comes only after the last retry: 8 s here, 3 minutes by default.
      CLAUDE_CODE_MAX_RETRIES: '4',
    },
  }),
  screen(request) {
    // No supervisor allows its edits here.
    const mode = request.options.permission_mode ?? (request.tier === 'auto' ? 'acceptEdits' : undefined);
    const flags = permissionFlags({ ...request, options: { permission_mode: mode } });
    return { args: [...flags, ...choiceFlags(request)], env: {} };
  },
  connect: (pipes, request, emit) => new StreamJsonThread(pipes, request, emit),
};

function permissionFlags({ access, tier, tempFolders, restrictedTools, options }: SeatRequest<Options>): string[] {
  // Not --add-dir, which would also load skills from a folder that anyone can write to.
  const allow = tempFolders.map((folder) => `Read(/${folder}/**)`);
  if (access === 'read' || restrictedTools) {
    return [
      '--permission-mode=dontAsk',
      `--tools=${restrictedTools ? '' : 'Read,Grep,Glob'}`,
      '--strict-mcp-config',
      `--settings=${JSON.stringify({ disableAllHooks: true, permissions: { allow } })}`,
    ];
  }
  const mode = options.permission_mode ?? (tier === 'full' ? 'bypassPermissions' : 'manual');
  if (modeTiers[mode] === 'full') return [`--permission-mode=${mode}`];
  const ask = mode === 'acceptEdits' ? alwaysAsk : [...alwaysAsk, ...editTools];
  return [`--permission-mode=${mode}`, `--settings=${JSON.stringify({ permissions: { allow, ask } })}`];
}

function choiceFlags({ model, effort, resume, options }: SeatRequest<Options>): string[] {
  if (effort !== undefined && !efforts.includes(effort)) {
    throw new Refusal('invalid_argument', `Claude Code has no effort ${JSON.stringify(effort)}.`, {
      next: `Use one of: ${efforts.join(', ')}.`,
    });
  }
  return joinedFlags({ model, effort, resume, agent: options.agent, 'fallback-model': options.fallback_model });
}
