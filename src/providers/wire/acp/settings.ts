import type { ClientContext } from '@agentclientprotocol/sdk';
import * as z from 'zod';
import { lenient } from '../parsing.ts';

const choiceSchema = z.object({ value: z.string(), name: z.string().catch('') });
const groupSchema = z
  .object({ group: z.string(), options: z.array(choiceSchema) })
  .transform(({ group, options }) => options.map((choice) => ({ ...choice, group })));
const selectSchema = z.object({
  id: z.string(),
  category: z.string().nullish(),
  currentValue: z.string(),
  options: z.array(z.union([groupSchema, choiceSchema])).transform((entries) => entries.flat()),
});
const offerSchema = z
  .object({
    configOptions: z.array(lenient(selectSchema)).catch([]),
    // `modes` and `models` predate config options. Some agents have nothing else.
    modes: lenient(z.object({ availableModes: z.array(z.object({ id: z.string(), name: z.string().catch('') })) })),
    models: lenient(
      z.object({
        currentModelId: z.string(),
        availableModels: z.array(
          z.object({ modelId: z.string(), name: z.string().catch(''), _meta: z.unknown().optional() }),
        ),
      }),
    ),
  })
  .catch({ configOptions: [] });

export interface Choice {
  value: string;
  name: string;
  group?: string;
}

type Select = z.infer<typeof selectSchema>;

/** The model, effort and mode of an open thread. A setter throws if the agent does not offer or accept the value. */
export class Settings {
  private readonly offer: z.infer<typeof offerSchema>;

  constructor(
    private readonly agent: ClientContext,
    private readonly sessionId: string,
    opened: unknown,
  ) {
    this.offer = offerSchema.parse(opened);
  }

  get model(): string | undefined {
    return this.find('model')?.currentValue ?? this.offer.models?.currentModelId;
  }

  get models(): Choice[] {
    const listed = this.offer.models?.availableModels.map(({ modelId, name }) => ({ value: modelId, name }));
    return this.find('model')?.options ?? listed ?? [];
  }

  /** The efforts of the current model. */
  get efforts(): string[] | undefined {
    return this.find('thought_level')?.options.map(({ value }) => value);
  }

  metaOf(model: string): unknown {
    return this.offer.models?.availableModels.find(({ modelId }) => modelId === model)?._meta;
  }

  get modes(): Choice[] {
    const listed = this.offer.modes?.availableModes.map(({ id, name }) => ({ value: id, name }));
    return this.find('mode')?.options ?? listed ?? [];
  }

  /** The first mode, if the thread was left in a mode that this process lacks. Kilo would otherwise fail every turn. */
  get modeInPlaceOfLost(): string | undefined {
    const { currentValue, options = [] } = this.find('mode') ?? {};
    return options.some(({ value }) => value === currentValue) ? undefined : options[0]?.value;
  }

  async setModel(modelId: string): Promise<void> {
    const option = this.find('model');
    if (option || !this.offer.models) return this.choose(option, 'model', modelId);
    checkOffered(this.models, 'model', modelId);
    await this.agent.request('session/set_model', { sessionId: this.sessionId, modelId });
    this.offer.models.currentModelId = modelId;
  }

  setEffort(effort: string): Promise<void> {
    const option = this.find('thought_level');
    const spelt = option?.options.find(({ value }) => value.toLowerCase() === effort)?.value;
    return this.choose(option, 'effort', spelt ?? effort);
  }

  async setMode(modeId: string): Promise<void> {
    const option = this.find('mode');
    if (option) return this.choose(option, 'mode', modeId);
    if (this.offer.modes) checkOffered(this.modes, 'mode', modeId);
    await this.agent.request('session/set_mode', { sessionId: this.sessionId, modeId });
  }

  /** A category is optional, and an agent that omits it tends to use the category's name as the id. */
  private find(category: string): Select | undefined {
    const options = this.offer.configOptions;
    return options.find((option) => option?.category === category) ?? options.find((option) => option?.id === category);
  }

  private async choose(option: Select | undefined, noun: string, value: string): Promise<void> {
    if (!option) throw new Error(`The agent offers no choice of ${noun}. Leave it out.`);
    if (option.currentValue === value) return;
    checkOffered(option.options, noun, value);
    const params = { sessionId: this.sessionId, configId: option.id, value };
    const { configOptions } = offerSchema.parse(await this.agent.request('session/set_config_option', params));
    this.offer.configOptions = configOptions;
    if (configOptions.find((each) => each?.id === option.id)?.currentValue !== value)
      throw new Error(`The agent did not accept the ${noun} ${JSON.stringify(value)}.`);
  }
}

/** Some agents accept any value, and fall back silently. */
function checkOffered(choices: Choice[], noun: string, value: string): void {
  const values = choices.map((choice) => choice.value);
  if (values.includes(value)) return;
  throw new Error(`The agent has no ${noun} ${JSON.stringify(value)}. It offers: ${values.slice(0, 40).join(', ')}.`);
}
