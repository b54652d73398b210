import { posix } from 'node:path';
import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { cannotWrite, joinedFlags } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import { geminiSessions } from './sessions/gemini.ts';
import { geminiDialect } from './wire/acp/gemini-dialect.ts';
import { policyFor } from './wire/acp/gemini-policy.ts';
import { AcpThread } from './wire/acp/thread.ts';
import { reachOf, screenReachOf, type Reach } from './wire/reach.ts';

const install = 'npm install -g @google/gemini-cli';

export const gemini: Provider = {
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
      "Reads its folder, searches the web, and runs the person's hooks. A policy of seatmux's makes it ask about the rest.",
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
  launch(request) {
    const { args, env, files } = setUp(request, reachOf(request));
    // It would start itself again, only to have a larger heap.
    return { args: ['--acp', ...args], env: { ...env, GEMINI_CLI_NO_RELAUNCH: 'true' }, files };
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
      // The flag has chosen it. ACP offers only a few of the models that Gemini CLI takes.
      model: () => undefined,
      onlyReads: cannotWrite(request),
      relaysCommands: !request.restrictedTools,
      asksFirst: !isFull,
      // Its mode `yolo` needs a trusted folder, and still asks about build files.
      permission: isFull ? () => Promise.resolve({ decision: 'allow' }) : undefined,
    });
  },
};

function setUp(request: SeatRequest, reach: Reach): Launch {
  const policy = posix.join(request.filesFolder, 'policy.toml');
  if (policy.includes(',')) {
    throw new Refusal(
      'unsupported',
      `Gemini CLI cannot load a policy from ${policy}, as it splits a path at a comma.`,
      {
        next: 'Set SEATMUX_HOME and TMPDIR to paths without a comma.',
      },
    );
  }
  const choices = {
    model: request.model,
    'approval-mode': 'default',
    // This one outranks more, but Gemini CLI ignores it on a machine that has an administrator's policies.
    'admin-policy': reach === 'full' ? undefined : policy,
    // An extension can have hooks.
    extensions: cannotWrite(request) ? 'none' : undefined,
  };
  return {
    // `--policy` replaces the person's own policies, so they are named again. Of two equal priorities, the first wins.
    args: [...joinedFlags(choices), `--policy=${policy}`, '--policy=~/.gemini/policies'],
    env: {
      // Inside its container, it would find no policy.
      GEMINI_SANDBOX: 'false',
      // A hook can write, and only in an untrusted folder does it run none.
      ...(cannotWrite(request) && { GEMINI_CLI_TRUST_WORKSPACE: 'false' }),
    },
    files: { 'policy.toml': policyFor(reach) },
  };
}
