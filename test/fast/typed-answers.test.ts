import { expect, test } from 'vitest';
import { jsonIn } from '../../src/core/typed-answers/json-in.ts';
import { flawsIn } from '../../src/core/typed-answers/validator.ts';
import { schemaFor } from '../../src/providers/schema-kinds.ts';

test.for([
  ['{"a":1}', { a: 1 }],
  ['\ufeff {\r\n  "a": "```"\r\n}\r\n', { a: '```' }],
  ['```json\n"red"\n```', 'red'],
  ['[Note] Here it is:\n```\n[1]\n```\nSee [2]', [1]],
  ['I counted.\n{"a":\n[1]}\nStatus: done\nNot covered: none', { a: [1] }],
  ['null', null],
])('the value in %j is found', ([answer, value]) => {
  expect(JSON.parse(jsonIn(answer))).toEqual(value);
});

test.for([
  ['', /not one JSON value/],
  ['See [1]', /not one JSON value/],
  ['{"a":1}\n{"a":2}', /not one JSON value/],
  ['```\n{"a":1}\n```\nor\n```\n{"a":2}\n```', /not one JSON value/],
  ['{"a":1}\nor rather\n```\n{"a":2}\n```', /not one JSON value/],
  ['1e999', /too large/],
  ['['.repeat(100_000) + ']'.repeat(100_000), /nested more than 64/],
  [`"${'x'.repeat(2 ** 20)}"`, /longer than 1 MiB/],
])('answer %# holds no single value', ([answer, message]) => {
  expect(() => jsonIn(answer)).toThrow(message);
});

test('an answer is held to formats and to its own properties, and one that cannot be checked is not valid', async () => {
  const schema = { required: ['constructor'], properties: { day: { format: 'date' }, price: { multipleOf: 0.01 } } };
  expect(await flawsIn('{"day":"2027-13-01","price":19.99}', schema)).toEqual([
    "the value must have required property 'constructor'",
    '/day must match format "date"',
  ]);
  expect(await flawsIn('{}', { $ref: '#' })).toEqual([expect.stringMatching(/could not be validated/)]);
});

test('a CLI is given only a schema that its model is sure to take', () => {
  const closed = (properties) => ({
    type: 'object',
    properties,
    required: Object.keys(properties),
    additionalProperties: false,
  });
  const takers = (schema) => ['plain', 'strict', 'brief'].filter((ability) => schemaFor(ability, schema));
  expect(takers({ $schema: 'x', ...closed({ a: { type: 'array', items: closed({}) } }) })).toEqual(['plain', 'strict']);
  expect(takers(closed({ a: { type: 'object' } }))).toEqual(['plain']);
  expect(takers({ ...closed({ a: { type: 'string' } }), required: [] })).toEqual(['plain']);
  expect(takers(closed({ a: { type: 'string', pattern: 'a' } }))).toEqual([]);
  expect(takers({ type: 'array', items: { type: 'string' } })).toEqual([]);
});
