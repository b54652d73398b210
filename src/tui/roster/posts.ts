import { posts, type Post } from '../../protocol/posts.ts';
import type { ProviderCard } from '../../protocol/roster.ts';
import { providerSettings, type Binding, type Settings } from '../../settings/schema.ts';
import { chinese, t, type Phrase } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { asOptions, ChoiceField, TextField } from '../sheets/fields.ts';
import { check } from '../sheets/form.ts';
import { stateOf } from './providers.ts';
import { changeNow, openEditor, type Edit, type Editor } from './settings-form.ts';
import type { Entry, Section, Words } from './table.ts';

export interface Fold {
  isOpen: boolean;
}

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
      edit: () => openEditor(room, editorOf(name, binding, cards)),
      toggle: binding && (() => changeNow(room, ['posts', name, 'enabled'], !binding.enabled)),
    };
  });
  const held = all.filter(({ id }) => settings.posts[id]);
  const unbound = all.filter(({ id }) => !settings.posts[id]);
  const entries = unbound.length > 0 ? [...held, foldEntry(unbound, fold), ...(fold.isOpen ? unbound : [])] : held;
  return { title: 'Posts and reviewers', headings: ['post', 'provider', 'state', 'model', 'access'], entries };
}

function foldEntry(unbound: Entry[], fold: Fold): Entry {
  const name = t('{count} unbound post|{count} unbound posts', { count: unbound.length });
  return {
    id: 'unbound',
    cells: [[`${fold.isOpen ? '[-]' : '[+]'} ${name}`, 'quiet']],
    details: [
      [t('Nobody holds these posts. Open the row to give one to a provider.')],
      [unbound.map(({ id }) => id).join(', '), 'quiet'],
    ],
    verb: fold.isOpen ? 'fold them' : 'show them',
    edit: () => (fold.isOpen = !fold.isOpen),
  };
}

const isPhrase = (text: string): text is Phrase => Object.hasOwn(chinese, text);

function detailsOf({ scope, general }: Post, binding: Binding | undefined): Words[] {
  const sentences = scope.split(/(?<=\.) /).map((sentence) => (isPhrase(sentence) ? t(sentence) : sentence));
  const details: Words[] = [[sentences.join(' ')]];
  if (!binding) details.push([t('Nobody holds this post.'), 'quiet']);
  if (general) details.push([t('When it cannot work, a boss is offered {post}.', { post: general }), 'quiet']);
  return details;
}

function editorOf(name: string, binding: Binding | undefined, cards: ProviderCard[]): Editor {
  // Those that were found come first.
  const ids = cards.toSorted((one, other) => Number(!one.path) - Number(!other.path)).map(({ provider }) => provider);
  const options = asOptions([...new Set([...ids, binding?.provider ?? []].flat())]);
  const provider = new ChoiceField('Provider', [['', t('nobody')], ...options], binding?.provider);
  const placeholder = t('its own default');
  const model = new TextField('Model', { value: binding?.model, placeholder });
  const effort = new TextField('Effort', { value: binding?.effort, placeholder });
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
