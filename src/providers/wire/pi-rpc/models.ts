import * as z from 'zod';
import type { CliModel } from '../../provider.ts';
import { lenient } from '../parsing.ts';

export const efforts = ['off', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max'];
/**
 * A model has these efforts only if its `thinkingLevelMap` names them. It has any other effort unless mapped to null.
 */
const rareEfforts = ['xhigh', 'max'];

const modelSchema = z.object({
  provider: z.string(),
  id: z.string(),
  reasoning: z.boolean().catch(false),
  thinkingLevelMap: z.record(z.string(), z.unknown()).catch({}),
});
const listingSchema = z.object({ models: z.array(lenient(modelSchema)) });

/** `listing` is Pi's reply to `get_available_models`, which has only the models that Pi has credentials for. */
export function modelsIn(listing: unknown): CliModel[] {
  const models = listingSchema.safeParse(listing).data?.models ?? [];
  return models.flatMap((each) => (each ? { model: `${each.provider}/${each.id}`, efforts: effortsOf(each) } : []));
}

function effortsOf({ reasoning, thinkingLevelMap: levels }: z.infer<typeof modelSchema>): string[] {
  if (!reasoning) return ['off'];
  return efforts.filter((effort) => levels[effort] !== null && (effort in levels || !rareEfforts.includes(effort)));
}
