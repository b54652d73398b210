import * as z from 'zod';
import { plainResume } from './launching.ts';
import { usualAbilities, type Launch, type Provider, type SeatRequest } from './provider.ts';
import type { Dialect } from './wire/acp/dialect.ts';
import { AcpThread } from './wire/acp/thread.ts';
import { optionalText } from './wire/parsing.ts';

const options = z
  .strictObject({
    permission_mode: z
      .enum(['ask', 'plan', 'accept-edits', 'smart', 'bypass', 'dangerous'])
      .describe("Devin's own mode, in place of the tier. `ask` only answers questions; `dangerous` is `bypass`."),
    sandbox: z.boolean().describe("Lets commands write only inside the seat's folder."),
  })
  .partial();
type Request = SeatRequest<z.infer<typeof options>>;

const modeTiers = {
  ask: 'ask',
  plan: 'ask',
  'accept-edits': 'auto',
  smart: 'full',
  bypass: 'full',
  dangerous: 'full',
} as const;

const errorDataSchema = z.object({ 'cognition.ai/errorKind': optionalText }).catch({});
const internalError = -32603;

const dialect: Dialect = {
  call(call) {
    // A permission request repeats none of the call's input, except for the command in this field.
    const command = optionalText.parse(call._meta?.['cognition.ai/editableCommand']);
    const name = optionalText.parse(call._meta?.['cognition.ai/inferenceToolName']);
    return { ...call, name, ...(command !== undefined && !call.rawInput && { rawInput: { command } }) };
  },
  blockCode({ code, message, data }) {
    if (errorDataSchema.parse(data)['cognition.ai/errorKind'] === 'resource_exhausted') return 'insufficient_quota';
    // A missing login has ACP's own error code, so this message with `internalError` means that the key is bad.
    return code === internalError && /authentication required/i.test(message) ? 'invalid_api_key' : undefined;
  },
};

export const devin: Provider<Request['options']> = {
  id: 'devin',
  command: ['devin'],
  advice: {
    install: "Install the Devin CLI with Cognition's installer: see docs.devin.ai/cli.",
    login: 'Have the person run `devin auth login`, or set WINDSURF_API_KEY.',
  },
  about: {
    name: 'Devin',
    unasked:
      'Reads files, and edits any file in its folder. Devin has no mode that asks before an edit, so it lacks the tier `ask`.',
  },
  abilities: { ...usualAbilities, tiers: ['auto', 'full'], effort: false, usage: 'none' },
  settingsPaths: { folders: ['.devin'] },
  variables: { prefixes: ['DEVIN_'], usual: ['DEVIN_API_KEY'] },
  options,
  tierOf: ({ permission_mode }) => permission_mode && modeTiers[permission_mode],
  // Not --model, which falls back silently and is ignored on a resume.
  launch: (request) => ({ args: ['acp'], env: environment(request) }),
  screen: (request) => ({ args: plainResume('Devin', request), env: environment(request) }),
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, request, emit, { ...dialect, mode: modeOf(request), onlyReads: request.access === 'read' }),
};

function environment({ options: { sandbox } }: Request): Launch['env'] {
  return sandbox === undefined ? {} : { DEVIN_SANDBOX: String(sandbox) };
}

function modeOf({ access, tier, options }: Request): string {
  if (access === 'read') return 'ask';
  const mode = options.permission_mode ?? (tier === 'full' ? 'bypass' : 'accept-edits');
  return mode === 'dangerous' ? 'bypass' : mode;
}
