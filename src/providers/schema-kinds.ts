// Which JSON Schemas a CLI can be given. A model's API rejects the whole turn if it does not support the schema, and a
// slow regex pattern can hang a CLI. So only schemas made of the simplest keywords are passed on.
import * as z from 'zod';
import type { Abilities } from './provider.ts';

const typeName = z.enum(['object', 'array', 'string', 'number', 'integer', 'boolean', 'null']);

const plainNode = z.strictObject({
  type: z.union([typeName, z.array(typeName)]),
  title: z.string().optional(),
  description: z.string().optional(),
  enum: z.array(z.union([z.string(), z.number(), z.boolean(), z.null()])).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  minItems: z.number().optional(),
  maxItems: z.number().optional(),
  required: z.array(z.string()).optional(),
  additionalProperties: z.boolean().optional(),
  get items() {
    return plainNode.optional();
  },
  get properties() {
    return z.record(z.string().regex(/^[\w.-]{1,64}$/), plainNode).optional();
  },
});
type PlainNode = z.infer<typeof plainNode>;

const strictDepth = 5;

/** The schema to pass to a CLI with this ability. Undefined if the schema has to go into the brief instead. */
export function schemaFor(ability: Abilities['outputSchema'], schema: object): object | undefined {
  const plain = plainNode.safeParse(
    Object.fromEntries(Object.entries(schema).filter(([key]) => key !== '$schema')),
  ).data;
  if (plain?.type !== 'object') return undefined;
  return ability === 'plain' || (ability === 'strict' && isStrict(plain, strictDepth)) ? plain : undefined;
}

/** OpenAI's strict mode: each object requires all its properties and allows no others, and each array names its items. */
function isStrict(
  { type, items, properties = {}, required = [], additionalProperties }: PlainNode,
  depth: number,
): boolean {
  const types = [type].flat();
  const names = Object.keys(properties);
  const isClosed =
    additionalProperties === false &&
    names.length === required.length &&
    names.every((name) => required.includes(name));
  if (depth < 0 || (types.includes('object') && !isClosed) || (types.includes('array') && !items)) return false;
  return [...Object.values(properties), ...(items ? [items] : [])].every((node) => isStrict(node, depth - 1));
}
