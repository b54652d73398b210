import { join } from 'node:path';
import * as z from 'zod';
import type { Bounds } from '../process/sandbox/bounds.ts';
import { wordSchema } from '../protocol/arguments.ts';
import { skillNames } from '../settings/tool-groups.ts';
import { isWithin } from '../text/paths.ts';
import { checkEffort, cannotWrite, joinedFlags } from './launching.ts';
import { usualAbilities, type Provider, type SeatRequest } from './provider.ts';
import { claudeSessions } from './sessions/claude.ts';
import { shellFile, shellSource } from './wire/stream-json/sandbox-shell.ts';
import { StreamJsonThread } from './wire/stream-json/thread.ts';

const efforts = ['low', 'medium', 'high', 'xhigh', 'max'];

const readTools = ['Read', 'Grep', 'Glob'];
const editTools = ['Edit', 'Write', 'NotebookEdit'];
/** Without these ask rules, `ls` and whatever the person's own settings allow would run without seatmux seeing them. */
const alwaysAsk = ['Bash', 'PowerShell', 'Monitor', 'EnterWorktree', 'WebFetch', 'mcp__*'];

/** In Claude Code's own `auto` mode a model judges each call and may allow anything, so that mode counts as `full`. */
const modeTiers = {
  default: 'ask',
  manual: 'ask',
  plan: 'ask',
  dontAsk: 'ask',
  acceptEdits: 'auto',
  auto: 'full',
  bypassPermissions: 'full',
} as const;
type Mode = keyof typeof modeTiers;

/** A seat cannot dispatch, so its requests need not carry the skills that `setup` installs for a boss. */
const noBossSkills = { skillOverrides: Object.fromEntries(skillNames.map((name) => [name, 'off'])) };

const options = z.strictObject({
  permission_mode: z
    .enum(Object.keys(modeTiers) as Mode[])
    .optional()
    .describe("Claude Code's own mode, in place of the tier."),
  agent: wordSchema.optional().describe('The name of a Claude Code agent to run the thread.'),
  fallback_model: wordSchema.optional().describe('The model to use while the main model is overloaded.'),
});
type Options = z.infer<typeof options>;

export const claude: Provider<Options> = {
  id: 'claude',
  command: ['claude'],
  advice: {
    install: 'Install Claude Code: npm install -g @anthropic-ai/claude-code.',
    login:
      'Have the person run `claude auth login`, or set ANTHROPIC_API_KEY. On macOS, a supervisor that was first started over ssh has no keychain, so Claude Code only looks logged out: have the person run `seatmux stop`, then start seatmux from a terminal on the Mac itself.',
  },
  about: {
    name: 'Claude Code',
    tried: '2.1.358',
    unasked:
      "Reads its folder, starts subagents and runs the project's hooks. Web search and skills follow Claude Code's own rules. In `sandbox`, seatmux checks each read.",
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
    outputSchema: 'plain',
    usage: 'cost',
  },
  settingsPaths: { folders: ['.claude'], files: ['.claude.json', '.mcp.json'], movedBy: ['CLAUDE_CONFIG_DIR'] },
  variables: {
    prefixes: ['ANTHROPIC_', 'CLAUDE_'],
    usual: [
      'ANTHROPIC_API_KEY',
      'ANTHROPIC_AUTH_TOKEN',
      'ANTHROPIC_BASE_URL',
      'CLAUDE_CODE_OAUTH_TOKEN',
      'CLAUDE_CONFIG_DIR',
    ],
    hostMarker:
      /^(CLAUDECODE|CLAUDE_(PROJECT_DIR|PID|EFFORT|ENV_FILE)|CLAUDE_CODE_(SESSION_\w+|ENTRYPOINT|EXECPATH|SSE_PORT|CHILD_SESSION|MESSAGING_\w+))$/,
  },
  sessions: claudeSessions,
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
      // A wake-up would come after the task has ended.
      '--disallowedTools=ScheduleWakeup,CronCreate',
      ...permissionFlags(request, modeOf(request)),
      ...choiceFlags(request),
      ...(request.forkOf ? [`--resume=${request.forkOf.sessionId}`, '--fork-session'] : []),
    ],
    env: {
      // `idle` is the only sign that background subagents are done and their reports have been read.
      CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1',
      // A job that was scheduled earlier, in this thread or this project, must not start a turn.
      CLAUDE_CODE_DISABLE_CRON: '1',
    },
    files: request.sandbox && { [shellFile]: shellSource(request.sandbox.shell) },
  }),
  screen(request) {
    // On the screen, the supervisor cannot allow edits, confine commands, or stop a read task's commands from writing.
    const editsUnasked = request.tier === 'auto' || request.tier === 'sandbox';
    const mode = request.options.permission_mode ?? (editsUnasked ? 'acceptEdits' : undefined);
    const onScreen = { ...request, sandbox: undefined, options: { permission_mode: mode } };
    const flags = permissionFlags(onScreen, cannotWrite(request) ? 'dontAsk' : modeOf(onScreen));
    return { args: [...flags, ...choiceFlags(request)], env: {} };
  },
  connect: (pipes, request, emit) =>
    new StreamJsonThread(
      pipes,
      request,
      emit,
      modeOf(request) === 'dontAsk' ? [] : askedTools(request, modeOf(request)),
    ),
};

function modeOf(request: SeatRequest<Options>): Mode {
  if (cannotWrite(request)) return request.restrictedTools ? 'dontAsk' : 'default';
  // Older releases do not know `manual`, the newer name of `default`.
  const mode = request.options.permission_mode ?? (request.tier === 'full' ? 'bypassPermissions' : 'default');
  return mode === 'manual' ? 'default' : mode;
}

function askedTools({ sandbox }: SeatRequest<Options>, mode: Mode): string[] {
  if (modeTiers[mode] === 'full') return [];
  // Claude Code's read tools run outside the sandbox, and the person's rules may let them read paths that it hides.
  return [...alwaysAsk, ...(mode === 'acceptEdits' ? [] : editTools), ...(sandbox ? readTools : [])];
}

function permissionFlags(request: SeatRequest<Options>, mode: Mode): string[] {
  if (modeTiers[mode] === 'full') return [`--permission-mode=${mode}`, `--settings=${JSON.stringify(noBossSkills)}`];
  const settings = {
    ...noBossSkills,
    // Not --add-dir, which would also load skills from a folder that anyone can write to.
    permissions: {
      allow: request.tempFolders.map((folder) => `Read(/${folder}/**)`),
      ask: askedTools(request, mode),
      deny: request.sandbox && hidingRules(request.sandbox.bounds),
    },
    // A command in Claude Code's own sandbox would skip even the `ask` rules. The person's other sandbox settings stay.
    sandbox: { autoAllowBashIfSandboxed: false },
    ...(request.sandbox && sandboxSettings(request)),
    ...(cannotWrite(request) && { disableAllHooks: true }),
  };
  const kept = request.restrictedTools ? [] : [...readTools, ...(mode === 'dontAsk' ? [] : ['Bash'])];
  const tools = [`--tools=${kept.join(',')}`, '--strict-mcp-config'];
  return [
    `--permission-mode=${mode}`,
    ...(cannotWrite(request) ? tools : []),
    `--settings=${JSON.stringify(settings)}`,
  ];
}

/**
 * Claude Code loads a CLAUDE.md without a prompt, even a symlink that a command made, unless a rule denies its target.
 * A deny rule cannot have exceptions, so no rule is made for a hidden folder that contains a shown or writable path.
 */
function hidingRules({ hidden, shown, writable }: Bounds): string[] {
  const closed = hidden.filter((place) => ![...shown, ...writable].some((opening) => isWithin(place, opening)));
  return closed.flatMap((place) => [`Read(/${place})`, `Read(/${place}/**)`]);
}

/**
 * The variables go in the settings, because `env` in the person's settings would override the process's environment.
 */
function sandboxSettings({ filesFolder, tempFolders }: SeatRequest<Options>): object {
  return {
    // seatmux's shell cannot start inside Claude Code's own sandbox.
    sandbox: { enabled: false, autoAllowBashIfSandboxed: false },
    // Each command ends by writing its working directory to a temp file, which must be writable inside the sandbox.
    env: { CLAUDE_CODE_SHELL: join(filesFolder, shellFile), CLAUDE_CODE_TMPDIR: tempFolders[0] },
  };
}

function choiceFlags({ model, effort, resume, options }: SeatRequest<Options>): string[] {
  checkEffort('Claude Code', effort, efforts);
  return joinedFlags({ model, effort, resume, agent: options.agent, 'fallback-model': options.fallback_model });
}
