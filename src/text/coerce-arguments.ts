// Models fill in every argument, with null, "" or [] for those that they mean to leave out, and they capitalise words.
import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';

type Schema = z.core.$ZodType;

/** A value without what stands for nothing, and with each enum's word as the schema spells it. Parse it afterwards. */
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

/** An item of a list or a table is blank for a reason where its schema allows that. */
function asPart(schema: Schema, value: unknown): unknown {
  return isBlank(value) && !fits(schema, value) ? undefined : coerceArguments(schema, value);
}

/** Of two keys that the schema reads as one, the second would win in silence. */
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
