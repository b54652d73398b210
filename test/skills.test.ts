import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildProgram } from '../src/cli/program.ts';
import { posts } from '../src/protocol/posts.ts';
import { refusals } from '../src/protocol/refusal.ts';
import { office } from './support/office.ts';

const folder = new URL('../skills/', import.meta.url);
const skills = readdirSync(folder);
const read = (skill, file) => readFileSync(new URL(`${skill}/${file}`, folder), 'utf8');
const codeIn = (text) => [...text.matchAll(/`([^`]+)`/g)].map(([, code]) => code.replace(/\s+/g, ' '));

/** Every field and every fixed value in a JSON Schema. */
function namesIn(schema) {
  if (typeof schema !== 'object') return [];
  return [...Object.keys(schema.properties ?? {}), ...(schema.enum ?? []), ...Object.values(schema).flatMap(namesIn)];
}

function isCommand(words, command = buildProgram({ install: { version: '0' } }, () => {})) {
  const next = command.commands.find((each) => each.name() === words[0]);
  return words.length === 0 || (next !== undefined && isCommand(words.slice(1), next));
}

test('every tool, argument, field, code and command that a skill names is in the live schemas', async () => {
  const { tools } = await (await office()).boss.client.listTools();
  const known = new Set([
    ...tools.map(({ name }) => name),
    ...namesIn(tools),
    ...Object.keys(refusals),
    ...posts.keys(),
  ]);
  function isKnown(code) {
    const [, name, args] = /^(\w+)\((.*)\)$/.exec(code) ?? [];
    const taken = tools.find((tool) => tool.name === name)?.inputSchema.properties ?? {};
    if (name) return args.split(', ').every((argument) => argument in taken);
    return code.startsWith('seatmux ') ? isCommand(code.split(' ').slice(1)) : known.has(code);
  }
  expect(['wait(id)', 'spawn', 'seatmux hand'].filter(isKnown)).toEqual([]);
  const named = skills.flatMap((skill) => codeIn(read(skill, 'SKILL.md')));
  expect(named.length).toBeGreaterThan(50);
  expect(named.filter((code) => !isKnown(code))).toEqual([]);
});

test.each(skills)('%s has the front matter that hosts need, and names the same things in Chinese', (skill) => {
  const [english, chinese] = ['SKILL.md', 'SKILL.zh.md'].map((file) => read(skill, file));
  // A plain YAML text ends at ": " and at " #".
  for (const text of [english, chinese])
    expect(text).toMatch(new RegExp(`^---\nname: ${skill}\ndescription: ((?!: | #).){30,1024}\n---\n`));
  expect(new Set(codeIn(chinese))).toEqual(new Set(codeIn(english)));
});
