import * as z from 'zod';

/** A field that does not fit `schema` counts as missing, and the rest of the message is kept. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

export const optionalText = lenient(z.string());

/** Returns undefined for text that is not JSON. */
export function parseJson(json = ''): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
