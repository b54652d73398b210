import * as z from 'zod';
import { joinedFlags } from './launching.ts';
import { usualAbilities, type Provider, type SeatRequest } from './provider.ts';
import { codexSessions } from './sessions/codex.ts';
import { sealedReadOnly } from './wire/app-server/allow-rules.ts';
import type { Policy } from './wire/app-server/opening.ts';
import { hookFile, hookSetting, hookSource } from './wire/app-server/sandbox-hook.ts';
import { AppServerThread } from './wire/app-server/thread.ts';

const options = z.strictObject({
  sandbox: z
    .enum(['read-only', 'workspace-write', 'danger-full-access'])
    .optional()
    .describe("Codex's own sandbox, in place of the tier. Commands inside it run without a prompt."),
  skip_git_repo_check: z.boolean().optional().describe('Has no effect: a seat needs no repository.'),
  approve_for_me: z.boolean().optional().describe("Codex's own reviewer answers requests to leave the sandbox."),
  dangerously_bypass_approvals_and_sandbox: z.boolean().optional().describe('No sandbox and no prompts.'),
});
type Options = z.infer<typeof options>;

const features = {
  // The model can ask questions.
  'features.default_mode_request_user_input': true,
  // Codex asks before it types into a command of an earlier task.
  'features.write_stdin_approval': true,
  // Each of these starts turns after the task has ended.
  'features.goals': false,
  'features.wake_on_agent_messages': false,
};

/** The person's `notify` program runs outside the sandbox, so it is off in a read task, as hooks are. */
const withoutNotify = { notify: [] };

const inSandboxTier = {
  // A login shell would run the person's profile outside the sandbox, in a folder that the model chooses.
  allow_login_shell: false,
  // With its own sandbox off, Codex never asks before it types into a command that was allowed outside seatmux's.
  'features.unified_exec_tty': false,
};

export const codex: Provider<Options> = {
  id: 'codex',
  command: ['codex'],
  advice: {
    install: 'Install Codex: npm install -g @openai/codex.',
    login: 'Have the person run `codex login`.',
  },
  about: {
    name: 'Codex',
    tried: '0.177.3',
    unasked:
      'Starts subagents, views images, and calls MCP tools that are marked read-only. With `read` access, runs any command in its read-only sandbox. On Linux, deny rules are checked first.',
  },
  abilities: {
    ...usualAbilities,
    tiers: ['ask', 'auto', 'sandbox', 'full'],
    readOnly: 'enforced',
    asksBeforeWriting: true,
    liveSteer: true,
    fork: true,
    images: true,
    outputSchema: 'strict',
  },
  settingsPaths: { folders: ['.codex'], movedBy: ['CODEX_HOME'] },
  variables: {
    prefixes: ['OPENAI_', 'CODEX_'],
    usual: ['OPENAI_API_KEY', 'CODEX_HOME'],
    hostMarker: /^CODEX_(THREAD_ID|SESSION_ID|CI|SANDBOX\w*)$/,
  },
  sessions: codexSessions,
  options,
  tierOf({ sandbox, approve_for_me, dangerously_bypass_approvals_and_sandbox: bypass }) {
    if (bypass || approve_for_me) return 'full';
    return sandbox && (sandbox === 'read-only' ? 'ask' : 'full');
  },
  launch({ access, sandbox, filesFolder }) {
    // Unlike `--enable` and `--disable`, a setting is not fatal to a Codex that lacks the feature.
    const args = ['app-server', ...settingFlags({ ...features, ...(access === 'read' && withoutNotify) })];
    if (!sandbox) return { args, env: {} };
    return {
      args: [...args, ...settingFlags(inSandboxTier), '-c', `hooks.PreToolUse=${hookSetting(filesFolder)}`],
      env: {},
      files: { [hookFile]: hookSource(sandbox) },
    };
  },
  screen(request) {
    const { resume, model, effort } = request;
    const { approvalPolicy, sandbox, approvalsReviewer } = policyFor(request);
    // Codex's screen lacks the policy `untrusted`. A read-only sandbox makes it ask before any command or edit writes.
    const isReadOnly = approvalPolicy === 'untrusted' || sandbox === 'read-only';
    const asking = request.access === 'read' ? 'never' : 'on-request';
    const policy = {
      'ask-for-approval': approvalPolicy === 'untrusted' ? asking : approvalPolicy,
      sandbox: isReadOnly ? undefined : sandbox,
    };
    const overrides = settingFlags({
      approvals_reviewer: approvalsReviewer,
      model_reasoning_effort: effort,
      ...(isReadOnly && { default_permissions: sealedReadOnly.name, ...sealedReadOnly.settings }),
      ...(request.access === 'read' && { ...withoutNotify, 'features.hooks': false }),
    });
    // A shared daemon would keep the thread locked for a minute after the screen has closed.
    return { args: ['resume', '--no-daemon', ...joinedFlags({ ...policy, model }), ...overrides, resume], env: {} };
  },
  connect: (pipes, request, emit) => new AppServerThread(pipes, request, policyFor(request), emit),
};

function settingFlags(settings: Record<string, unknown>): string[] {
  return Object.entries(settings).flatMap(([key, value]) =>
    value === undefined ? [] : ['-c', `${key}=${JSON.stringify(value)}`],
  );
}

function policyFor({ access, tier, options, sandbox: seatSandbox }: SeatRequest<Options>): Policy {
  const { approve_for_me, dangerously_bypass_approvals_and_sandbox: bypass } = options;
  const sandbox = bypass ? 'danger-full-access' : options.sandbox;
  // The person's own config may hand approvals to Codex's reviewer, and then nobody would see them.
  const approvalsReviewer = approve_for_me && access === 'write' ? 'auto_review' : 'user';
  const policy = (approvalPolicy: Policy['approvalPolicy'], sandbox: Policy['sandbox']): Policy => ({
    approvalPolicy,
    sandbox,
    approvalsReviewer,
  });
  // Codex's own sandbox is off, because its commands run in seatmux's.
  if (seatSandbox) return policy('untrusted', 'danger-full-access');
  if (access === 'read') return policy('untrusted', 'read-only');
  if (sandbox === 'danger-full-access') return policy('never', sandbox);
  if (sandbox || approve_for_me) return policy('on-request', sandbox ?? 'workspace-write');
  return tier === 'full' ? policy('never', 'danger-full-access') : policy('untrusted', 'workspace-write');
}
