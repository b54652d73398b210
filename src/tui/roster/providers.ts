import type { Cooldown, ProviderCard, Quota } from '../../protocol/roster.ts';
import { tierSchema } from '../../protocol/task.ts';
import { nearestNarrower } from '../../protocol/tiers.ts';
import { providerSettings, type ProviderSettings, type Settings } from '../../settings/schema.ts';
import { clockTime } from '../../text/days.ts';
import { onMachine } from '../../text/on-machine.ts';
import { fromHome } from '../../text/paths.ts';
import { t } from '../../text/words.ts';
import { modelFields } from '../actions/model-fields.ts';
import type { Room } from '../room.ts';
import { asOptions, ChoiceField, TextField } from '../sheets/fields.ts';
import type { ProviderWatch } from './provider-watch.ts';
import { changeNow, openEditor, type Edit, type Editor } from './settings-form.ts';
import { folded, type Entry, type Fold, type Section, type Words } from './table.ts';

const causes = {
  authentication_failed: 'its login failed',
  invalid_api_key: 'its key was refused',
  insufficient_quota: 'its quota ran out',
  billing_error: 'billing failed',
  permission_denied: 'it was denied',
} as const;

const tierMeanings = {
  ask: 'Tier ask: edits and commands need approval.',
  auto: 'Tier auto: edits and read-only commands in its folder are allowed. Other commands need approval.',
  sandbox: 'Tier sandbox: edits and commands are allowed in a sandbox. Leaving it needs approval.',
  full: 'Tier full: nothing needs approval.',
} as const;

const defaultsLabels = { task: ['Task model', 'Task effort'], meeting: ['Meeting model', 'Meeting effort'] } as const;

/** The CLIs that were not found come last, behind one row that opens. */
export function providersSection(
  room: Room,
  settings: Settings,
  watch: ProviderWatch,
  fold: Fold,
  now: number,
): Section {
  const isFresh = ({ stale_at }: Quota): boolean => Date.parse(stale_at) > now;
  const hasQuotas = watch.cards.some(({ quotas }) => quotas?.some(isFresh));
  const entryOf = (listed: ProviderCard): Entry => {
    const cooldowns = listed.cooldowns.filter(({ until }) => until === undefined || Date.parse(until) > now);
    const card = { ...listed, cooldowns, quotas: listed.quotas?.filter(isFresh) };
    const { provider, tier, path } = card;
    const own = providerSettings(settings, provider);
    const tone = path && own.enabled ? 'plain' : 'quiet';
    const clearCooldown = (): void =>
      room.attempt(room.link.request('clear_cooldown', { provider }), () => {
        watch.refresh();
        return t('{provider} can be given work again.', { provider });
      });
    return {
      id: provider,
      cells: [
        [provider, tone],
        stateOf(card, own),
        ...(hasQuotas ? [quotaCell(card)] : []),
        [watch.versionOf(card), 'quiet'],
        [tier, tier === 'full' && tone === 'plain' ? 'attention' : tone],
        [choiceOf(own.task), tone],
        own.models.join() === '*' ? [t('any'), 'quiet'] : [own.models.join(', '), tone],
      ],
      details: detailsOf(card, own, room.env.HOME, now),
      edit: () => openEditor(room, editorOf(room, card, own)),
      toggle: () => changeNow(room, ['providers', provider, 'enabled'], !own.enabled),
      clearCooldown: cooldowns.length > 0 ? clearCooldown : undefined,
    };
  };
  const found = watch.cards.filter(({ path }) => path).map(entryOf);
  const missing = watch.cards.filter(({ path }) => !path).map(entryOf);
  const count = t('{count} not installed', { count: missing.length });
  const about = t('These CLIs are not on your PATH. Open the row to see how to get one.');
  const entries = [...found, ...folded(missing, fold, count, about)];
  const quota = hasQuotas ? (['quota used'] as const) : [];
  return {
    title: 'Providers',
    headings: ['provider', 'state', ...quota, 'version', 'tier', 'task default', 'models'],
    entries,
  };
}

export function stateOf({ path, tier, tiers, cooldowns }: ProviderCard, { enabled }: ProviderSettings): Words {
  if (!enabled) return [`· ${t('turned off')}`, 'quiet'];
  if (!path) return [`· ${t('not found')}`, 'quiet'];
  if (cooldowns.length > 0) return [`△ ${t('cooling down')}`, 'attention'];
  return nearestNarrower(tier, tiers) ? [`✓ ${t('found')}`, 'good'] : [`△ ${t('needs a tier')}`, 'attention'];
}

const isNearlyUsed = ({ used_percent }: Quota): boolean => used_percent >= 90;

/** Shows only this machine's quotas. Other machines have their own logins, and their quotas are in the details. */
function quotaCell({ quotas = [] }: ProviderCard): Words {
  const own = quotas.filter(({ machine }) => machine === undefined);
  const text = own.map(({ window, used_percent }) => `${window} ${used_percent}%`).join(' · ');
  return [text, own.some(isNearlyUsed) ? 'attention' : 'plain'];
}

function quotaWords(quota: Quota, now: number): Words {
  const values = { window: onMachine(quota.window, quota), percent: quota.used_percent };
  const text = quota.resets_at
    ? t('Quota {window}: {percent}% used, resets at {time}.', {
        ...values,
        time: clockTime(quota.resets_at, now),
      })
    : t('Quota {window}: {percent}% used.', values);
  return [text, isNearlyUsed(quota) ? 'attention' : 'plain'];
}

const choiceOf = ({ model, effort }: ProviderSettings['task']): string => [model, effort].filter(Boolean).join(' · ');

function detailsOf(card: ProviderCard, own: ProviderSettings, userHome: string | undefined, now: number): Words[] {
  const { path, install, tier, tiers, cooldowns, quotas = [] } = card;
  const kept = nearestNarrower(tier, tiers);
  const [task = '', meeting = ''] = [own.task, own.meeting].map((defaults) => {
    const options = Object.keys(defaults.options).join(', ');
    return [choiceOf(defaults) || t('its own default'), options].filter(Boolean).join(' + ');
  });
  const models = own.models.map((model) => (model === '*' ? t('any') : model)).join(', ');
  const limited = t('This CLI supports only: {tiers}.', { tiers: tiers.join(', ') });
  const details: (Words | false)[] = [
    ...cooldowns.map((cooldown): Words => [cooldownWords(cooldown, now), 'attention']),
    ...quotas.map((quota) => quotaWords(quota, now)),
    !path && [`${t('It is not on your PATH.')} ${install}`],
    kept !== tier && [limited, kept ? 'plain' : 'attention'],
    [t('Models: {models}. Tasks: {task}. Meetings: {meeting}.', { models, task, meeting })],
    [t(tierMeanings[kept ?? tier]), 'quiet'],
    !!path && [fromHome(path, userHome), 'quiet'],
  ];
  return details.filter((words) => words !== false);
}

function cooldownWords({ code, message, model, host, until }: Cooldown, now: number): string {
  const cause = t(causes[code]);
  const scope = [model, host && t('for a boss in {host}', { host })].filter(Boolean).join(', ');
  const sentence =
    until === undefined
      ? t('Cooling down until it is cleared: {cause}.', { cause })
      : t('Cooling down until {time}: {cause}.', { cause, time: clockTime(until, now) });
  return [sentence, scope && `(${scope})`, message].filter(Boolean).join(' ');
}

function editorOf(room: Room, { provider, tier: current, tiers }: ProviderCard, own: ProviderSettings): Editor {
  const offered = tierSchema.options.filter((each) => each === current || tiers.includes(each));
  const tier = new ChoiceField('Tier', asOptions(offered), current);
  const enabled = ChoiceField.yesOrNo('Turned on', own.enabled);
  const models = new TextField('Models', {
    value: own.models.join() === '*' ? '' : own.models.join(', '),
    placeholder: t('any, or a list with commas'),
  });
  const defaults = (['task', 'meeting'] as const).flatMap((mode) => {
    const start = { ...own[mode], labels: defaultsLabels[mode], blank: 'its own default' } as const;
    const [model, effort] = modelFields(room, () => ({ provider }), start);
    return [
      { keys: [mode, 'model'], field: model },
      { keys: [mode, 'effort'], field: effort },
    ];
  });
  const edit = (keys: string[], value: unknown): Edit => [['providers', provider, ...keys], value];
  return {
    title: provider,
    fields: [tier, enabled, models, ...defaults.map(({ field }) => field)],
    edits: () => [
      edit(['tier'], tier.value),
      edit(['enabled'], enabled.value),
      edit(['models'], models.value?.split(/\s*[,\uff0c\u3001]\s*/).filter(Boolean)),
      ...defaults.map(({ keys, field }) => edit(keys, field.value)),
    ],
    warning() {
      if (tier.value !== 'full' || current === 'full') return undefined;
      return {
        title: t('Give {provider} the tier full?', { provider }),
        lines: [t('Its seats will run any command and change any file with your rights, and nobody will be asked.')],
      };
    },
  };
}
