import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import type { Tier } from '../protocol/task.ts';
import { plainResume } from './launching.ts';
import { usualAbilities, type Provider, type SeatRequest } from './provider.ts';
import type { Policy } from './wire/zcode/handshake.ts';
import { ZCodeThread } from './wire/zcode/thread.ts';

const modeSchema = z.enum(['auto', 'build', 'edit', 'plan', 'yolo', 'guarded']);

/** `edit` allows an edit to a file anywhere, and `guarded` asks only about commands that ZCode considers dangerous. */
const tiers: Record<z.infer<typeof modeSchema>, Tier> = {
  auto: 'ask',
  build: 'ask',
  plan: 'ask',
  edit: 'full',
  guarded: 'full',
  yolo: 'full',
};

const options = z.strictObject({
  permission_mode: modeSchema.optional().describe("ZCode's own mode, in place of the tier. `auto` is refused."),
});
type Options = z.infer<typeof options>;

export const zcode: Provider<Options> = {
  id: 'zcode',
  command: ['zcode'],
  advice: {
    install:
      'Install the ZCode desktop app. If it puts no `zcode` on the PATH, set providers.zcode.command to ["node", "RESOURCES/glm/zcode.cjs"], and in providers.zcode.env point ZCODE_BUILTIN_PROVIDER_CONFIG_FILE at RESOURCES/config/provider/zcode-builtin.json and ZCODE_PERSONAL_PROVIDER_CONFIG_FILE at .zcode/v2/provider_config.json in your home. RESOURCES is ZCode.app/Contents/Resources.',
    login:
      'Have the person add a provider with an API key in the ZCode app. An account plan works only inside the app.',
  },
  about: {
    name: 'ZCode',
    unasked: "Reads files, runs commands that it considers read-only, and does what the person's own rules allow.",
  },
  abilities: { ...usualAbilities, readOnly: 'enforced' },
  settingsPaths: { folders: ['.zcode'] },
  variables: { prefixes: ['ZCODE_'] },
  options,
  tierOf: ({ permission_mode }) => permission_mode && tiers[permission_mode],
  launch: ({ options: { permission_mode } }) => {
    if (permission_mode === 'auto') {
      throw new Refusal('unsupported', 'ZCode has not implemented its mode "auto", which denies every tool.', {
        next: 'Omit permission_mode: the tier `auto` allows edits inside the folder.',
      });
    }
    return { args: ['app-server', '--stdio'], env: {} };
  },
  screen: (request) => ({ args: plainResume('ZCode', request), env: {} }),
  connect: (pipes, request, emit) => new ZCodeThread(pipes, request, policyFor(request), emit),
};

function policyFor({ access, tier, options: { permission_mode } }: SeatRequest<Options>): Policy {
  // Not the mode `plan`, which the model can ask to leave.
  if (access === 'read') return { mode: 'build', toolAllowlist: ['Read', 'Glob', 'Grep'] };
  return { mode: permission_mode ?? (tier === 'full' ? 'yolo' : 'build') };
}
