import * as z from 'zod';
import { Refusal } from '../protocol/refusal.ts';
import { abridged } from './bytes.ts';
import { counted } from './counted.ts';
import { didYouMean } from './nearest.ts';

interface JsonSchema {
  properties?: Record<string, JsonSchema>;
  additionalProperties?: JsonSchema;
  items?: JsonSchema;
}

/** Says what is wrong with a value that `schema` rejected, and where. Parse with `reportInput`. */
export function describeIssue(schema: z.ZodType, issue: z.core.$ZodIssue): { cause: string; fix?: string } {
  const place = (...last: string[]): string => JSON.stringify(abridged([...issue.path, ...last].join('.'), 200));
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const known = keysAt(schema, issue.path);
    return {
      cause: `${place(key)} is not known.`,
      fix: `${didYouMean(key, known)}Known here: ${known.join(', ') || 'none'}.`,
    };
  }
  if (issue.path.length > 0 && issue.input === undefined && issue.code === 'invalid_type')
    return { cause: `${place()} is missing.` };
  const fault = (issue.code === 'invalid_key' && issue.issues[0]) || issue;
  return { cause: `${issue.path.length > 0 ? `${place()}: ` : ''}${wordsFor(fault)}.`, fix: shapeFor(schema, issue) };
}

function wordsFor(issue: z.core.$ZodIssue): string {
  if (issue.code !== 'too_small' && issue.code !== 'too_big') return issue.message.replace(/^Invalid input: /, '');
  const isLeast = issue.code === 'too_small';
  const bound = Number(isLeast ? issue.minimum : issue.maximum);
  const side = issue.inclusive === false ? (isLeast ? 'more than' : 'less than') : isLeast ? 'at least' : 'at most';
  if (issue.origin !== 'string' && issue.origin !== 'array') return `must be ${side} ${bound}`;
  if (isLeast && bound === 1) return 'must not be empty';
  return `must have ${side} ${counted(bound, issue.origin === 'string' ? 'character' : 'item')}`;
}

/** An example of the expected list or object. Undefined if the schema has its own error message. */
function shapeFor(schema: z.ZodType, issue: z.core.$ZodIssue): string | undefined {
  if (issue.code !== 'invalid_type' || !issue.message.startsWith('Invalid input')) return undefined;
  const isList = issue.expected === 'array';
  if (!isList && issue.expected !== 'object' && issue.expected !== 'record') return undefined;
  const known = keysAt(schema, isList ? [...issue.path, 0] : issue.path);
  const table = `{"${known[0] ?? 'name'}": …}`;
  if (isList) return `Write it as ${known.length > 0 ? `[${table}]` : '["one", "two"]'}.`;
  return `Write it as ${table}.${known.length > 0 ? ` Known here: ${known.join(', ')}.` : ''}`;
}

function keysAt(schema: z.ZodType, path: PropertyKey[]): string[] {
  let node = z.toJSONSchema(schema, { unrepresentable: 'any' }) as JsonSchema | undefined;
  for (const key of path) node = node?.properties?.[String(key)] ?? node?.items ?? node?.additionalProperties;
  return Object.keys(node?.properties ?? {}).filter((key) => key !== '$schema');
}

/** Parses a request's arguments, or throws a refusal that names the bad argument. */
export function parseArguments<Schema extends z.ZodType>(schema: Schema, input: unknown): z.infer<Schema> {
  const { data, error } = schema.safeParse(input, { reportInput: true });
  if (!error) return data;
  const issue = error.issues.find(({ code }) => code === 'unrecognized_keys') ?? error.issues[0]!;
  const { cause, fix } = describeIssue(schema, issue);
  const code = issue.code === 'too_big' && issue.origin === 'array' ? 'too_large' : 'invalid_argument';
  throw new Refusal(code, `The argument ${cause}`, { next: fix ?? 'Correct it and try again.' });
}
