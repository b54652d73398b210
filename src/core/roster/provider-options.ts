import * as z from 'zod';
import { wordSchema } from '../../protocol/arguments.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Provider, SeatRequest } from '../../providers/provider.ts';
import { coerceArguments } from '../../text/coerce-arguments.ts';
import { parseArguments } from '../../text/schema-issue.ts';

export type ParsedOptions = Pick<SeatRequest, 'model' | 'effort' | 'restrictedTools' | 'options'>;

const common = {
  model: wordSchema.optional().describe('The model.'),
  effort: wordSchema.toLowerCase().optional().describe('The reasoning effort.'),
  restricted_tools: z.boolean().optional().describe('Gives the model no tools.'),
};

// A schema is compiled on first use, so cache it.
const schemas = new WeakMap<z.ZodObject, z.ZodType<{ provider_options: Record<string, unknown> }>>();

/** Coerces only the options that fail the provider's schema, so a valid empty list of tools stays. */
export function coerceOptions(provider: Provider, given: Record<string, unknown>): Record<string, unknown> {
  const schemas = new Map(Object.entries<z.ZodType>(provider.options.shape));
  const entries = Object.entries(given).map(([name, value]): [string, unknown] => {
    const schema = schemas.get(name);
    return [name, !schema || schema.safeParse(value).success ? value : coerceArguments(schema, value)];
  });
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined && value !== null));
}

export function parseProviderOptions(provider: Provider, given: Record<string, unknown>): ParsedOptions {
  const schema =
    schemas.get(provider.options) ??
    z.object({ provider_options: z.strictObject({ ...common, ...provider.options.shape }) });
  schemas.set(provider.options, schema);
  const { model, effort, restricted_tools, ...own } = parseArguments(schema, {
    provider_options: given,
  }).provider_options;
  const parsed = { model, effort, restrictedTools: restricted_tools || undefined } as ParsedOptions;
  for (const [ability, name] of [
    ['model', 'model'],
    ['effort', 'effort'],
    ['restrictedTools', 'restricted_tools'],
  ] as const) {
    if (parsed[ability] === undefined || provider.abilities[ability]) continue;
    throw new Refusal('unsupported', `${provider.id} cannot be given ${name}.`, {
      next: `Omit provider_options.${name}, or use another provider.`,
    });
  }
  return { ...parsed, options: own };
}

export function describeOptions({
  abilities,
  options,
}: Provider): { name: string; values: string; description: string }[] {
  const can: Record<string, boolean> = {
    model: abilities.model,
    effort: abilities.effort,
    restricted_tools: abilities.restrictedTools,
  };
  const { properties = {} } = z.toJSONSchema(z.object({ ...common, ...options.shape }), {
    io: 'input',
    unrepresentable: 'any',
  });
  return Object.entries(properties).flatMap(([name, schema]) => {
    if (can[name] === false || typeof schema === 'boolean') return [];
    const types = schema.anyOf?.map((each) => each.type) ?? [schema.type].flat();
    return { name, values: (schema.enum ?? types).join('|'), description: schema.description ?? '' };
  });
}
