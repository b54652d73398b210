import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { cannotWrite, joinedFlags } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import { grokSessions } from './sessions/grok.ts';
import { AcpThread } from './wire/acp/thread.ts';
import { clientHookMeta, pluginFiles, type Asking } from './wire/acp/xai-hooks.ts';
import { shellLaunch } from './wire/acp/xai-shell.ts';
import { xaiDialect } from './wire/acp/xai.ts';

const modeTiers = {
  default: 'ask',
  plan: 'ask',
  dontAsk: 'ask',
  acceptEdits: 'auto',
  auto: 'full',
  bypassPermissions: 'full',
} as const;

const options = z
  .strictObject({
    permission_mode: z
      .enum(['default', 'plan', 'dontAsk', 'acceptEdits', 'auto', 'bypassPermissions'])
      .describe("Grok's own mode, in place of the tier. `dontAsk` and `acceptEdits` are refused: ACP has neither."),
    agent: z.string().min(1).describe('An agent profile. Grok uses its default profile if it does not know the name.'),
    max_turns: z
      .int()
      .positive()
      .describe('The maximum number of model calls for one brief. Cannot be combined with `agent`.'),
    sandbox: z.string().min(1).describe('A sandbox profile, such as `workspace`, `read-only` or `strict`.'),
  })
  .partial();
type Request = SeatRequest<z.infer<typeof options>>;

/** These two tools give access to MCP tools, and stay available unless they are explicitly disallowed. */
const mcpTools = ['search_tool', 'use_tool'];
/** A profile calls the shell tool `run_terminal_cmd`, although the model sees it under another name. */
const readersTools = ['read_file', 'list_dir', 'grep', 'run_terminal_cmd'];

export const grok: Provider<Request['options']> = {
  id: 'grok',
  command: ['grok'],
  advice: {
    install: 'Install Grok: npm install -g @xai-official/grok.',
    login: 'Have the person run `grok login`, or set XAI_API_KEY.',
  },
  about: {
    name: 'Grok',
    tried: '1.0.41',
    unasked:
      "Reads files (in `sandbox`, only those that the sandbox does not hide), searches the web, and runs the person's hooks. seatmux adds a hook that makes it ask about everything else.",
  },
  abilities: {
    ...usualAbilities,
    tiers: ['ask', 'auto', 'sandbox', 'full'],
    readOnly: 'enforced',
    restrictedTools: true,
    liveSteer: true,
    fork: true,
    images: true,
    outputSchema: 'strict',
  },
  settingsPaths: { folders: ['.grok'], movedBy: ['GROK_HOME'] },
  variables: { prefixes: ['XAI_', 'GROK_'], usual: ['XAI_API_KEY', 'GROK_HOME'] },
  ownCode: ({ HOME, GROK_HOME = `${HOME}/.grok` }) =>
    [GROK_HOME, '.grok'].flatMap((folder) => [`${folder}/hooks`, `${folder}/plugins`]),
  sessions: grokSessions,
  options,
  tierOf: ({ permission_mode }) => permission_mode && modeTiers[permission_mode],
  launch(request) {
    checkOptions(request);
    const { sandbox, filesFolder } = request;
    const asking = askingOf(request);
    const plugin = asking === 'nothing' ? undefined : pluginFiles(asking);
    const shell = sandbox && shellLaunch(sandbox.shell, filesFolder);
    // Grok's leader is a shared process, which would do the work outside this seat's process tree.
    const args = ['agent', '--no-leader', ...(plugin ? [`--plugin-dir=${filesFolder}`] : []), 'stdio'];
    // Goals and workflows would keep running after the task has ended.
    const env = { ...environment(request), ...shell?.env, GROK_GOAL: '0', GROK_WORKFLOWS: '0' };
    return { args, env, files: plugin && { ...plugin, ...shell?.files } };
  },
  screen(request) {
    const { resume, model, effort } = request;
    const choices = { resume, model, 'reasoning-effort': effort, 'permission-mode': modeOf(request) };
    const denied = cannotWrite(request) ? ['Bash', 'Edit', 'Write', 'MCPTool'] : [];
    return {
      args: ['--no-leader', ...joinedFlags(choices), ...denied.map((rule) => `--deny=${rule}`)],
      env: environment(request),
    };
  },
  connect(pipes, request, emit) {
    const mode = modeOf(request);
    return new AcpThread(pipes, request, emit, {
      ...xaiDialect(askingOf(request), request.sandbox !== undefined, request.outputSchema),
      // If omitted, the two modes would follow the person's own settings, which may approve everything.
      sessionMeta: {
        yoloMode: mode === 'bypassPermissions',
        autoMode: mode === 'auto',
        agentProfile: profile(request),
        ...clientHookMeta,
      },
      mode: mode === 'plan' ? 'plan' : 'default',
      // Grok ignores a profile's whole tool list if one name is unknown, so the list must not be the only guard.
      onlyReads: cannotWrite(request),
      relaysCommands: !request.restrictedTools,
    });
  },
};

function environment({ access, options: { sandbox } }: Request): Launch['env'] {
  return {
    // Grok would otherwise load the MCP servers of Claude Code and Cursor, including seatmux itself.
    GROK_CLAUDE_MCPS_ENABLED: 'false',
    GROK_CURSOR_MCPS_ENABLED: 'false',
    GROK_ASK_USER_QUESTION_TIMEOUT_ENABLED: 'false',
    GROK_SANDBOX_AUTO_ALLOW_BASH: 'false',
    // A hook can write. Grok has no such switch for its own hooks.
    ...(access === 'read' && { GROK_CLAUDE_HOOKS_ENABLED: 'false', GROK_CURSOR_HOOKS_ENABLED: 'false' }),
    ...(sandbox && { GROK_SANDBOX: sandbox }),
  };
}

function modeOf({ access, tier, options }: Request): keyof typeof modeTiers {
  if (access === 'read') return 'default';
  return options.permission_mode ?? (tier === 'full' ? 'bypassPermissions' : 'default');
}

function askingOf(request: Request): Asking {
  if (request.sandbox) return 'reads';
  return modeTiers[modeOf(request)] === 'full' ? 'nothing' : 'writes';
}

function profile({ access, restrictedTools, resume, options: { agent, max_turns } }: Request): unknown {
  const own = { name: 'seatmux', description: 'A seat of seatmux', maxTurns: max_turns };
  // An empty list would mean every tool.
  if (restrictedTools) return { ...own, tools: ['read_file'], disallowedTools: ['read_file', ...mcpTools] };
  if (access === 'read') return { ...own, tools: readersTools, disallowedTools: mcpTools };
  if (max_turns !== undefined) return own;
  // A thread keeps its last profile, which may be one of the above, until it is given another.
  return agent ?? (resume === undefined ? undefined : 'grok-build-plan');
}

function checkOptions({ access, restrictedTools, options: { permission_mode, agent, max_turns } }: Request): void {
  if (permission_mode === 'acceptEdits' || permission_mode === 'dontAsk') {
    throw new Refusal('unsupported', `Grok has no permission_mode "${permission_mode}" over ACP.`, {
      next: `Omit it, and use ${permission_mode === 'dontAsk' ? 'access "read"' : 'the tier "auto"'}.`,
    });
  }
  if (agent !== undefined && (access === 'read' || restrictedTools || max_turns !== undefined)) {
    throw new Refusal('unsupported', 'Grok keeps read access, restricted_tools and max_turns in its agent profile.', {
      next: 'Omit agent, which would replace that profile.',
    });
  }
}
