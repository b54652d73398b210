import type { CliModel } from '../../provider.ts';
import type { Dialect } from './dialect.ts';
import type { Settings } from './settings.ts';

/**
 * ACP tells only the efforts of the current model. Choosing each model in turn would tell the rest,
 * but an agent may keep the last choice as the person's default.
 */
export function modelsIn(settings: Settings, dialect: Dialect): CliModel[] {
  return settings.models.map(({ value }) => ({
    model: dialect.modelName?.(value) ?? value,
    efforts: (value === settings.model ? settings.efforts : undefined) ?? dialect.efforts?.(settings.metaOf(value)),
  }));
}
