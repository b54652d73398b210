import { posix } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { cannotWrite, joinedFlags } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import { geminiSessions } from './sessions/gemini.ts';
import { geminiDialect } from './wire/acp/gemini-dialect.ts';
import { policyFor } from './wire/acp/gemini-policy.ts';
import { readGeminiSettings, type GeminiSettings } from './wire/acp/gemini-settings.ts';
import { AcpThread } from './wire/acp/thread.ts';
import { reachOf, screenReachOf, type Reach } from './wire/reach.ts';

type Request = SeatRequest<Record<string, unknown>, GeminiSettings>;

const install = 'npm install -g @google/gemini-cli';

export const gemini: Provider<Record<string, unknown>, GeminiSettings> = {
  id: 'gemini',
  command: ['gemini'],
  advice: {
    install: `Install Gemini CLI: ${install}.`,
    login: 'Have the person run `gemini` and choose how to sign in.',
  },
  about: {
    name: 'Gemini CLI',
    tried: '0.72.0',
    unasked:
      "Reads its folder, searches the web, and runs the person's hooks. seatmux adds a policy that makes it ask about everything else.",
  },
  abilities: {
    ...usualAbilities,
    readOnly: 'enforced',
    restrictedTools: true,
    questions: false,
    effort: false,
    images: true,
  },
  settingsPaths: {
    folders: ['.gemini'],
    movedBy: ['GEMINI_CLI_TRUSTED_FOLDERS_PATH', 'GEMINI_CLI_SYSTEM_SETTINGS_PATH', 'GEMINI_CLI_SYSTEM_DEFAULTS_PATH'],
  },
  variables: {
    prefixes: ['GEMINI_', 'GOOGLE_'],
    usual: ['GEMINI_API_KEY'],
    hostMarker: /^GEMINI_CLI(_IN_SHELL|_NESTED_SESSION|_IDE_.*)?$/,
  },
  sessions: geminiSessions,
  options: z.strictObject({}),
  readOwnSettings: readGeminiSettings,
  launch(request) {
    const { args, env, files } = setUp(request, reachOf(request));
    // Gemini CLI would otherwise relaunch itself, only to get a larger heap.
    return { args: ['--acp', ...args], env: { ...env, ...signIn(request), GEMINI_CLI_NO_RELAUNCH: 'true' }, files };
  },
  screen(request) {
    const { args, ...rest } = setUp(request, screenReachOf(request));
    return { args: [`--resume=${request.resume}`, ...args], ...rest };
  },
  connect(pipes, request, emit) {
    const isFull = reachOf(request) === 'full';
    return new AcpThread(pipes, request, emit, {
      ...geminiDialect(),
      oldest: { advice: `Update Gemini CLI: ${install}.` },
      // The `--model` flag has already set the model. ACP offers only a few of the models that Gemini CLI accepts.
      model: () => undefined,
      onlyReads: cannotWrite(request),
      relaysCommands: !request.restrictedTools,
      asksFirst: !isFull,
      // seatmux allows each request itself,
      // as Gemini CLI's `yolo` needs a trusted folder and still asks about build files.
      permission: isFull ? () => Promise.resolve({ decision: 'allow' }) : undefined,
    });
  },
};

/**
 * With no sign-in method chosen, Gemini CLI uses the API key for a new thread, but refuses to load an existing one.
 * The override is set only on a resume, because Gemini CLI would save it as the person's choice if it had old settings
 * to migrate. By then, the thread's first process has done any migration.
 */
function signIn({ resume, ownSettings }: Request): Launch['env'] {
  return resume !== undefined && ownSettings?.hasOnlyKey ? { GEMINI_CLI_AUTH_OVERRIDE: 'gemini-api-key' } : {};
}

/**
 * These flags replace the policy paths in the person's settings, so those paths are passed again.
 * seatmux's policy goes first, because the first of two rules with equal priority wins.
 */
function policyFlags({ filesFolder, ownSettings }: Request, reach: Reach): string[] {
  const flags = (flag: string, ownPaths: string[] = []): string[] =>
    [posix.join(filesFolder, 'policy.toml'), ...ownPaths].map((path) => {
      if (!path.includes(',')) return `--${flag}=${path}`;
      throw new Refusal(
        'unsupported',
        `Gemini CLI cannot load a policy from ${path}, as it splits a path at a comma.`,
        {
          next: ownPaths.includes(path)
            ? 'Move the policy to a path without a comma.'
            : 'Set SEATMUX_HOME and TMPDIR to paths without a comma.',
        },
      );
    });
  return [
    // `--admin-policy` ranks higher, but Gemini CLI ignores it on a machine that has an administrator's policies.
    ...(reach === 'full' ? [] : flags('admin-policy', ownSettings?.adminPolicyPaths)),
    ...flags('policy', ownSettings?.policyPaths),
  ];
}

function setUp(request: Request, reach: Reach): Launch {
  const choices = {
    model: request.model,
    'approval-mode': 'default',
    // An extension can have hooks.
    extensions: cannotWrite(request) ? 'none' : undefined,
  };
  return {
    args: [...joinedFlags(choices), ...policyFlags(request, reach)],
    env: {
      // Inside its own sandbox container, Gemini CLI would not find seatmux's policy file.
      GEMINI_SANDBOX: 'false',
      // A hook can write, and Gemini CLI skips hooks only in an untrusted folder.
      ...(cannotWrite(request) && { GEMINI_CLI_TRUST_WORKSPACE: 'false' }),
    },
    files: { 'policy.toml': policyFor(reach, request.ownSettings) },
  };
}
