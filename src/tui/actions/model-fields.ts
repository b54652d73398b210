import { effortsFor, modelsToOffer, type ModelList } from '../../protocol/models.ts';
import { troubleOf } from '../../protocol/refusal.ts';
import type { Palette } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import { providerSettings } from '../../settings/schema.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { TextField } from '../sheets/fields.ts';

/** Returns the provider whose models are offered, and the model that it uses when none is named. */
export type Whose = () => { provider?: string; model?: string } | undefined;

interface Start {
  labels?: readonly [model: Phrase, effort: Phrase];
  model?: string;
  effort?: string;
  /** What a blank field means. */
  blank: Phrase;
}

/** A field for a model and one for its effort. Each offers what the CLI lists, and takes any other text too. */
export function modelFields(room: Room, whose: Whose, start: Start): [model: TextField, effort: TextField] {
  const [modelLabel, effortLabel] = start.labels ?? ['Model', 'Effort'];
  const model = new ListedField(room, whose, modelLabel, {
    value: start.model,
    blank: () => whose()?.model ?? t(start.blank),
    names: (provider, list) => modelsToOffer(providerSettings(room.settings.current(), provider), list),
  });
  const effort = new ListedField(room, whose, effortLabel, {
    value: start.effort,
    blank: () => t(start.blank),
    names: (_, list) => (list ? effortsFor(list, model.value ?? whose()?.model) : []),
  });
  return [model, effort];
}

interface Listing {
  value?: string;
  blank(): string;
  names(provider: string, list: ModelList | undefined): string[];
}

/** While it has the focus, a second row shows the names that contain what was typed. */
class ListedField extends TextField {
  /** Each provider's model list, or the reason why it has none. */
  private readonly answers = new Map<string, ModelList | string>();
  /** The provider whose list has been requested since the field got the focus. */
  private asked?: string;
  /**
   * The last text that the person did not type, such as a suggestion, with the filter at that time. Such text does not
   * narrow the list, so the keys can step on to the next suggestion.
   */
  private taken: { text: string; filter: string };

  constructor(
    private readonly room: Room,
    private readonly whose: Whose,
    name: Phrase,
    private readonly listing: Listing,
  ) {
    super(name, {
      value: listing.value,
      suggestionHint: 'suggestions',
      get placeholder() {
        return listing.blank();
      },
    });
    this.taken = { text: this.box.text, filter: '' };
  }

  override get suggestions(): string[] {
    const provider = this.whose()?.provider;
    if (!provider) return [];
    const answer = this.answers.get(provider);
    const names = this.listing.names(provider, typeof answer === 'object' ? answer : undefined);
    return names.filter((name) => name.toLowerCase().includes(this.filter));
  }

  private get filter(): string {
    return this.box.text === this.taken.text ? this.taken.filter : this.box.text.trim().toLowerCase();
  }

  override suggest(by: number): void {
    const { filter } = this;
    super.suggest(by);
    this.taken = { text: this.box.text, filter };
  }

  override rows(columns: number, height: number, hasFocus: boolean, palette: Palette): string[] {
    const rows = super.rows(columns, height, hasFocus, palette);
    if (this.box.text === '') this.taken = { text: '', filter: '' };
    // Listing models starts the CLI, so ask only when the field gets the focus.
    const provider = hasFocus ? this.whose()?.provider : undefined;
    if (provider && provider !== this.asked) void this.ask(provider);
    this.asked = provider;
    return provider ? [...rows, palette.quiet(label(this.offer(provider), columns))] : rows;
  }

  private offer(provider: string): string {
    const { suggestions } = this;
    const answer = this.answers.get(provider);
    const names = suggestions.slice(Math.max(0, suggestions.indexOf(this.box.text)));
    if (answer === undefined) names.push(t('Asking {provider}…', { provider }));
    if (typeof answer === 'string') names.push(t('No list: {cause}', { cause: answer }));
    return names.join(' · ') || t('{provider} lists no match.', { provider });
  }

  private async ask(provider: string): Promise<void> {
    this.answers.set(provider, await this.room.link.request('provider_models', { provider }).catch(troubleOf));
    this.room.changed('soon');
  }
}
