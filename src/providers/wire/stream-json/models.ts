import * as z from 'zod';
import type { CliModel } from '../../provider.ts';
import { lenient, optionalText } from '../parsing.ts';

const listingSchema = z.object({
  models: z.array(
    z.object({ value: z.string(), resolvedModel: optionalText, supportedEffortLevels: lenient(z.array(z.string())) }),
  ),
});

/**
 * `listing` is Claude Code's reply to `initialize`. Returns the aliases first, then the models that they resolve to.
 */
export function modelsIn(listing: unknown): CliModel[] {
  const models = listingSchema.safeParse(listing).data?.models ?? [];
  return (['value', 'resolvedModel'] as const).flatMap((key) =>
    models.flatMap(({ [key]: model, supportedEffortLevels: efforts }) => (model ? { model, efforts } : [])),
  );
}
