import { posts, type Post } from '../../protocol/posts.ts';
import type { ProviderCard } from '../../protocol/roster.ts';
import { providerSettings, type Binding, type Settings } from '../../settings/schema.ts';
import { isPhrase, t } from '../../text/words.ts';
import { modelFields } from '../actions/model-fields.ts';
import type { Room } from '../room.ts';
import { asOptions, ChoiceField } from '../sheets/fields.ts';
import { check } from '../sheets/form.ts';
import { stateOf } from './providers.ts';
import { changeNow, openEditor, type Edit, type Editor } from './settings-form.ts';
import { folded, type Entry, type Fold, type Section, type Words } from './table.ts';

/** Jobs first, then reviewers. The posts that nobody holds come last, behind one row that opens. */
export function postsSection(room: Room, settings: Settings, cards: ProviderCard[], fold: Fold): Section {
  const all = [...posts].map(([name, post]): Entry => {
    const binding = settings.posts[name];
    const tone = binding?.enabled ? 'plain' : 'quiet';
    const card = cards.find(({ provider }) => provider === binding?.provider);
    const state: Words = card ? stateOf(card, providerSettings(settings, card.provider)) : [''];
    return {
      id: name,
      cells: [
        [name, tone],
        [binding?.provider ?? '', tone],
        binding?.enabled === false ? [`· ${t('turned off')}`, 'quiet'] : state,
        [[binding?.model, binding?.effort].filter(Boolean).join(' · '), tone],
        [t(post.access === 'read' ? 'reads' : 'writes'), 'quiet'],
      ],
      details: detailsOf(post, binding),
      edit: () => openEditor(room, editorOf(room, name, binding, cards)),
      toggle: binding && (() => changeNow(room, ['posts', name, 'enabled'], !binding.enabled)),
    };
  });
  const held = all.filter(({ id }) => settings.posts[id]);
  const unbound = all.filter(({ id }) => !settings.posts[id]);
  const count = t('{count} unbound post|{count} unbound posts', { count: unbound.length });
  const about = t('Nobody holds these posts. Open the row to give one to a provider.');
  const entries = [...held, ...folded(unbound, fold, count, about)];
  return { title: 'Posts and reviewers', headings: ['post', 'provider', 'state', 'model', 'access'], entries };
}

function detailsOf({ scope, general }: Post, binding: Binding | undefined): Words[] {
  const sentences = scope.split(/(?<=\.) /).map((sentence) => (isPhrase(sentence) ? t(sentence) : sentence));
  const details: Words[] = [[sentences.join(' ')]];
  if (!binding) details.push([t('Nobody holds this post.'), 'quiet']);
  if (general) details.push([t('If this post is unavailable, a boss is offered {post}.', { post: general }), 'quiet']);
  return details;
}

function editorOf(room: Room, name: string, binding: Binding | undefined, cards: ProviderCard[]): Editor {
  const ids = cards.map(({ provider }) => provider);
  const options = asOptions([...new Set([...ids, binding?.provider ?? []].flat())]);
  const provider = new ChoiceField('Provider', [['', t('nobody')], ...options], binding?.provider);
  const [model, effort] = modelFields(room, () => ({ provider: provider.value }), {
    ...binding,
    blank: 'its own default',
  });
  const enabled = ChoiceField.yesOrNo('Turned on', binding?.enabled ?? true);
  return {
    title: name,
    fields: [provider, model, effort, enabled],
    edits(): Edit[] {
      check(provider.value || !(model.isDirty || effort.isDirty), t('Choose a provider for that model or effort.'));
      if (!provider.value) return [[['posts', name], undefined]];
      const values = { provider: provider.value, model: model.value, effort: effort.value };
      const all = { ...values, enabled: enabled.value ? undefined : false };
      return Object.entries(all).map(([key, value]) => [['posts', name, key], value]);
    },
  };
}
