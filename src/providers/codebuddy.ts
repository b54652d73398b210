import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { cannotWrite, joinedFlags } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import { codebuddyDialect } from './wire/acp/codebuddy-ai.ts';
import { noLaterTurnHook, pluginFiles, readingTools, tierHooks } from './wire/acp/codebuddy-hooks.ts';
import { shellFiles, shellRules, shellVariables } from './wire/acp/codebuddy-shell.ts';
import { AcpThread } from './wire/acp/thread.ts';

const options = z
  .strictObject({
    permission_mode: z
      .enum(['default', 'plan', 'dontAsk', 'acceptEdits', 'auto', 'bypassPermissions', 'fullAccess'])
      .describe(
        "CodeBuddy's own mode, in place of the tier. `acceptEdits` also allows edits outside the seat's folder.",
      ),
    agent: z.string().min(1).describe('The agent that runs the thread.'),
    fallback_model: z.string().min(1).describe('Refused: CodeBuddy supports a fallback model only in its print mode.'),
  })
  .partial();
type Request = SeatRequest<z.infer<typeof options>>;

const askingModes = ['default', 'plan', 'dontAsk'];
const commandTools = ['Bash', 'TaskOutput', 'TaskStop'];
/** A hook can write. CodeBuddy ignores `disableAllHooks`, but this value replaces the hooks of every settings file. */
const noOwnHooks = { hooks: false };
/** Turns off the features that would start a turn after the task has ended. */
const noLaterWork = {
  CODEBUDDY_DISABLE_CRON: '1',
  CODEBUDDY_DISABLE_WORKFLOWS: '1',
  CODEBUDDY_CODE_EXPERIMENTAL_AGENT_TEAMS: '0',
};
/** Unsets variables inherited from the WorkBuddy desktop app, which make the CLI lose its own login. */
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
      "Reads its folder (in `sandbox`, only what the sandbox does not hide), starts subagents and runs the person's hooks. seatmux adds a hook that makes it ask about everything else.",
  },
  abilities: {
    ...usualAbilities,
    tiers: ['ask', 'auto', 'sandbox', 'full'],
    readOnly: 'enforced',
    restrictedTools: true,
    images: true,
  },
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
    const { settings, files } = setUp(request);
    const choices = { 'permission-mode': 'default', agent, settings: JSON.stringify(settings) };
    // Over ACP, CodeBuddy ignores `--plugin-dir`.
    const plugins = [request.inherited?.CODEBUDDY_PLUGIN_DIRS, request.filesFolder].filter(Boolean).join(':');
    return {
      args: ['--acp', ...joinedFlags(choices), ...toolFlags(request, [...readingTools, ...commandTools])],
      env: {
        ...env,
        ...noLaterWork,
        ...(files && { CODEBUDDY_PLUGIN_DIRS: plugins }),
        // CodeBuddy keeps its memory files outside the sandbox, so writing each note would need a prompt.
        ...(request.sandbox && { CODEBUDDY_DISABLE_AUTO_MEMORY: '1', ...shellVariables(request.filesFolder) }),
        CODEBUDDY_SUBAGENT_PERMISSION_MODE: asksFirst(request) ? 'default' : undefined,
      },
      files,
    };
  },
  screen(request) {
    const { resume, model, options } = request;
    // Only ACP has `fullAccess`.
    const mode = modeOf(request).replace('fullAccess', 'bypassPermissions');
    const settings = cannotWrite(request) ? JSON.stringify(noOwnHooks) : undefined;
    const choices = { resume, model, agent: options.agent, 'permission-mode': mode, settings };
    // The screen follows the person's allow rules, so a read seat gets no shell tool there.
    return { args: [...joinedFlags(choices), ...toolFlags(request, readingTools)], env };
  },
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, request, emit, {
      ...codebuddyDialect(request.sandbox !== undefined),
      mode: modeOf(request),
      onlyReads: request.access === 'read',
      relaysCommands: true,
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

function setUp(request: Request): { settings: object; files?: Launch['files'] } {
  const { sandbox, access, restrictedTools, filesFolder } = request;
  if (restrictedTools) return { settings: noOwnHooks };
  const laterHooks = { UserPromptSubmit: [noLaterTurnHook] };
  if (!asksFirst(request)) return { settings: { hooks: laterHooks } };

  const hooks = { ...laterHooks, PreToolUse: tierHooks(sandbox && shellRules(filesFolder)) };
  // With its sandbox on, CodeBuddy asks about no command, whatever a hook says.
  const asking = { sandbox: { enabled: false } };
  if (!sandbox && access === 'write') return { settings: { ...asking, hooks } };
  // A hook's `ask` overrides a deny rule, so these rules stop only a call that seatmux's hook has missed.
  const tools = sandbox ? ['Bash', 'Write', 'Edit', ...readingTools] : ['Bash'];
  // A deny rule without a pattern would remove the tool altogether.
  const permissions = { deny: tools.map((tool) => `${tool}(*)`) };
  return {
    settings: { ...asking, permissions, ...(access === 'read' && noOwnHooks) },
    files: { ...pluginFiles(hooks), ...(sandbox && shellFiles(sandbox.shell)) },
  };
}

/** CodeBuddy's `plan` mode is not read-only, so a read seat is limited to `tools` instead. */
function toolFlags(request: Request, tools: string[]): string[] {
  if (!cannotWrite(request)) return [];
  const kept = request.restrictedTools ? '' : tools.join(',');
  return [`--tools=${kept}`, '--strict-mcp-config', '--mcp-config={"mcpServers":{}}'];
}
