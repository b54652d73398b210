import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { isConfined, joinedFlags } from './launching.ts';
import { usualAbilities, type Provider, type SeatRequest } from './provider.ts';
import { codebuddyDialect } from './wire/acp/codebuddy-ai.ts';
import { noLaterTurnHook, tierHooks } from './wire/acp/codebuddy-hooks.ts';
import { AcpThread } from './wire/acp/thread.ts';

const options = z
  .strictObject({
    permission_mode: z
      .enum(['default', 'plan', 'dontAsk', 'acceptEdits', 'auto', 'bypassPermissions', 'fullAccess'])
      .describe("CodeBuddy's own mode, in place of the tier. `acceptEdits` also passes edits outside the folder."),
    agent: z.string().min(1).describe('The agent that runs the thread.'),
    fallback_model: z.string().min(1).describe('Refused: CodeBuddy falls back only in its print mode.'),
  })
  .partial();
type Request = SeatRequest<z.infer<typeof options>>;

const askingModes = ['default', 'plan', 'dontAsk'];
/** These would start turns after the result. */
const noLaterWork = {
  CODEBUDDY_DISABLE_CRON: '1',
  CODEBUDDY_DISABLE_WORKFLOWS: '1',
  CODEBUDDY_CODE_EXPERIMENTAL_AGENT_TEAMS: '0',
};
/** Inherited from the WorkBuddy desktop app, these make the CLI lose its own login. */
const env = Object.fromEntries(['', '_PATH', '_V2', '_V3'].map((end) => [`ACC_PRODUCT_CONFIG${end}`, undefined]));

export const codebuddy: Provider<Request['options']> = {
  id: 'codebuddy',
  command: ['codebuddy'],
  advice: {
    install: 'Install CodeBuddy Code: npm install -g @tencent-ai/codebuddy-code.',
    login: 'Have the person run `codebuddy` and sign in, or set CODEBUDDY_API_KEY.',
  },
  about: {
    name: 'CodeBuddy Code',
    tried: '2.117.0',
    unasked:
      "Reads its folder, starts subagents and runs the person's hooks. A hook of seatmux's makes it ask about the rest.",
  },
  abilities: { ...usualAbilities, readOnly: 'enforced', restrictedTools: true },
  settingsPaths: { folders: ['.codebuddy'], movedBy: ['CODEBUDDY_CONFIG_DIR'] },
  variables: { prefixes: ['CODEBUDDY_'], usual: ['CODEBUDDY_API_KEY'] },
  options,
  tierOf: ({ permission_mode }) => permission_mode && (askingModes.includes(permission_mode) ? 'ask' : 'full'),
  launch(request) {
    const { agent, fallback_model } = request.options;
    if (fallback_model !== undefined) {
      throw new Refusal('unsupported', 'CodeBuddy has no fallback_model over ACP.', {
        next: 'Omit it. If the model fails, continue the thread with another.',
      });
    }
    const choices = {
      'permission-mode': 'default',
      agent,
      settings: isConfined(request) ? undefined : JSON.stringify(settings(request)),
    };
    return {
      args: ['--acp', ...joinedFlags(choices), ...toolFlags(request)],
      env: { ...env, ...noLaterWork, CODEBUDDY_SUBAGENT_PERMISSION_MODE: asksFirst(request) ? 'default' : undefined },
    };
  },
  screen(request) {
    const { resume, model, options } = request;
    // Only ACP has `fullAccess`.
    const mode = modeOf(request).replace('fullAccess', 'bypassPermissions');
    const choices = { resume, model, agent: options.agent, 'permission-mode': mode };
    return { args: [...joinedFlags(choices), ...toolFlags(request)], env };
  },
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, request, emit, {
      ...codebuddyDialect(),
      mode: modeOf(request),
      onlyReads: request.access === 'read',
      asksFirst: asksFirst(request),
    }),
};

function modeOf({ access, tier, options }: Request): string {
  if (access === 'read') return 'default';
  // `bypassPermissions` still asks before some commands.
  return options.permission_mode ?? (tier === 'full' ? 'fullAccess' : 'default');
}

function asksFirst(request: Request): boolean {
  return askingModes.includes(modeOf(request));
}

function settings(request: Request): object {
  const hooks = { UserPromptSubmit: [noLaterTurnHook] };
  // With its sandbox on, CodeBuddy asks about no command, whatever a hook says.
  const asking = { hooks: { ...hooks, PreToolUse: tierHooks }, sandbox: { enabled: false } };
  return asksFirst(request) ? asking : { hooks };
}

/** Its `plan` mode is not read-only, so the tools are taken away. */
function toolFlags(request: Request): string[] {
  if (!isConfined(request)) return [];
  return [
    `--tools=${request.restrictedTools ? '' : 'Read,Glob,Grep'}`,
    '--strict-mcp-config',
    '--mcp-config={"mcpServers":{}}',
    // A hook can write. CodeBuddy ignores `disableAllHooks`, but this value replaces the hooks of every settings file.
    '--settings={"hooks":false}',
  ];
}
