import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { usualAbilities, type Provider, type SeatRequest } from './provider.ts';
import type { Choice } from './wire/acp/settings.ts';
import { AcpThread } from './wire/acp/thread.ts';

const options = z
  .strictObject({
    provider: z.string().min(1).describe('The model provider, such as `deepseek-official`. It needs `model`.'),
    permission_mode: z
      .enum(['read-only', 'workspace-write', 'danger-full-access'])
      .describe("dsh's own file sandbox, in place of the tier. `workspace-write` also runs commands without a prompt."),
    stored_credentials: z.boolean().describe('`false` is refused: over ACP, dsh can always use its saved sign-in.'),
  })
  .partial();
type Request = SeatRequest<z.infer<typeof options>>;

const install = 'npm install -g @deepseek-ai/dsh@latest';

/** dsh reports every call with the kind `other` and the tool's name as its title. This maps names to real kinds. */
const kinds: Partial<Record<string, string>> = { bash: 'execute', write: 'edit', edit: 'edit', read: 'read' };

export const deepseek: Provider<Request['options']> = {
  id: 'deepseek',
  command: ['dsh'],
  advice: {
    install: `Install DeepSeek Harness: ${install}.`,
    login: 'Have the person sign in with the DeepSeek Harness app, or set DEEPSEEK_API_KEY.',
  },
  about: { name: 'DeepSeek Harness', unasked: 'Reads files, and runs any command in a read-only sandbox.' },
  abilities: { ...usualAbilities, readOnly: 'enforced', questions: false, usage: 'none' },
  settingsPaths: { folders: ['.dsh'] },
  variables: { prefixes: ['DEEPSEEK_', 'DSH_'], usual: ['DEEPSEEK_API_KEY'] },
  options,
  tierOf: ({ permission_mode }) => permission_mode && (permission_mode === 'read-only' ? 'ask' : 'full'),
  launch(request) {
    checkOptions(request);
    return { args: ['--profile', 'acp'], env: { DSH_PERMISSION_MODE: sandboxOf(request) } };
  },
  connect: (pipes, request, emit) =>
    new AcpThread(pipes, request, emit, {
      oldest: { advice: `Update dsh: ${install}.` },
      // dsh asks only when a call needs to leave its sandbox.
      onlyReads: request.access === 'read',
      model: (offered, current) => chooseModel(request, offered, current),
      modelName,
      call: (call) => (call.title ? { ...call, name: call.title, kind: kinds[call.title] ?? call.kind } : call),
      blockCode({ message }) {
        if (/authentication fails|api key.{0,40} invalid/i.test(message)) return 'invalid_api_key';
        return /\b(no|missing) (api key|credential)/i.test(message) ? 'authentication_failed' : undefined;
      },
    }),
};

function sandboxOf({ access, tier, options }: Request): string {
  if (access === 'read') return 'read-only';
  return options.permission_mode ?? (tier === 'full' ? 'danger-full-access' : 'read-only');
}

/** dsh's model values are JSON, as in `["provider","model"]`. A value in any other form is returned unchanged. */
function modelName(value: string): string {
  return /^\["[^"]*","([^"]*)"\]$/.exec(value)?.[1] ?? value;
}

function chooseModel({ model, options }: Request, offered: Choice[], current: string | undefined): string | undefined {
  if (model === undefined) return undefined;
  const served = offered.filter(({ group }) => options.provider === undefined || group === options.provider);
  const matches = served.filter(({ value, name }) => modelName(value) === model || name === model);
  // Several providers may serve one model. Prefer the current provider, which is known to be set up.
  const currentGroup = offered.find(({ value }) => value === current)?.group;
  const match = matches.find(({ group }) => group === currentGroup) ?? matches[0];
  if (match) return match.value;
  const names = offered.slice(0, 40).map(({ value, group }) => `${modelName(value)} (${group ?? 'dsh'})`);
  const from = options.provider === undefined ? '' : ` from ${options.provider}`;
  throw new Error(`dsh has no model ${JSON.stringify(model)}${from}. It offers: ${names.join(', ')}.`);
}

function checkOptions({ model, options }: Request): void {
  if (options.provider !== undefined && model === undefined) {
    throw new Refusal('invalid_argument', 'dsh takes a provider only together with a model.', {
      next: 'Give model too, or omit provider.',
    });
  }
  if (options.stored_credentials === false) {
    throw new Refusal('unsupported', 'Over ACP, dsh cannot be stopped from using its saved sign-in.', {
      next: 'Omit stored_credentials.',
    });
  }
}
