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

const variables = z.record(z.string().regex(/^[^=\0]+$/, 'is not a valid variable name'), argument).default({});
const command = z.array(argument, 'expected a list of words, such as ["opencode", "acp"]').min(1).optional();
const cap = z.number().int().min(1).max(1000).default(8);

const choice = {
  model: wordSchema.optional().describe("The model to use, as the provider's CLI names it."),
  effort: wordSchema.optional().describe("The reasoning effort, as the provider's CLI names it."),
};

const defaultsSchema = section({
  ...choice,
  options: z.record(z.string(), z.unknown()).default({}).describe('Default values for other `provider_options`.'),
});

const providerSchema = section({
  enabled: z.boolean().default(true).describe('`false` turns the provider off, so that tasks for it are refused.'),
  protocol: anyCase(z.enum(['acp', 'terminal']))
    .optional()
    .describe('For a provider that you define yourself: how seatmux talks to it.'),
  command: command.describe(
    'The executable and its first arguments. seatmux looks for the executable on the PATH of whoever starts the task.',
  ),
  env: variables.describe("Environment variables to add for the provider's seats on this machine."),
  tier: anyCase(tierSchema)
    .optional()
    .describe(
      "How much the provider's seats may do without asking. The default is the top-level `tier`. If that is unset too, it is `auto`, or `full` for a `terminal` program.",
    ),
  models: z
    .array(wordSchema)
    .min(1)
    .max(100)
    .default(['*'])
    .describe(
      'The models that seats may use. `*` means any model. If the list has no `*`, its first model is the default.',
    ),
  task: defaultsSchema.prefault({}),
  meeting: defaultsSchema.prefault({}),
});
export type ProviderSettings = z.infer<typeof providerSchema>;
export const defaultProviderSettings = providerSchema.parse({});

const bindingSchema = section(
  {
    provider: anyCase(providerName).describe('The provider that runs tasks for this post.'),
    ...choice,
    machine: anyCase(providerName)
      .optional()
      .describe('The machine that runs tasks for this post, unless a task names another.'),
    enabled: z.boolean().default(true).describe('`false` turns the post off, but keeps its settings.'),
  },
  'expected a table, such as {"provider": "codex"}',
);
export type Binding = z.infer<typeof bindingSchema>;

const projectSchema = section({
  allow: z
    .array(z.string().trim().min(1))
    .default([])
    .describe('Exact commands that seats may run in this project without asking.'),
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
      .describe(
        "Land a worktree's work as one commit. The default comes from an enclosing project, or else is `false`.",
      ),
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
      .describe(
        'The command prefix that runs a command on the machine, such as `["ssh", "big"]`. It must pass stdin and stdout through.',
      ),
    max_running: cap.describe(
      'How many tasks run on the machine at once, and how many finished seats keep their process running for a follow-up.',
    ),
    tier: anyCase(tierSchema)
      .optional()
      .describe('The tier of all seats on the machine. It overrides the tiers of their providers.'),
    timeout_seconds: z
      .number()
      .min(1)
      .max(3600)
      .default(10)
      .describe(
        'How long to wait for a connection to the machine. An open connection may be silent for twice as long.',
      ),
    env: variables.describe('Environment variables to add for everything that runs on the machine.'),
    providers: anyCaseKeys(
      z.record(
        providerName,
        section({
          command: command.describe(
            "Replaces the provider's `command` on the machine. seatmux looks for the executable on that machine's PATH.",
          ),
          env: variables.describe("Environment variables to add for the provider's seats on the machine."),
        }),
      ),
    ).default({}),
  },
  'expected a table, such as {"via": ["ssh", "big"]}',
);
export type MachineSettings = z.infer<typeof machineSchema>;

const shapeSchema = section({
  $schema: z.string().optional(),
  max_running: cap.describe(
    'How many tasks run at once on this machine, and how many finished seats keep their process running for a follow-up.',
  ),
  tier: anyCase(tierSchema)
    .optional()
    .describe('How much seats may do without asking. A provider can override this with its own `tier`.'),
  rules: rulesSchema,
  sandbox: sandboxSchema,
  approvals: anyCase(z.enum(['either', 'user']))
    .default('either')
    .describe('Who may answer prompts: `either` means you or the boss, and `user` means only you.'),
  orchestration: anyCase(levelSchema)
    .default('off')
    .describe('Whether a boss may start tasks and meetings without being asked.'),
  orchestration_rule: z
    .string()
    .trim()
    .min(1)
    .max(500)
    .optional()
    .describe('The rule that a boss is given when `orchestration` is `custom`.'),
  tools: section(
    {
      meetings: z
        .boolean()
        .default(true)
        .describe('`false` hides the tools `run_round` and `decide_answers`, and their skill, from bosses.'),
      teams: z.boolean().default(true).describe('`false` hides the tool `team` and its skill from bosses.'),
      handover: z.boolean().default(true).describe('`false` hides the tool `handover` and its skill from bosses.'),
    },
    'expected a table, such as {"teams": false}',
  ).prefault({}),
  allow_host_cli: z.boolean().default(false).describe('Whether a boss may give a task to the CLI that it runs in.'),
  keep_going: z
    .boolean()
    .default(false)
    .describe('Whether a task resumes automatically after a crash or a rate limit, unless its request says otherwise.'),
  wake_boss: z
    .boolean()
    .optional()
    .describe(
      'Whether seatmux [wakes an idle boss](hosts.md#waking-the-boss) when there is news for it. If unset, only Claude Code is woken. `true` also wakes Codex.',
    ),
  daily_cost_usd: z
    .number()
    .min(0)
    .optional()
    .describe("Once today's tasks have cost this many dollars, new work waits for your approval."),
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
    .describe('The providers that take part in a meeting when the request names no members.'),
  language: anyCase(z.enum(['en', 'zh']))
    .default('en')
    .describe(
      'The language of the control room, of the instructions that seatmux adds to each brief, and of the closing lines that seats are asked to write.',
    ),
  theme: argument
    .trim()
    .min(1)
    .default('auto')
    .describe(
      'The colour theme: `auto`, `dark`, `light`, `high-contrast`, `mono`, or the path of your own theme file.',
    ),
  layout: anyCase(z.enum(['auto', 'tiles', 'single']))
    .default('auto')
    .describe(
      'What the control room shows next to the list of seats: several panes (`tiles`), one pane (`single`), or whichever suits the selection (`auto`).',
    ),
  // The control room validates `keys` and reports its errors, so that a typo here does not block any work.
  keys: z
    .unknown()
    .optional()
    .meta({
      type: 'object',
      additionalProperties: { type: ['string', 'array'], items: { type: 'string' } },
      description:
        '[Your own key bindings](settings.md#keys) for the control room, such as `{"seat.cancel": "ctrl-x"}`.',
    }),
  mouse: z.boolean().default(true).describe('Whether the control room responds to mouse clicks and the scroll wheel.'),
  bell: z
    .boolean()
    .default(true)
    .describe('Whether the control room rings the terminal bell when something needs you.'),
  desktop_notifications: z
    .boolean()
    .default(true)
    .describe('Whether the control room asks the terminal to show a desktop notification when something needs you.'),
  notify_command: z
    .array(argument, 'expected a list of words, such as ["my-notifier", "--urgent"]')
    .min(1)
    .optional()
    .describe(
      'A command to run when something needs you. It gets the event as JSON on stdin, and runs even if no control room is open.',
    ),
  providers: anyCaseKeys(z.record(providerName, providerSchema)).default({}),
  posts: anyCaseKeys(z.record(z.string(), bindingSchema)).default({}),
  projects: z
    .record(
      z.string().regex(/^(\/|~\/|~$)/, 'a project is named by its absolute path, beginning with "/" or "~/"'),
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
        `no such provider is built in. ${didYouMean(id, builtInIds)}A custom provider needs "protocol" and "command"`,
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
