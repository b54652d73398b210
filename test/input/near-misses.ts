// Values that fit a schema, but for a part here and there. Wholly random ones would never get past the first check.
import fc from 'fast-check';
import * as z from 'zod';
import './seed.ts';

const oddWords = ['', ' ', '__proto__', 'constructor', '\0', '\ud800', '\x1b[2J', '-x', '%', "'", '"', '修复', 'a\nb'];
const oddNumbers = fc.constantFrom(0, 1, 2, 3, -1, 0.5, 429, 2 ** 31, 2 ** 53, Number.MAX_VALUE, -Number.MAX_VALUE);

/** `known` has likely values for the fields of some names, and `words` for any other text. */
export function nearMisses(schema: z.ZodType, known: Record<string, unknown[]> = {}, words: string[] = ['a']) {
  const text = fc.oneof(fc.constantFrom(...words), fc.constantFrom(...oddWords), fc.string({ unit: 'binary' }));
  const { any } = fc.letrec((tie) => ({
    any: fc.oneof(
      { maxDepth: 3 },
      text,
      oddNumbers,
      fc.constantFrom(null, true, false),
      fc.array(tie('any'), { maxLength: 2 }),
      fc.dictionary(text, tie('any'), { maxKeys: 3 }),
    ),
  }));
  const mostly = (weight, arbitrary, other) => fc.oneof({ weight, arbitrary }, { weight: 1, arbitrary: other });
  const near = (shape) => mostly(40, fitting(shape), any);

  function fitting(shape) {
    const choices = shape.anyOf ?? shape.oneOf ?? (Array.isArray(shape.type) && shape.type.map((type) => ({ type })));
    if (choices) return fc.oneof(...choices.map(fitting));
    if (shape.allOf) return fc.tuple(...shape.allOf.map(fitting)).map((parts) => Object.assign({}, ...parts));
    if ('const' in shape) return fc.constant(shape.const);
    if (shape.enum) return fc.constantFrom(...shape.enum);
    if (shape.items) return fc.array(near(shape.items), { minLength: shape.minItems, maxLength: 3 });
    if (shape.properties) return fieldsOf(shape);
    if (shape.type === 'object') return fc.dictionary(text, near(shape.additionalProperties ?? {}), { maxKeys: 3 });
    const plain = { string: text, number: oddNumbers, integer: oddNumbers, boolean: fc.boolean() };
    return plain[shape.type] ?? any;
  }

  function fieldsOf({ properties, required = [] }) {
    const fields = Object.entries(properties).map(([name, shape]) => {
      const isKnown = name in known && !('const' in shape) && !shape.enum;
      const value = isKnown ? mostly(8, fc.constantFrom(...known[name]), near(shape)) : near(shape);
      const isWanted = isKnown || required.includes(name);
      const absent = fc.constant(undefined);
      return [name, isWanted ? mostly(40, value, absent) : mostly(2, absent, value)];
    });
    return fc.record(Object.fromEntries(fields));
  }

  const shape = z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' });
  return fitting(shape).map((value) => JSON.parse(JSON.stringify(value)));
}

/** For a message whose schema is private: the sample, with about one part in twelve left out or of the wrong kind. */
export function damaged(sample: unknown): fc.Arbitrary<unknown> {
  const wrong = fc.oneof(fc.constantFrom(undefined, null, true, [], {}, [null], ...oddWords), oddNumbers);
  const near = (value: unknown) => fc.oneof({ weight: 11, arbitrary: damaged(value) }, wrong);
  if (typeof sample !== 'object' || sample === null) return fc.constant(sample);
  if (Array.isArray(sample)) return fc.tuple(...sample.map(near));
  return fc.record(Object.fromEntries(Object.entries(sample).map(([key, value]) => [key, near(value)])));
}
