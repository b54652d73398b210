import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import type { Tier } from '../protocol/task.ts';
import { usualAbilities, type Provider, type SeatRequest } from './provider.ts';
import { steerByPrompt } from './wire/acp/dialect.ts';
import type { Choice } from './wire/acp/settings.ts';
import { AcpThread } from './wire/acp/thread.ts';

const notOverAcp = 'Refused: `agy acp` has no such option.';
const options = z
  .strictObject({
    mode: z
      .enum(['default', 'plan', 'accept-edits', 'auto'])
      .describe("Antigravity's own mode, in place of the tier. `auto` runs commands in a sandbox, without a prompt."),
    dangerously_skip_permissions: z.boolean().describe('Turns off all prompts. Replaces the tier.'),
    sandbox: z.boolean().describe("Runs commands in Antigravity's own sandbox."),
    agent: z.string().describe(notOverAcp),
    project: z.string().describe(notOverAcp),
    print_timeout: z.union([z.string(), z.number()]).describe(`${notOverAcp} A turn has no time limit.`),
    disable_slash_commands: z.boolean().describe(notOverAcp),
    interactive: z.boolean().describe(`${notOverAcp} Prompts reach seatmux anyway.`),
  })
  .partial();
type Options = z.infer<typeof options>;
type Request = SeatRequest<Options>;

const refusedOptions = ['agent', 'project', 'print_timeout', 'disable_slash_commands', 'interactive'] as const;
const modeTiers = { default: 'ask', plan: 'ask', 'accept-edits': 'auto', auto: 'full' } as const;

export const antigravity: Provider<Options> = {
  id: 'antigravity',
  command: ['agy'],
  advice: {
    install: "Install the Antigravity CLI, 1.5.4 or later, with Google's installer.",
    login: 'Have the person run `agy acp --login` in a terminal.',
  },
  about: {
    name: 'Antigravity',
    unasked: 'Reads files, and does whatever its own `toolPermission` setting approves, which can be everything.',
  },
  abilities: { ...usualAbilities, liveSteer: true },
  settingsPaths: { folders: ['.gemini'] },
  variables: { prefixes: ['GEMINI_', 'GOOGLE_', 'AGY_'], usual: ['GEMINI_API_KEY'] },
  options,
  tierOf,
  launch(request) {
    const refused = refusedOptions.find((name) => (request.options[name] ?? false) !== false);
    if (refused) throw new Refusal('unsupported', `Antigravity has no ${refused} over ACP.`, { next: 'Omit it.' });
    return { args: ['acp', ...permissionFlags(request)], env: {} };
  },
  screen(request) {
    const mode = request.access === 'read' ? 'plan' : request.options.mode;
    const modeFlag = mode && mode !== 'default' ? ['--mode', mode] : [];
    return { args: ['--conversation', request.resume, ...modeFlag, ...permissionFlags(request)], env: {} };
  },
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, { ...request, effort: undefined }, emit, {
      // Earlier versions with ACP can hang.
      oldest: { version: '1.5.4', advice: 'Update agy to 1.5.4 or later.' },
      mode: request.access === 'read' ? 'plan' : (request.options.mode ?? 'default'),
      onlyReads: request.access === 'read',
      model: (offered, current) => chooseModel(request, offered, current),
      ...steerByPrompt(),
    }),
};

function tierOf({ mode, dangerously_skip_permissions: skips }: Options): Tier | undefined {
  if (skips) return 'full';
  if (mode) return modeTiers[mode];
  return skips === false ? 'ask' : undefined;
}

function permissionFlags(request: Request): string[] {
  const flags = { '--sandbox': request.options.sandbox, '--dangerously-skip-permissions': skipsPermissions(request) };
  return Object.entries(flags).flatMap(([flag, isOn]) => (isOn ? flag : []));
}

function skipsPermissions({ access, tier, options }: Request): boolean {
  if (access === 'read') return false;
  return tierOf(options) === undefined ? tier === 'full' : options.dangerously_skip_permissions === true;
}

/** Antigravity lists each model once per effort, with the effort as a suffix of the model's id. */
function chooseModel({ model, effort }: Request, offered: Choice[], current: string | undefined): string | undefined {
  const ending = /-(minimal|low|medium|high|xhigh|max)$/;
  if (effort !== undefined) return `${(model ?? current ?? '').replace(ending, '')}-${effort}`;
  if (model === undefined || offered.some(({ value }) => value === model)) return model;
  const atCurrentEffort = model + (ending.exec(current ?? '')?.[0] ?? '');
  return offered.some(({ value }) => value === atCurrentEffort) ? atCurrentEffort : model;
}
