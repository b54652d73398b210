import { messageOf, Refusal } from '../../protocol/refusal.ts';
import { levelSchema, type ProviderCard } from '../../protocol/roster.ts';
import { builtInThemes, readTheme } from '../../render/theme.ts';
import type { Settings } from '../../settings/schema.ts';
import { dollars } from '../../text/dollars.ts';
import { t, type Phrase } from '../../text/words.ts';
import type { Room } from '../room.ts';
import { asOptions, ChoiceField, TextField, type Field, type Option } from '../sheets/fields.ts';
import { needed } from '../sheets/form.ts';
import { changeNow, openEditor, type Editor } from './settings-form.ts';
import type { Entry, Section } from './table.ts';

const levels = {
  off: 'A boss starts tasks and meetings only when you ask.',
  meetings: 'A boss may hold meetings without being asked.',
  split: 'A boss may start tasks on its own, with one writer at a time.',
  parallel: 'A boss may start tasks and meetings on its own, with several writers at once.',
  custom: 'A boss follows your own rule.',
} as const;

type Switch = 'allow_host_cli' | 'mouse' | 'bell' | 'desktop_notifications';
type Form = Omit<Editor, 'title'>;

/** The orchestration level, and the settings that belong to no provider or post. */
export function generalSection(room: Room, settings: Settings, cards: ProviderCard[]): Section {
  const entry = (key: keyof Settings, name: Phrase, shown: string, about: string, form: () => Form): Entry => ({
    id: key,
    cells: [[t(name)], [shown], [key, 'quiet']],
    details: [[about]],
    edit: () => openEditor(room, { title: t(name), ...form() }),
  });
  const choice = (
    key: 'approvals' | 'layout' | 'language',
    name: Phrase,
    about: Phrase,
    options: Option<string>[],
  ): Entry =>
    entry(key, name, new Map(options).get(settings[key]) ?? '', t(about), () =>
      oneField(key, new ChoiceField(name, options, settings[key])),
    );
  const onOrOff = (key: Switch, name: Phrase, about: Phrase): Entry => ({
    ...entry(key, name, t(settings[key] ? 'yes' : 'no'), t(about), () =>
      oneField(key, ChoiceField.yesOrNo(name, settings[key])),
    ),
    toggle: () => changeNow(room, [key], !settings[key]),
  });

  const { orchestration, orchestration_rule, max_running, daily_cost_usd, meeting_members = [], theme } = settings;
  const rule = [t(levels[orchestration]), orchestration === 'custom' && orchestration_rule].filter(Boolean).join(' ');
  const providers = asOptions([...new Set([...meeting_members, ...cards.map(({ provider }) => provider)])]);
  const entries = [
    entry('orchestration', 'Orchestration', t(orchestration), rule, () => levelForm(settings)),
    choice('approvals', 'Who answers prompts', 'Whether a boss may answer the prompts of its own seats.', [
      ['either', t('you or the boss')],
      ['user', t('only you')],
    ]),
    entry('max_running', 'Tasks at once', String(max_running), t('How many tasks run at the same time.'), () =>
      oneField('max_running', new TextField('Tasks at once', { value: String(max_running) }), numberIn),
    ),
    entry(
      'daily_cost_usd',
      'Daily budget',
      daily_cost_usd === undefined ? t('not set') : dollars(daily_cost_usd),
      t("Once today's tasks have cost this many dollars, new work waits for your approval."),
      () => oneField('daily_cost_usd', new TextField('Daily budget', { value: daily_cost_usd?.toString() }), numberIn),
    ),
    onOrOff('allow_host_cli', "The boss's own CLI", 'Whether a boss may give a task to the CLI that it runs in.'),
    entry(
      'meeting_members',
      'Meeting members',
      meeting_members.join(', ') || t('not set'),
      t('The providers that take part in a meeting when the request names no members. Tick two or more, or none.'),
      () =>
        oneField(
          'meeting_members',
          new ChoiceField('Meeting members', providers, undefined, new Set(meeting_members)),
          ({ ticked }) => (ticked?.size ? [...ticked] : undefined),
        ),
    ),
    entry('theme', 'Theme', theme, t("The control room's colour theme. auto uses the terminal's own colours."), () =>
      themeForm(room, theme),
    ),
    choice(
      'layout',
      'Layout',
      'What the control room shows next to the list of seats: several panes, one pane, or whichever suits the selection.',
      [
        ['auto', t('auto')],
        ['tiles', t('tiles')],
        ['single', t('single')],
      ],
    ),
    choice(
      'language',
      'Language',
      'The language of the control room, and of the instructions that seatmux adds to each brief.',
      [
        ['en', 'English'],
        ['zh', '中文'],
      ],
    ),
    onOrOff('mouse', 'Mouse', 'Whether the control room responds to mouse clicks and the scroll wheel.'),
    onOrOff('bell', 'Bell', 'Whether the bell rings when something needs you.'),
    onOrOff(
      'desktop_notifications',
      'Desktop notifications',
      'Whether the terminal shows a desktop notification when something needs you.',
    ),
  ];
  return { title: 'Settings', headings: ['setting', 'value', 'in the file'], entries };
}

function oneField<Input extends Field & { value: unknown }>(
  key: keyof Settings,
  field: Input,
  read = ({ value }: Input): unknown => value,
): Form {
  return { fields: [field], edits: () => [[[key], read(field)]] };
}

/** Text that is not a number is returned unchanged, so that the settings' validation reports it. */
function numberIn({ value }: TextField): number | string | undefined {
  const number = Number(value?.normalize('NFKC'));
  return Number.isFinite(number) ? number : value;
}

function levelForm({ orchestration, orchestration_rule }: Settings): Form {
  const level = new ChoiceField(
    'Level',
    levelSchema.options.map((each): Option<string> => [each, t(each)]),
    orchestration,
  );
  const placeholder = t('for the level custom');
  const onEdit = (text?: string): void => level.set(text ? 'custom' : orchestration);
  const rule = new TextField('Your rule', { value: orchestration_rule, isLong: true, placeholder, onEdit });
  return {
    fields: [level, rule],
    edits: () => [
      [['orchestration'], level.value],
      [['orchestration_rule'], rule.value],
    ],
  };
}

function themeForm(room: Room, current: string): Form {
  const names = builtInThemes(room);
  const builtIn = names.find((name) => name === current.toLowerCase());
  const named = new ChoiceField('Theme', [...asOptions(names), ['', t('a file')]], builtIn ?? '');
  const file = new TextField('Its file', {
    value: builtIn ? '' : current,
    placeholder: t('a theme of your own'),
    onEdit: (path) => named.set(path ? '' : (builtIn ?? '')),
  });
  const chosen = (): string | undefined => named.value || file.value;
  return {
    fields: [named, file],
    edits: () => [[['theme'], chosen()]],
    check() {
      const theme = needed(chosen(), t('Give the path of its file, or choose a theme.'));
      try {
        readTheme(theme, room);
      } catch (error) {
        throw new Refusal('settings_invalid', messageOf(error), { next: t('Nothing was changed.') });
      }
    },
  };
}
