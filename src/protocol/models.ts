import * as z from 'zod';

/** The models that a CLI lists and the settings allow. The CLI may accept other models too. */
export const modelListSchema = z.object({
  /** A model has `efforts` only if the CLI reports them. */
  models: z.array(z.object({ model: z.string(), efforts: z.array(z.string()).optional() })),
  /** Every effort that the CLI lists for any of these models. */
  efforts: z.array(z.string()),
});
export type ModelList = z.infer<typeof modelListSchema>;

export function effortsFor({ models, efforts }: ModelList, model: string | undefined): string[] {
  return models.find((each) => each.model.toLowerCase() === model?.toLowerCase())?.efforts ?? efforts;
}

interface ModelSettings {
  models: string[];
  task: { model?: string };
  meeting: { model?: string };
}

/** The models named in a provider's settings, followed by those that the CLI lists. */
export function modelsToOffer({ models, task, meeting }: ModelSettings, list: ModelList | undefined): string[] {
  const all = [task.model, meeting.model, ...models, ...(list?.models ?? []).map(({ model }) => model)];
  return [...new Set(all.flatMap((model) => (model === undefined || model === '*' ? [] : model)))];
}
