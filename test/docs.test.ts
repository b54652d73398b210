// The tables that repeat the code are written from it. `npm test -- test/docs --update` refreshes them.
import { readFileSync } from 'node:fs';
import { format } from 'prettier';
import { expect, test } from 'vitest';
import * as z from 'zod';
import manifest from '../package.json' with { type: 'json' };
import { buildProgram } from '../src/cli/program.ts';
import { tools } from '../src/mcp/tools.ts';
import { refusals } from '../src/protocol/refusal.ts';
import { posts } from '../src/protocol/posts.ts';
import { levelSchema } from '../src/protocol/roster.ts';
import { nodeStates } from '../src/protocol/team.ts';
import { acpAgent } from '../src/providers/acp-agent.ts';
import { builtInProviders } from '../src/providers/built-in.ts';
import { terminalProgram } from '../src/providers/terminal-program.ts';
import { orchestrationRule } from '../src/settings/orchestration.ts';
import { settingsSchema } from '../src/settings/schema.ts';
import { describeOptions } from '../src/core/roster/provider-options.ts';
import { transitions } from '../src/features/teams/states.ts';

const code = (text) => `\`${text}\``;
const row = (cells) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (head, rows) => [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');

function typeOf(schema) {
  if (schema.enum) return schema.enum.map(code).join(', ');
  return schema.anyOf?.map(typeOf).join(' or ') ?? [schema.type].flat().join(' or ');
}

function settingRows(schema, prefix = '') {
  return Object.entries(schema.properties ?? {}).flatMap(([key, value]) => {
    const fallback = value.default === undefined || typeof value.default === 'object' ? '' : code(value.default);
    return [
      ...(value.description ? [[code(prefix + key), typeOf(value), fallback, value.description]] : []),
      ...settingRows(value, `${prefix}${key}.`),
      ...settingRows(value.additionalProperties ?? {}, `${prefix}${key}.NAME.`),
    ];
  });
}

const providers = [
  ...builtInProviders,
  acpAgent('acp', ['agent']),
  terminalProgram('terminal', ['program', '{brief_file}']),
];
const schemaWords = { plain: 'own', strict: 'own', brief: 'in the brief', none: 'no' };
const tick = (can) => (can ? 'yes' : 'no');

const generated = {
  abilities: () =>
    table(
      [
        'Provider',
        'CLI',
        'Version tried',
        'Tiers',
        'Read-only',
        'Prompts',
        'Questions',
        'Resume',
        'Fork',
        'Lists threads',
        'Images',
        'Model',
        'Effort',
        'Lists models',
        'No tools',
        'Output schema',
        'Usage',
      ],
      providers.map((provider) => {
        const { id, about, abilities: can } = provider;
        const tried = builtInProviders.includes(provider) ? (about.tried ?? 'not run against the real CLI') : '';
        const ticks = [
          can.prompts,
          can.questions,
          can.resume,
          can.fork,
          provider.sessions?.list,
          can.images,
          can.model,
          can.effort,
          can.listsModels,
          can.restrictedTools,
        ].map(tick);
        return [
          code(id),
          about.name,
          tried,
          can.tiers.join(', '),
          can.readOnly,
          ...ticks,
          schemaWords[can.outputSchema],
          can.usage,
        ];
      }),
    ),
  unasked: () =>
    table(
      ['Provider', 'Unasked'],
      providers.map(({ id, about }) => [code(id), about.unasked]),
    ),
  options: () =>
    table(
      ['Provider', 'Option', 'Values', 'Meaning'],
      providers.flatMap((provider) =>
        describeOptions(provider)
          .filter(({ name }) => name in provider.options.shape)
          .map(({ name, values, description }) => [
            code(provider.id),
            code(name),
            values.replaceAll('|', ', '),
            description,
          ]),
      ),
    ),
  posts: () =>
    table(
      ['Post', 'Access', 'For'],
      [...posts].map(([name, { access, scope }]) => [code(name), access, scope]),
    ),
  levels: () =>
    table(
      ['`orchestration`', 'What the boss is told'],
      levelSchema.options.map((orchestration) => [
        code(orchestration),
        orchestrationRule({ orchestration, orchestration_rule: 'Your own words, from `orchestration_rule`.' }),
      ]),
    ),

  transitions: () =>
    table(
      ['From', 'To', 'By', 'When'],
      Object.values(transitions).map(({ from, to, by, when }) => [
        from.map(code).join(', '),
        to === 'before' ? 'where it was' : `${code(to)} ${nodeStates[to]}`,
        by,
        when,
      ]),
    ),
  settings: () => table(['Key', 'Value', 'Default', 'Meaning'], settingRows(z.toJSONSchema(settingsSchema))),
  refusals: () =>
    table(
      ['Code', 'Cause'],
      Object.entries(refusals).map(([name, cause]) => [code(name), cause]),
    ),
  tools: () =>
    tools
      .map(({ name, description, schema }) => {
        const { properties, required = [] } = z.toJSONSchema(schema);
        const rows = Object.entries(properties).map(([key, value]) => [
          code(key) + (required.includes(key) ? ' (required)' : ''),
          typeOf(value),
          value.description ?? '',
        ]);
        return `### ${name}\n\n${description}\n\n${table(['Argument', 'Value', 'Meaning'], rows)}`;
      })
      .join('\n\n'),
  commands() {
    const program = buildProgram({ install: { version: '0' } }, () => {});
    const help = program.createHelp();
    const leaves = help
      .visibleCommands(program)
      .flatMap((command) => (command.commands.length > 0 ? command.commands : command));
    const rows = leaves.map((command) => [
      code(
        (command.parent?.parent ? `${command.parent.name()} ` : '') +
          help.subcommandTerm(command).replace(' [options]', ''),
      ),
      command.description(),
      command.options.map((option) => `${code(option.flags)} ${option.description}`).join('<br>'),
    ]);
    return table(['`seatmux` …', 'Does', 'Flags'], rows);
  },
};

test.each(['settings', 'tools', 'commands', 'providers', 'roster', 'teams'])(
  'the generated tables in docs/%s.md are fresh',
  async (page) => {
    const path = `../docs/${page}.md`;
    const fresh = readFileSync(new URL(path, import.meta.url), 'utf8').replace(
      /(<!-- generated: (\w+) -->\n)[^]*?(<!-- end -->)/g,
      (_, start, name, end) => `${start}${generated[name]()}\n${end}`,
    );
    expect(fresh).toContain('|---|');
    await expect(fresh).toMatchFileSnapshot(path);
  },
);

test('the generated list of provider ids is fresh', async () => {
  const path = '../src/protocol/provider-ids.ts';
  const ids = JSON.stringify(builtInProviders.map(({ id }) => id));
  const fresh = readFileSync(new URL(path, import.meta.url), 'utf8').replace(/\[[^]*\]/, ids);
  await expect(await format(fresh, { parser: 'typescript', ...manifest.prettier })).toMatchFileSnapshot(path);
});

test('the published JSON Schema of the settings is fresh', async () => {
  const schema = z.toJSONSchema(settingsSchema, { io: 'input' });
  expect(schema.properties.providers.additionalProperties.properties.tier.enum).toEqual([
    'ask',
    'auto',
    'sandbox',
    'full',
  ]);
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot('../docs/config.schema.json');
});
