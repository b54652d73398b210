// Models tend to fill in every argument, with null, "" or [] for those they mean to omit, and to capitalise enum
// values.
import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';

type Schema = z.core.$ZodType;

/**
 * Drops the empty values that mean "omitted", and spells enum values as the schema does. Parse the result afterwards.
 */
export function coerceArguments(schema: Schema, value: unknown): unknown {
  if (value === null || value === undefined) return undefined;
  if (schema instanceof z.ZodOptional) {
    const meant = coerceArguments(schema.unwrap(), value);
    const isUnfitList = Array.isArray(meant) && meant.length === 0 && !fits(schema, meant);
    return isBlank(meant) || isUnfitList || (isTable(meant) && Object.keys(meant).length === 0) ? undefined : meant;
  }
  if (schema instanceof z.ZodEnum && typeof value === 'string')
    return schema.options.find((word) => String(word).toLowerCase() === value.trim().toLowerCase()) ?? value;
  if (schema instanceof z.ZodArray && Array.isArray(value))
    return value.map((item) => asPart(schema.element, item)).filter((item) => item !== undefined);
  if (schema instanceof z.ZodObject && isTable(value)) {
    const fields = new Map(Object.entries<Schema>(schema.shape));
    return mapTable(value, (key, field) => coerceArguments(fields.get(key) ?? z.unknown(), field));
  }
  if (schema instanceof z.ZodRecord && isTable(value)) {
    const table = mapTable(value, (_key, entry) => asPart(schema.valueType, entry));
    checkDistinct(schema.keyType, Object.keys(table));
    return table;
  }
  return value;
}

/** Coerces an item of a list or a record. A blank item is kept if its schema allows one, and is dropped otherwise. */
function asPart(schema: Schema, value: unknown): unknown {
  return isBlank(value) && !fits(schema, value) ? undefined : coerceArguments(schema, value);
}

/** Refuses two keys that the schema normalises to the same key. Otherwise the second would silently win. */
function checkDistinct(schema: Schema, keys: string[]): void {
  const seen = new Set<unknown>();
  for (const key of keys.map((each) => z.safeParse(schema, each).data ?? each)) {
    if (seen.has(key))
      throw new Refusal('invalid_argument', `${JSON.stringify(key)} is given twice.`, { next: 'Keep one.' });
    seen.add(key);
  }
}

function mapTable(table: object, read: (key: string, value: unknown) => unknown): Record<string, unknown> {
  const entries = Object.entries(table).map(([key, value]) => [key, read(key, value)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

const fits = (schema: Schema, value: unknown): boolean => z.safeParse(schema, value).success;
const isBlank = (value: unknown): boolean => typeof value === 'string' && !/\S/.test(value);
const isTable = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
