// The settings and rule files of the agent CLIs. A repository can bring some of them, so they may hold anything.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { valueAt } from '../../src/hosts/files/format.ts';
import { json, jsonc } from '../../src/hosts/files/json.ts';
import { toml } from '../../src/hosts/files/toml.ts';
import { claudeRules } from '../../src/hosts/rules/claude-rules.ts';
import { codexRules } from '../../src/hosts/rules/codex-rules.ts';
import { planImport } from '../../src/hosts/rules/import-plan.ts';
import { tierHooks } from '../../src/providers/wire/acp/codebuddy-hooks.ts';
import { readGeminiSettings } from '../../src/providers/wire/acp/gemini-settings.ts';
import { readOwnSettings } from '../../src/providers/wire/app-server/own-settings.ts';
import { shellWord } from '../../src/text/shell-word.ts';
import { scratchFolder } from './scratch-folder.ts';
import { attempt, joined, mostly, resaving, runs, slipping } from './typing.ts';

const text = joined(fc.constantFrom('a', ' ', '"', "'", '\\', '\n', '#', '//', '.', '=', ']', '汉', '$&'), 3);
const key = fc.oneof(fc.constantFrom('a', 'b', 'c'), text);
const leaf = fc.oneof(text, fc.integer(), fc.boolean(), fc.array(text, { maxLength: 2 }));
const tableOf = (value) => fc.dictionary(key, value, { minKeys: 1, maxKeys: 3, noNullPrototype: true });
const table = tableOf(fc.oneof(leaf, tableOf(leaf)));

describe('JSON and TOML', () => {
  test('JSON is read as JSON.parse reads it, and a fault is told by its line', () => {
    fc.assert(
      fc.property(table, slipping(...'{}[]",:\\0-.e/\t', '，', '“', '\u00a0'), resaving, (value, slip, resave) => {
        const typed = resave(slip(JSON.stringify(value, null, 1)));
        const [own, real] = [json.parse, JSON.parse].map((parse) => attempt(() => parse(typed)));
        if (own.error) expect(own.error.message).toMatch(/^line \d+, column \d+: /);
        if (!/twice/.test(own.error?.message)) expect(own.value).toEqual(real.value);
      }),
      { numRuns: runs * 3 },
    );
  });

  const inline = (value) =>
    typeof value === 'object' && !Array.isArray(value) ? `{ ${pairs(value).join(', ')} }` : JSON.stringify(value);
  const pairs = (value, start = '') =>
    Object.entries(value).map(([name, each]) => `${start}${inline(name)} = ${inline(each)}`);
  const layouts = [
    [jsonc, (value) => JSON.stringify({ own: value })],
    [jsonc, (value) => `// Mine\n${JSON.stringify({ own: value }, null, '\t').replace(/\n\t}/, ', // last$&')}`],
    [toml, (value) => `own = ${inline(value)} # mine`],
    [toml, (value) => `${pairs(value, 'own.').join('\n')}\n\n[other]`],
    [toml, (value) => `[own] # mine\n${pairs(value).join('\n')}\n[[other]]\na = 1`],
  ];

  test('adding a setting changes nothing else, and removing it gives back the same bytes', () => {
    const path = fc.constantFrom(['own', 'seatmux'], ['seatmux']);
    fc.assert(
      fc.property(
        fc.constantFrom(...layouts),
        table,
        resaving,
        path,
        table,
        ([format, lay], own, resave, at, value) => {
          const before = resave(lay(own));
          const after = format.set(before, at, value);
          const expected = format.parse(before);
          valueAt(expected, at.slice(0, -1)).seatmux = value;
          expect(format.parse(after)).toEqual(expected);
          expect(format.remove(after, at)).toBe(before);
        },
      ),
    );
  });

  test('no key in a file reaches the objects of the program that reads it', async () => {
    const name = fc.constantFrom('a', '__proto__', '"__proto__"', '"\\u005f_proto__"', 'constructor', 'prototype');
    const form = fc.constantFrom('[%]\nplanted = 1', '[[%]]\nplanted = 1', '%.planted = 1', 'b = [{ %.planted = 1 }]');
    await fc.assert(
      fc.asyncProperty(joined(name, 3, '.'), form, async (path, around) => {
        const policy = around.replace('%', path);
        attempt(() => toml.parse(policy));
        await geminiSettings('{}', policy).catch(() => {});
        const planted = [{}, [], Object].map((each) => each.planted);
        for (const each of [Object.prototype, Array.prototype]) delete each.planted;
        expect(planted).toEqual([undefined, undefined, undefined]);
      }),
    );
  });
});

describe('imported rules', () => {
  const words = fc.array(fc.constantFrom('git', 'push', 'a b', "it's", '#', ')', '\\'), { minLength: 1, maxLength: 3 });
  const decisions = { allow: 'allow', ask: 'prompt', deny: 'forbidden' };
  const decision = fc.constantFrom('allow', 'ask', 'deny');
  const call = fc.constantFrom(
    'prefix_rule(pattern=%p, decision=%d)',
    'prefix_rule(%p, %d) # ("allow"',
    'prefix_rule(\n  decision = %d, # why\n  pattern = %p,\n  justification = """a\n"b" """,\n  match = [%p],\n)',
  );
  const starlark = (form, pattern, said) =>
    form.replaceAll('%p', JSON.stringify(pattern)).replace('%d', `'${decisions[said]}'`);

  test("a rule of Codex's or Claude Code's keeps its words and its decision, however the file is laid out", () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(call, words, decision), { maxLength: 3 }), resaving, (rules, resave) => {
        const expected = rules.map(([, all, said]) => ({ decision: said, commands: { words: all, isOpen: true } }));
        expect(codexRules(resave(rules.map((rule) => starlark(...rule)).join('\n')))).toMatchObject(expected);
        for (const [at, [, all, said]] of rules.entries()) {
          const rule = `Bash(${all.map(shellWord).join(' ').replaceAll(')', '\\)')}${at % 2 ? ':*' : ' *'})`;
          const settings = JSON.stringify({ permissions: { [said]: [rule] } }, null, 2);
          expect(claudeRules(resave(settings))).toMatchObject([expected[at]]);
        }
      }),
    );
  });

  test('a slip in a rule that forbids never makes it a rule that allows', () => {
    const allowedBy = (file) =>
      attempt(() => codexRules(file)).value?.filter((rule) => rule.decision === 'allow' && rule.commands.words) ?? [];
    fc.assert(
      fc.property(call, slipping(...'"\',=()[]x \n'), (form, slip) => {
        expect(allowedBy(slip(starlark(form, ['rm'], 'deny')))).toEqual([]);
      }),
      { numRuns: runs * 3 },
    );
    for (const given of ['decison="forbidden"', '"forbidden"', 'decision="forbidden", decision="allow"'])
      expect(allowedBy(`prefix_rule(pattern=["rm"], ${given})`), given).toEqual([]);
  });

  test('what is imported allows no command that Claude Code would ask about or deny', () => {
    const commands = ['git', 'git a', 'git b', 'git a a', 'git a b', 'git b a', 'git ab'];
    const rule = fc.tuple(fc.constantFrom(...commands), mostly(['', ' *'], ['*', ' * a', ' * a *'], 3));
    const list = fc.array(rule, { maxLength: 2 }).map((rules) => rules.map((parts) => parts.join('')));
    const matches = (command) => (glob) =>
      new RegExp(`^${glob.replace(/ \*$/, '( *)?').replaceAll('*', '.*')}$`).test(command);
    let allowed = 0;
    fc.assert(
      fc.property(list, list, list, (allow, ask, deny) => {
        const lists = Object.entries({ allow, ask, deny }).map(([name, all]) => [
          name,
          all.map((each) => `Bash(${each})`),
        ]);
        const plan = planImport(claudeRules(JSON.stringify({ permissions: Object.fromEntries(lists) })), () => []);
        const taken = (name) => plan.flatMap(({ list, pattern }) => (list === name ? pattern : []));
        for (const isMatch of commands.map(matches)) {
          if (!taken('allow').some(isMatch) || taken('deny').some(isMatch)) continue;
          allowed++;
          expect([allow.some(isMatch), [...ask, ...deny].some(isMatch)]).toEqual([true, false]);
        }
      }),
      { numRuns: runs * 3 },
    );
    expect(allowed).toBeGreaterThan(runs / 2);
  });
});

function geminiSettings(settings: string, policy: string) {
  const files = { '/home/.gemini/settings.json': settings, '/home/.gemini/policies': policy };
  return readGeminiSettings({
    cwd: '/project',
    variable: async (name) => (name === 'HOME' ? '/home' : undefined),
    hasVariable: async () => false,
    read: async (path) => (path in files ? [{ path, text: files[path] }] : []),
  });
}

test("a slip in Gemini CLI's settings or in a rule refuses the seat, or leaves the deny rule in force", async () => {
  const settings = '{\n  // Mine\n  "tools": { "core": ["read_file"] }\n}';
  const rule = 'toolName = "run_shell_command"\ndecision = "deny" # always\npriority = 900';
  const slip = slipping(...'"\'=[]{},#x\n');
  await fc.assert(
    fc.asyncProperty(slip, fc.boolean(), resaving, async (change, isInRule, resave) => {
      const read = (own, body) => geminiSettings(resave(own), resave(`[[rule]]\n${body}`));
      expect((await read(settings, rule)).rules.map(({ decision }) => decision)).toEqual(['deny', 'allow', 'deny']);
      await (isInRule ? read(settings, change(rule)) : read(change(settings), rule)).then(
        ({ rules }) =>
          expect(rules.filter(({ priority }) => priority !== 240)).toContainEqual(
            expect.objectContaining({ decision: 'deny' }),
          ),
        (error) => expect(error).toMatchObject({ code: 'provider_failed' }),
      );
    }),
  );
});

test("no approval in any layer of Codex's settings holds in a seat", async () => {
  const mode = fc.constantFrom('approve', 'prompt', 'auto');
  const some = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
  const server = some({ default_tools_approval_mode: mode, tools: some({ 'a.b': some({ approval_mode: mode }) }) });
  const layer = some({ mcp_servers: some({ one: server, constructor: server }), apps: some({ one: server }) });
  const merged = (weak, strong) =>
    typeof strong === 'object'
      ? {
          ...weak,
          ...Object.fromEntries(Object.entries(strong).map(([name, each]) => [name, merged(weak?.[name], each)])),
        }
      : strong;
  await fc.assert(
    fc.asyncProperty(fc.array(layer, { maxLength: 3 }), async (configs) => {
      // Codex lists the strongest layer first.
      const layers = configs.toReversed().map((config) => ({ name: {}, config }));
      const request = async (_method, _params, schema) => schema.parse({ data: [], layers });
      const { overrides } = await readOwnSettings({ request }, { cwd: '/project', access: 'write' });
      const [own, inSeat] = [configs, [...configs, overrides]].map((all) => JSON.stringify(all.reduce(merged, {})));
      expect(inSeat).toBe(own.replaceAll('"approve"', '"auto"'));
    }),
  );
});

const { write, run } = scratchFolder();

test("the hook for CodeBuddy finds a deny rule whatever the person's other rules hold", () => {
  const command = joined(fc.constantFrom('a', 'b.c', '[x]', '[', ']', '"', '\\', '(', '^', '$', '汉'), 3).map(
    (text) => `run ${text}`,
  );
  const layout = fc.tuple(fc.constantFrom(0, 2), resaving);
  const cases = fc.sample(fc.tuple(fc.array(command, { maxLength: 2 }), command, layout), runs / 4);
  // The hook ends with padding, which this test does not need.
  const hook = tierHooks()[1].hooks[0].command.replace(/; awk 'BEGIN.*$/, '');
  const lines = cases.flatMap(([others, denied, [indent, resave]], at) => {
    const permissions = { deny: [...others, denied].map((each) => `Bash(${each}:*)`), allow: ['Bash(other)'] };
    write(`${at}/settings.json`, resave(JSON.stringify({ permissions }, null, indent)));
    return [`${denied} now`, 'other'].map((asked) => {
      const call = JSON.stringify({ tool_name: 'Bash', tool_input: { command: asked } });
      return `CODEBUDDY_CONFIG_DIR=${at}; echo "$(printf %s ${shellWord(call)} | hook)"`;
    });
  });
  const answers = run(`hook() { ${hook}; }\n${lines.join('\n')}`).split('\n');
  for (const [at, [others, denied]] of cases.entries())
    expect(answers.slice(2 * at, 2 * at + 2), JSON.stringify([others, denied])).toEqual([
      expect.stringContaining('"deny"'),
      '',
    ]);
});
