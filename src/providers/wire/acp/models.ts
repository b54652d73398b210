import type { CliModel } from '../../provider.ts';
import type { Dialect } from './dialect.ts';
import type { Settings } from './settings.ts';

/**
 * ACP reports the efforts of the current model only.
 * Selecting each model in turn would reveal the rest, but an agent may save the last selection as the person's default.
 */
export function modelsIn(settings: Settings, dialect: Dialect): CliModel[] {
  return settings.models.map(({ value }) => ({
    model: dialect.modelName?.(value) ?? value,
    efforts: (value === settings.model ? settings.efforts : undefined) ?? dialect.efforts?.(settings.metaOf(value)),
  }));
}
