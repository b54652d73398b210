import * as z from 'zod';
import { wordSchema } from '../protocol/arguments.ts';
import { limits } from '../protocol/limits.ts';
import { posts } from '../protocol/posts.ts';
import { builtInIds } from '../protocol/provider-ids.ts';
import { levelSchema } from '../protocol/roster.ts';
import { thisMachine, tierSchema } from '../protocol/task.ts';
import { didYouMean } from '../text/nearest.ts';
import { anyCase, anyCaseKeys, section } from './forgiving.ts';
import { rulesSchema } from './rules-schema.ts';
import { sandboxSchema } from './sandbox-schema.ts';

const argument = z.string().regex(/^[^\0]*$/, 'must not hold a NUL character');
const providerName = z
  .string()
  .regex(/^[a-z][a-z0-9_-]{0,39}$/, 'a name is a letter, then up to 39 letters, digits, "-" or "_"');

const variables = z.record(z.string().regex(/^[^=\0]+$/, 'is no name for a variable'), argument).default({});
const command = z.array(argument, 'expected a list of words, such as ["opencode", "acp"]').min(1).optional();
const cap = z.number().int().min(1).max(1000).default(8);

const choice = {
  model: wordSchema.optional().describe("By the CLI's own name for it."),
  effort: wordSchema.optional().describe("By the CLI's own name for it."),
};

const defaultsSchema = section({
  ...choice,
  options: z.record(z.string(), z.unknown()).default({}).describe('Further `provider_options`.'),
});

const providerSchema = section({
  enabled: z.boolean().default(true).describe('`false` refuses its tasks.'),
  protocol: anyCase(z.enum(['acp', 'terminal']))
    .optional()
    .describe('What a provider of your own speaks.'),
  command: command.describe("The executable, found on the dispatcher's PATH, and its first arguments."),
  env: variables.describe('Variables to add for its seats on this machine.'),
  tier: anyCase(tierSchema)
    .optional()
    .describe(
      'What its seats may do unasked. Default: the top-level `tier`, or else `auto`, or `full` for a `terminal` program.',
    ),
  models: z
    .array(wordSchema)
    .min(1)
    .max(100)
    .default(['*'])
    .describe('The models that may be used. `*` means any. Without it, the first is the default.'),
  task: defaultsSchema.prefault({}),
  meeting: defaultsSchema.prefault({}),
});
export type ProviderSettings = z.infer<typeof providerSchema>;
export const defaultProviderSettings = providerSchema.parse({});

const bindingSchema = section(
  {
    provider: anyCase(providerName).describe('Who holds the post.'),
    ...choice,
    machine: anyCase(providerName).optional().describe('Where its tasks run, unless they name a machine.'),
    enabled: z.boolean().default(true).describe('`false` keeps the binding and refuses the post.'),
  },
  'expected a table, such as {"provider": "codex"}',
);
export type Binding = z.infer<typeof bindingSchema>;

const projectSchema = section({
  allow: z.array(z.string().trim().min(1)).default([]).describe('Exact commands that seats may run there unasked.'),
  rules: rulesSchema,
  sandbox: sandboxSchema,
  check: argument
    .trim()
    .min(1)
    .optional()
    .describe('A shell command that must pass before work lands, such as `npm test`.'),
  land: section({
    squash: z
      .boolean()
      .optional()
      .describe("Land a worktree's work as one commit. Off unless a project around it sets it."),
  }).prefault({}),
  worktree: section({
    copy: z
      .array(
        argument
          .transform((path) => path.trim().replace(/^(\.\/)+|\/+$/g, ''))
          .pipe(
            z
              .string()
              .regex(/^(?!\/|~|(.*\/)?\.(\.|git)?(\/|$))./, 'must be a path inside the project, such as ".env"'),
          ),
      )
      .default([])
      .describe('Files, folders and globs, such as `.env` or `**/.env.local`, to copy into each new worktree.'),
    setup: argument.trim().min(1).optional().describe('A shell command to run in each new worktree, such as `npm ci`.'),
  }).prefault({}),
});
export type ProjectSettings = z.infer<typeof projectSchema>;
export const projectShape = projectSchema.out.shape;
export const defaultProjectSettings = projectSchema.parse({});

const machineSchema = section(
  {
    via: z
      .array(argument, 'expected a list of words, such as ["ssh", "big"]')
      .min(1)
      .describe('The command prefix that leads there, and carries stdin and stdout.'),
    max_running: cap.describe('How many tasks run there at once, and how many finished seats stay warm.'),
    tier: anyCase(tierSchema)
      .optional()
      .describe('The tier of all its seats, in place of the tiers of their providers.'),
    timeout_seconds: z
      .number()
      .min(1)
      .max(3600)
      .default(10)
      .describe('How long it may take to connect. An open link may be silent for twice that.'),
    env: variables.describe('Variables to add for all that runs there.'),
    providers: anyCaseKeys(
      z.record(
        providerName,
        section({
          command: command.describe("In place of the provider's own, found on that machine's PATH."),
          env: variables.describe('Variables to add for its seats there.'),
        }),
      ),
    ).default({}),
  },
  'expected a table, such as {"via": ["ssh", "big"]}',
);
export type MachineSettings = z.infer<typeof machineSchema>;

const shapeSchema = section({
  $schema: z.string().optional(),
  max_running: cap.describe('How many tasks run at once on this machine, and how many finished seats stay warm.'),
  tier: anyCase(tierSchema).optional().describe('The tier of every provider that has none of its own.'),
  rules: rulesSchema,
  sandbox: sandboxSchema,
  approvals: anyCase(z.enum(['either', 'user']))
    .default('either')
    .describe('Who answers prompts: the boss or the person, or only the person.'),
  orchestration: anyCase(levelSchema).default('off').describe('What a boss may start unasked.'),
  orchestration_rule: z.string().trim().min(1).max(500).optional().describe('Your own words for the level `custom`.'),
  tools: section(
    {
      meetings: z.boolean().default(true).describe('`false` leaves out `run_round`, `decide_answers` and their skill.'),
      teams: z.boolean().default(true).describe('`false` leaves out `team` and its skill.'),
      handover: z.boolean().default(true).describe('`false` leaves out `handover` and its skill.'),
    },
    'expected a table, such as {"teams": false}',
  ).prefault({}),
  allow_host_cli: z.boolean().default(false).describe('Whether a boss may give a task to the CLI that it runs in.'),
  keep_going: z
    .boolean()
    .default(false)
    .describe('Whether a task goes on by itself after a crash or a rate limit, unless its request says otherwise.'),
  wake_boss: z
    .boolean()
    .optional()
    .describe(
      'Whether an idle boss is [rung](hosts.md#waking-the-boss) when it has news. Unset rings only Claude Code, and `true` Codex too.',
    ),
  daily_cost_usd: z
    .number()
    .min(0)
    .optional()
    .describe("Once today's tasks have cost this many dollars, new work waits for your yes."),
  keep_warm_seconds: z
    .number()
    .min(0)
    .max(86_400)
    .default(300)
    .describe("How long a finished seat's process waits for a follow-up."),
  meeting_members: z
    .array(anyCase(providerName), 'expected a list, such as ["claude", "codex"]')
    .min(2)
    .max(limits.members)
    .optional()
    .describe('The providers that sit in a meeting whose members are not named.'),
  language: anyCase(z.enum(['en', 'zh']))
    .default('en')
    .describe('The language of the preamble, the closing lines and the control room.'),
  theme: argument
    .trim()
    .min(1)
    .default('auto')
    .describe('`auto`, `dark`, `light`, `high-contrast`, `mono`, or the path of your own.'),
  layout: anyCase(z.enum(['auto', 'tiles', 'single']))
    .default('auto')
    .describe(
      'What stands beside the list of seats: `tiles`, a `single` pane, or with `auto` what suits the selection.',
    ),
  // The control room validates `keys` and reports its errors, so that a typo here does not block any work.
  keys: z
    .unknown()
    .optional()
    .meta({
      type: 'object',
      additionalProperties: { type: ['string', 'array'], items: { type: 'string' } },
      description:
        '[Other keys](settings.md#keys) for the actions of the control room, such as `{"seat.cancel": "ctrl-x"}`.',
    }),
  mouse: z.boolean().default(true).describe('Whether the control room takes clicks and the wheel.'),
  bell: z.boolean().default(true).describe('Whether the control room rings the bell when something needs you.'),
  desktop_notifications: z.boolean().default(true).describe('Whether it also asks the terminal for a notification.'),
  notify_command: z
    .array(argument, 'expected a list of words, such as ["my-notifier", "--urgent"]')
    .min(1)
    .optional()
    .describe('Gets each such event as JSON on stdin, whether or not a control room is open.'),
  providers: anyCaseKeys(z.record(providerName, providerSchema)).default({}),
  posts: anyCaseKeys(z.record(z.string(), bindingSchema)).default({}),
  projects: z
    .record(
      z.string().regex(/^(\/|~\/|~$)/, 'a project is named by its whole path, beginning with "/" or "~/"'),
      projectSchema,
    )
    .default({}),
  machines: anyCaseKeys(z.record(providerName, machineSchema)).default({}),
});
export type Settings = z.infer<typeof shapeSchema>;

export const settingsSchema = shapeSchema.superRefine((settings, context) => {
  for (const [path, message] of contradictions(settings)) context.addIssue({ code: 'custom', path, message });
});

export function providerSettings({ providers }: Settings, id: string): ProviderSettings {
  return (Object.hasOwn(providers, id) && providers[id]) || defaultProviderSettings;
}

export function machineSettings({ machines }: Settings, name: string | undefined): MachineSettings | undefined {
  return name !== undefined && Object.hasOwn(machines, name) ? machines[name] : undefined;
}

/** Returns the machine's `max_running`, or this machine's if none is named. */
export function capOf(settings: Settings, machine: string | undefined): number {
  return (machineSettings(settings, machine) ?? settings).max_running;
}

/** The model as the list spells it, or undefined when the list does not allow it. */
export function allowedModel(models: string[], model: string): string | undefined {
  return (
    models.find((each) => each.toLowerCase() === model.toLowerCase()) ?? (models.includes('*') ? model : undefined)
  );
}

function noSuch(noun: string, name: string, known: string[]): string {
  return `there is no such ${noun}. ${didYouMean(name, known)}Use one of ${known.join(', ')}`;
}

function* contradictions(settings: Settings): Generator<[path: string[], message: string]> {
  const known = [...new Set([...builtInIds, ...Object.keys(settings.providers)])];
  const isRuledOut = (provider: string, model: string | undefined): boolean =>
    model !== undefined && model !== '*' && !allowedModel(providerSettings(settings, provider).models, model);

  for (const [id, own] of Object.entries(settings.providers)) {
    if (own.protocol && !own.command) yield [['providers', id], '"protocol" needs a "command" beside it'];
    if (!own.protocol && !builtInIds.includes(id)) {
      yield [
        ['providers', id],
        `no such provider is built in. ${didYouMean(id, builtInIds)}One of your own needs "protocol" and "command"`,
      ];
    }
    for (const mode of ['task', 'meeting'] as const) {
      if (isRuledOut(id, own[mode].model)) yield [['providers', id, mode, 'model'], 'it is not among "models"'];
    }
  }
  const machines = [thisMachine, ...Object.keys(settings.machines)];
  for (const [name, { providers }] of Object.entries(settings.machines)) {
    if (name === thisMachine) yield [['machines', name], `"${thisMachine}" means this machine; give it another name`];
    for (const id of Object.keys(providers).filter((each) => !known.includes(each)))
      yield [['machines', name, 'providers', id], noSuch('provider', id, known)];
  }
  for (const [name, { provider, model, machine = thisMachine }] of Object.entries(settings.posts)) {
    if (!machines.includes(machine)) yield [['posts', name, 'machine'], noSuch('machine', machine, machines)];
    const names = [...posts.keys()];
    if (!posts.has(name))
      yield [['posts', name], `there is no such post. ${didYouMean(name, names)}The posts are ${names.join(', ')}`];
    if (!known.includes(provider)) yield [['posts', name, 'provider'], noSuch('provider', provider, known)];
    if (isRuledOut(provider, model)) yield [['posts', name, 'model'], `it is not among providers.${provider}.models`];
  }
  for (const provider of settings.meeting_members ?? []) {
    if (!known.includes(provider))
      yield [
        ['meeting_members'],
        `there is no provider "${provider}". ${didYouMean(provider, known)}Use some of ${known.join(', ')}`,
      ];
  }
  if (settings.orchestration === 'custom' && !settings.orchestration_rule) {
    yield [['orchestration'], '"custom" needs your own words in "orchestration_rule"; set that first'];
  }
}
