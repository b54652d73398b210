// Schemas that ignore letter case and outer spaces, so that `Claude` is read as `claude`.
import * as z from 'zod';

export function anyCase<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<Schema> {
  return z.preprocess((value) => (typeof value === 'string' ? value.trim().toLowerCase() : value), schema);
}

export function anyCaseKeys<Schema extends z.ZodType>(schema: Schema): z.ZodPreprocess<Schema> {
  return z.preprocess((table, context) => {
    if (typeof table !== 'object' || table === null || Array.isArray(table)) return table;
    const entries = new Map<string, unknown>();
    for (const [key, value] of Object.entries(table)) {
      const lower = key.trim().toLowerCase();
      if (entries.has(lower))
        context.addIssue({ code: 'custom', path: [key], message: `"${lower}" is given twice; keep one` });
      entries.set(lower, value);
    }
    return Object.fromEntries(entries);
  }, schema);
}

/** An object with these keys and no others. */
export function section<Shape extends z.ZodRawShape>(
  shape: Shape,
  wrongType?: string,
): z.ZodPreprocess<z.ZodObject<Shape, z.core.$strict>> {
  return anyCaseKeys(z.strictObject(shape, wrongType));
}
