import * as z from 'zod';

/** What a CLI lists and the settings allow. The CLI may take other models too. */
export const modelListSchema = z.object({
  /** A model has `efforts` only if the CLI tells them. */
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

/** The models that a provider's settings name, and then the CLI's. */
export function modelsToOffer({ models, task, meeting }: ModelSettings, list: ModelList | undefined): string[] {
  const all = [task.model, meeting.model, ...models, ...(list?.models ?? []).map(({ model }) => model)];
  return [...new Set(all.flatMap((model) => (model === undefined || model === '*' ? [] : model)))];
}
