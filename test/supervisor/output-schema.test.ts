import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import type { Agent } from '../providers/agent.ts';
import { office } from '../support/office.ts';
import { ownSupervisor, shareSupervisor } from '../support/shared-supervisor.ts';
import { smallOffice } from '../support/small-heap.ts';

shareSupervisor();

const output_schema = {
  type: 'object',
  properties: { bugs: { type: 'integer', minimum: 0 } },
  required: ['bugs'],
  additionalProperties: false,
};
const isSentBack = (prompt) => prompt.includes('Your final answer was not valid');

const agents: Agent[] = Object.values(import.meta.glob('../providers/agents/*.ts', { eager: true }))
  .map(({ agent }) => agent)
  .filter(({ served, provider }) => served && !provider.id.includes(' '));

test.for(agents)('$provider.id: an invalid answer goes back once, and then fails', async (agent) => {
  const { boss, model } = await office();
  const answer = agent.typedAnswer ?? ((json) => `[[say ${json}]]`);
  model.scriptFor = (prompt) => (isSentBack(prompt) ? answer('{"bugs":2}') : prompt);
  const fixed = await boss.run('[[say {"bugs":"two"}]]', { provider: agent.provider.id, output_schema });
  expect(fixed).toMatchObject({ status: 'succeeded', outcome: 'unchecked', data: { bugs: 2 } });
  expect([fixed.completion, fixed.warnings]).toEqual([undefined, undefined]);
  const told = JSON.stringify(model.requests);
  expect(told).toContain('/bugs must be integer');
  expect(told).not.toContain('End your final answer with two lines');

  const sentBack = new Set();
  model.scriptFor = (prompt) => {
    if (isSentBack(prompt)) sentBack.add(/flaws-\w+/.exec(prompt)[0]);
    return '[[say I found two.]]';
  };
  const failed = await boss.run('Count again.', { session_id: fixed.session_id, output_schema });
  expect(failed).toMatchObject({ status: 'failed', error: { code: 'invalid_output' }, output: 'I found two.' });
  expect([failed.data, sentBack.size]).toEqual([undefined, 1]);
});

test('a schema that a CLI or its model might refuse goes into the brief, and holds for one task', async () => {
  const { boss, model } = await office();
  const list = { type: 'array', items: { $ref: '#/$defs/name' }, $defs: { name: { type: 'string', pattern: '^a' } } };
  const open = { type: 'object', properties: { bugs: { type: 'integer' } } };
  const [claude, codex] = await Promise.all([
    boss.run('[[say ["ab"] ]]', { provider: 'claude', output_schema: list }),
    boss.run('[[say {"bugs":1}]]', { provider: 'codex', output_schema: open }),
  ]);
  expect([claude.data, codex.data]).toEqual([['ab'], { bugs: 1 }]);
  expect(JSON.stringify(model.requests)).not.toMatch(/"name":"StructuredOutput"|"strict":true,"schema"/);
  const plain = await boss.run('[[say Words.]]', { session_id: codex.session_id });
  expect([plain.output, plain.data]).toEqual(['Words.', undefined]);
});

test("Claude Code's own failure to get a valid answer counts as the first, also with no tools", async () => {
  const { boss, model } = await office();
  const call = (json) => `[[tool StructuredOutput ${json}]]`;
  model.scriptFor = (prompt) => (isSentBack(prompt) ? call('{"bugs":0}') : call('{"bugs":-1}').repeat(9));
  const asked = { provider: 'claude', output_schema, provider_options: { restricted_tools: true } };
  expect(await boss.run('Count.', asked)).toMatchObject({ status: 'succeeded', data: { bugs: 0 } });
});

test('a bad or huge schema is refused, and a slow one stalls nothing', async () => {
  ownSupervisor();
  const { boss, isWell } = await smallOffice({ providers: { terminal: { protocol: 'terminal', command: ['true'] } } });
  const cases = [
    [{ type: 'objekt' }, 'invalid_argument', /type must be/],
    [{ $ref: 'other.json' }, 'invalid_argument', /resolve reference/],
    [{ pattern: '(' }, 'invalid_argument', /Invalid regular expression/],
    [{ $async: true, type: 'object' }, 'invalid_argument', /\$async/],
    [{ $schema: 'http://json-schema.org/draft-04/schema#' }, 'invalid_argument', /none of these drafts/],
    [{ description: 'x'.repeat(70_000) }, 'too_large', /64 KiB/],
    ['{"type":"object"}', 'invalid_argument', /output_schema/],
  ];
  for (const [output_schema, code, message] of cases) {
    const refusal = await boss.refusal('start_agent', boss.task('Hi', { output_schema }));
    expect(refusal).toMatchObject({ code, message: expect.stringMatching(message) });
  }
  const onTerminal = boss.task('Hi', { output_schema, provider: 'terminal' });
  expect(await boss.refusal('start_agent', onTerminal)).toMatchObject({ code: 'unsupported' });
  expect((await boss.call('list')).invocations).toEqual([]);

  // Matching this would take years, so the other task can end only if the match does not block the supervisor.
  const slow = await boss.start(`[[say "${'a'.repeat(80)}!"]]`, { output_schema: { pattern: '^(a+)+$' } });
  const typo = await boss.run('[[say {}]]', { output_schema: { requried: ['a'], format: 'path', 'x-own': 1 } });
  expect(typo.warnings[0]).toMatch(/know the format "path", the keyword "requried", so/);
  expect(await boss.result(slow)).toMatchObject({ status: 'failed', error: { code: 'invalid_output' } });
  expect(await isWell()).toBe(true);
});

test('a script gets the JSON alone, and a boss gets the data whole or not at all', async () => {
  const { boss, script, project, json } = await office({ tier: 'full' });
  const saved = `\ufeff${JSON.stringify({ $schema: 'http://json-schema.org/draft-07/schema#', ...output_schema }, null, 2)}`;
  writeFileSync(join(project, 'bugs.json'), saved.replaceAll('\n', '\r\n'));
  const fenced = '[[say Here it is:\n```json\n{"bugs": 12345678901234567890}\n```]]';
  const run = (brief, ...flags) => script(['run', 'scripted', brief, '--output-schema', ...flags]);
  expect(await run(fenced, 'bugs.json')).toMatchObject({ exitCode: 0, stdout: '{"bugs": 12345678901234567890}' });
  expect(await run('[[say no]]', 'bugs.json')).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('invalid_output'),
  });
  expect((await run('Hi', 'README.md')).stderr).toMatch(/--output-schema README.md: line 1, column 1/);
  expect((await run('Hi', '/dev/zero')).stderr).toContain('larger than 64 KiB');

  const checked = await boss.run('[[say {"bugs":3}]]', { output_schema, check: 'true', attempts: 2 });
  expect(checked).toMatchObject({ outcome: 'passed', attempts_used: 1, data: { bugs: 3 } });

  const long = 'x'.repeat(50_000);
  const large = await boss.run(`[[say "${long}"]]`, { output_schema: { type: 'string' } });
  expect(large).toMatchObject({ status: 'succeeded', data_omitted: true, output_truncated: true });
  expect((await json('show', large.invocation_id)).data).toBe(long);
});

test('the answer after a steer is the one that is validated, and a cancelled task has no data', async () => {
  const { boss } = await office();
  const steered = await boss.start('[[run true]] [[say {"bugs":1}]]', { output_schema });
  await boss.prompt(steered);
  await boss.call('steer', { invocation_id: steered.invocation_id, message: '[[say {"bugs":4}]]' });
  expect(await boss.result(steered)).toMatchObject({ status: 'succeeded', data: { bugs: 4 } });

  const cancelled = await boss.start('[[say {"bugs":1}]] [[run true]]', { output_schema });
  await boss.prompt(cancelled);
  await boss.call('cancel', { id: cancelled.invocation_id });
  const { status, output, data } = await boss.result(cancelled);
  expect({ status, output, data }).toEqual({ status: 'cancelled', output: '{"bugs":1}', data: undefined });
});
