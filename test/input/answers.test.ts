// What seatmux reads in a model's answer: a reviewer's verdict, and data for an output schema.
import { Ajv } from 'ajv';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readSchema } from '../../src/cli/read-schema.ts';
import { jsonIn, NoJson } from '../../src/core/typed-answers/json-in.ts';
import { readReview } from '../../src/features/pipelines/verdict.ts';
import { schemaFor } from '../../src/providers/schema-kinds.ts';
import { scratchFolder } from './scratch-folder.ts';
import { attempt, joined, mostly, recasing, runs } from './typing.ts';

const verdictOf = (answer: string) => readReview(answer, 'id').verdict;
const lineEnd = fc.constantFrom('\n', '\r\n');
const findings = fc.array(
  fc.constantFrom('', '- a.ts:3 may fail', 'All tests pass.', '> Verdict: fail', '> Verdict: pass', '## Verdict'),
  { maxLength: 3 },
);
const form = fc.constantFrom('Verdict: %', '**Verdict:** %', '## Final verdict: **%**', '- `Verdict: %`', '结论：%。');
const verdictLine = (...values: string[]) =>
  fc.tuple(form, fc.constantFrom(...values), recasing).map(([text, value, recase]) => recase(text.replace('%', value)));
const [pass, fail] = [verdictLine('pass', 'passed', '通过', '✅ pass'), verdictLine('fail', 'not passed', '不通过')];

test('a last line that is only a verdict counts, however it is decorated', () => {
  const after = fc.constantFrom([], [''], ['', 'Status: done', 'Not covered: nothing']);
  fc.assert(
    fc.property(findings, pass, fail, after, lineEnd, (before, passing, failing, closing, end) => {
      expect(verdictOf([...before, passing, ...closing].join(end))).toBe('pass');
      expect(verdictOf([...before, failing, ...closing].join(end))).toBe('fail');
    }),
  );
});

test('a pass that is hedged, quoted, contradicted or not last is no verdict', () => {
  const hedged = verdictLine('pass?', 'pass/fail', 'pass, if it builds', 'passable', '~~pass~~', 'no pass', '基本通过');
  // Terminals and progress bars leave a lone carriage return in text that a model copies.
  const anyEnd = fc.constantFrom('\n', '\r\n', '\r\r\n', '\r', '\u2028');
  const unclear = fc.oneof(
    hedged,
    pass.map((line) => `> ${line}`),
    pass.map((line) => `${line}\nOne more thing is wrong.`),
    pass.map((line) => `${line}\nStatus: partial`),
    fc.tuple(pass, fc.constantFrom(1, 3000)).map(([line, gap]) => `${line} ${'-'.repeat(gap)} but it crashes`),
    fc.tuple(fail, anyEnd, pass).map(([failing, end, passing]) => `${failing}${end}See above.\n${passing}`),
  );
  fc.assert(
    fc.property(findings, unclear, (before, text) => {
      expect(verdictOf([...before, text].join('\n'))).toBe('unclear');
    }),
    { numRuns: runs * 3 },
  );
});

const leaf = fc.oneof(fc.constantFrom('```', '\n```\n', '}', '[', '汉', 1e21, true, null), fc.integer(), fc.string());
const inner = fc.oneof(leaf, fc.array(leaf, { maxLength: 2 }), fc.dictionary(fc.string(), leaf, { maxKeys: 2 }));
const container = fc.oneof(fc.array(inner, { maxLength: 3 }), fc.dictionary(fc.string(), inner, { maxKeys: 3 }));
const json = fc.tuple(container, fc.constantFrom(0, 2)).map(([value, indent]) => JSON.stringify(value, null, indent));
const fence = fc.constantFrom('%', '```json\n%\n```', '```\n%\n```');
const prose = fc.constantFrom('', 'Here it is:', 'It has {braces} and [brackets] in it.', '结果如下：');
const wrapped = (text: string, around: string) => around.replace('%', () => text);

test('one JSON value is found inside a fence and prose, and part of one is never taken for the whole', () => {
  fc.assert(
    fc.property(prose, json, fence, prose, lineEnd, fc.nat(), (before, text, around, after, end, cut) => {
      const answer = (value: string) => [before, wrapped(value, around), after].join('\n').replaceAll('\n', end);
      expect(JSON.parse(jsonIn(answer(text)))).toEqual(JSON.parse(text));
      expect(() => jsonIn(answer(text.slice(0, cut % text.length)))).toThrow(NoJson);
    }),
  );
});

test('an answer with two JSON values has none', () => {
  fc.assert(
    fc.property(json, fence, prose, json, fence, (one, around, between, other, aroundOther) => {
      expect(() => jsonIn([wrapped(one, around), between, wrapped(other, aroundOther)].join('\n'))).toThrow(NoJson);
    }),
    { numRuns: runs * 3, examples: [['[1,"a"]', '%', 'Or:', '{}', '```\n%\n```']] },
  );
});

test('whatever is taken for the JSON of an answer is JSON, and stands in the answer', () => {
  const piece = mostly(['{', '}', '[', ']', '"a"', ':', ',', '1', '\n', '```'], ['1e999', '\r', ' ', 'x', '\ufeff']);
  fc.assert(
    fc.property(joined(piece, 6), (answer) => {
      const { value, error } = attempt(() => jsonIn(answer));
      if (error) return void expect(error).toBeInstanceOf(NoJson);
      expect(answer).toContain(value);
      expect(JSON.parse(value)).not.toBe(Infinity);
    }),
    { numRuns: runs * 5 },
  );
});

const rarely = (value: unknown) => fc.oneof({ weight: 12, arbitrary: fc.constant(undefined) }, fc.constant(value));
const { object: schemas } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 2 },
    fc.record({ type: fc.constantFrom('string', 'integer'), pattern: rarely('^(a+)+$'), minimum: rarely(0) }),
    fc.record({ type: fc.constant('array'), items: tie('node'), uniqueItems: rarely(true) }),
    tie('object'),
  ),
  object: fc.record({
    type: fc.constant('object'),
    properties: fc.record({ a: tie('node'), b: tie('node') }),
    required: fc.constantFrom(['a', 'b'], ['b', 'a'], ['a', 'b'], ['a'], ['a', 'a']),
    additionalProperties: fc.constantFrom(false, false, false, true),
  }),
}));
const schema = schemas.map((value) => JSON.parse(JSON.stringify(value)));

test('a CLI gets a schema whole or not at all, never with a pattern, and in strict mode only if it is closed', () => {
  const ajv = new Ajv();
  const nodesOf = (node) => [
    node,
    ...Object.values(node.properties ?? (node.items ? [node.items] : [])).flatMap(nodesOf),
  ];
  const given = { plain: 0, strict: 0 };
  fc.assert(
    fc.property(schema, fc.constantFrom('plain', 'strict'), (whole, ability) => {
      const passed = schemaFor(ability, whole);
      if (!passed) return;
      given[ability]++;
      expect(passed).toEqual(whole);
      expect(JSON.stringify(passed)).not.toMatch(/pattern|uniqueItems/);
      if (ability === 'plain') return;
      expect(ajv.validateSchema(passed)).toBe(true);
      for (const node of nodesOf(passed).filter(({ type }) => type === 'object'))
        expect([node.required.toSorted(), node.additionalProperties]).toEqual([['a', 'b'], false]);
    }),
    { numRuns: runs * 2 },
  );
  expect(Math.min(given.plain, given.strict)).toBeGreaterThan(0);
});

const { write } = scratchFolder();

test('a schema file reads the same with a byte order mark and CRLF, and is refused if it is cut off', async () => {
  await fc.assert(
    fc.asyncProperty(schema, fc.constantFrom('', '\ufeff'), lineEnd, fc.nat(), async (whole, mark, end, cut) => {
      const text = mark + JSON.stringify(whole, null, 2).replaceAll('\n', end);
      expect(await readSchema(write('schema.json', text))).toEqual(whole);
      const cutOff = readSchema(write('schema.json', text.slice(0, cut % text.length)));
      await expect(cutOff).rejects.toMatchObject({ code: 'invalid_argument' });
    }),
    { numRuns: runs / 2 },
  );
});
