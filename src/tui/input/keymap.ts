// Reads the setting `keys`. An invalid entry is reported and ignored, and the other entries still apply.
import * as z from 'zod';
import { didYouMean } from '../../text/nearest.ts';
import { safeLine } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import { parseKey } from './key-names.ts';
import { meaningsOf, type Binding, type Keymap, type KeyTable } from './key-table.ts';
import { areLiveTogether, isBesideText } from './live-together.ts';

type Action = Binding<never>;

interface Entry {
  name: string;
  action?: Action;
  /** The entry's keys that could be parsed. */
  keys: string[];
  problem?: string;
}

interface ReadKeymap extends Keymap {
  /** Each message names a problem and its fix. */
  problems: string[];
  /** The actions that answer a prompt and have no key left because of these problems. */
  silenced: string[];
}

const mostKeys = 32;
const mostEntries = 1000;
const tableSchema = z.record(z.string(), z.unknown());
// A JSON number is accepted as a digit key. `null` and `false` mean no key.
const keySchema = z.union([z.string(), z.number().transform(String)]);
const keysSchema = z.union([
  keySchema.transform((key) => (key ? [key] : [])),
  z.array(keySchema).max(mostKeys),
  z.literal([null, false]).transform((): string[] => []),
]);

const quoted = (text: string): string => `"${safeLine(text.slice(0, 40))}"`;

export function readKeymap(setting: unknown, tables: KeyTable<never>[]): ReadKeymap {
  const actions = new Map(tables.flatMap(({ bindings }) => bindings.map((action) => [action.name, action] as const)));
  const table = tableSchema.safeParse(setting ?? {}).data;
  const given = table && flattened(table);
  if (!given || given.length > mostEntries) {
    const problem = t('It must be a table of actions, such as {example}.', { example: '{"seat.cancel": "ctrl-x"}' });
    return { actions, rebound: new Map(), problems: [problem], silenced: [] };
  }

  const entries = given.map(([name, value]) => readEntry(name, value, actions));
  for (const entry of entries) {
    if (entries.some((other) => other !== entry && other.name === entry.name))
      entry.problem ??= t('{name} is given twice. Keep one.', { name: entry.name });
  }
  // Ignoring an entry restores its action's default keys, which may clash with another entry. Repeat until stable.
  let rebound = reboundBy(entries, actions);
  while (markClashes(entries, actions, rebound, tables)) rebound = reboundBy(entries, actions);

  const problems = [...new Set(entries.flatMap(({ problem }) => problem ?? []))];
  const silenced = [...actions.values()].filter(({ name, guard }) => {
    const isAsked = entries.some((entry) => entry.name === name && !entry.problem);
    return guard === 'answer' && !isAsked && rebound.get(name)?.length === 0;
  });
  return { actions, rebound, problems, silenced: silenced.map(({ name }) => name) };
}

/** For the strip under the header, which has room for one problem. */
export function keysWarning({ problems: [first, ...more], silenced }: ReadKeymap): string | undefined {
  if (first === undefined) return undefined;
  return [
    t('Fix the setting `keys`:'),
    first,
    silenced.length > 0 && t('Until then, there is no key for {names}.', { names: silenced.join(', ') }),
    more.length > 0 && t('`seatmux doctor` names {count} more.', { count: more.length }),
  ]
    .filter(Boolean)
    .join(' ');
}

/** Flattens one level of nesting, because `seatmux config set keys.seat.cancel x` writes a table in a table. */
function flattened(table: Record<string, unknown>): [string, unknown][] {
  return Object.entries(table).flatMap(([name, value]): [string, unknown][] => {
    const inner = tableSchema.safeParse(value).data;
    return inner ? Object.entries(inner).map(([rest, keys]) => [`${name}.${rest}`, keys]) : [[name, value]];
  });
}

function readEntry(written: string, value: unknown, actions: Keymap['actions']): Entry {
  const name = written.trim().toLowerCase().replaceAll('_', '-');
  const action = actions.get(name);
  const given = keysSchema.safeParse(value).data;
  const parsed = given?.map(parseKey) ?? [];
  const keys = parsed.flatMap((key) => key?.name ?? []);
  const entry = (problem?: string): Entry => ({ name, action, keys, problem });

  if (!action) {
    const [meant] = /".+"/.exec(didYouMean(name, [...actions.keys()])) ?? [];
    const fix = meant ? t('Did you mean {meant}?', { meant }) : t('The palette shows all action names.');
    return entry(`${t('There is no action {name}.', { name: quoted(written) })} ${fix}`);
  }
  if (!given) return entry(t('{name} takes a key, or a list of up to {most}.', { name, most: mostKeys }));
  const unknown = given.find((_, index) => !parsed[index]);
  if (unknown !== undefined)
    return entry(
      t('{name}: {key} is not a key. Examples: "x", "ctrl-x", "enter" or "f2".', { name, key: quoted(unknown) }),
    );
  const typed = parsed.find((key) => key?.text !== undefined && !action.keys.includes(key.name));
  if (typed && isBesideText(name))
    return entry(t('{name}: {key} would be typed as text there. Add ctrl or alt.', { name, key: quoted(typed.name) }));
  const meanings = meaningsOf(action);
  if (meanings.length === 2 && keys.length > 1 && keys.length % 2 === 1)
    return entry(t('{name} takes its keys in pairs, such as {example}.', { name, example: JSON.stringify(meanings) }));
  if (meanings.length > 1 && new Set(keys).size < keys.length)
    return entry(t('{name} has one key twice. Keep one.', { name }));
  return entry();
}

/**
 * The keys of each rebound action. The person may believe that an invalid entry applies. So an action that answers a
 * prompt never falls back to its default key, and loses any key that an invalid entry meant for another action.
 */
function reboundBy(entries: Entry[], actions: Keymap['actions']): Map<string, string[]> {
  const rebound = new Map<string, string[]>();
  const meantOtherwise = new Set<string>();
  for (const { name, action, keys, problem } of entries) {
    if (!problem) rebound.set(name, [...new Set(keys)]);
    else if (action?.guard === 'answer') rebound.set(name, []);
    for (const key of problem ? keys : []) if (!action?.keys.includes(key)) meantOtherwise.add(key);
  }
  for (const { name, guard, keys } of actions.values()) {
    const now = rebound.get(name) ?? keys;
    const left = now.filter((key) => !meantOtherwise.has(key));
    if (guard === 'answer' && left.length < now.length) rebound.set(name, left);
  }
  return rebound;
}

/** Sets `problem` on each entry whose key clashes with another action's. Returns whether it found a clash. */
function markClashes(
  entries: Entry[],
  actions: Keymap['actions'],
  rebound: Keymap['rebound'],
  tables: KeyTable<never>[],
): boolean {
  const clash = (one: Action, other: Action, key: string): boolean => {
    if (one === other || !(rebound.get(other.name) ?? other.keys).includes(key)) return false;
    // Some actions share a key by design, and the first wins. The person may move both to the same new key.
    const moved = [one, other].filter(({ keys }) => !keys.includes(key));
    if (moved.length === 0 || (moved.length === 2 && one.keys.some((own) => other.keys.includes(own)))) return false;
    // An open question covers the view and its keys take priority, so a view's action may reuse a question's key.
    if ([one, other].filter(isQuestion).length === 1 && !moved.some(isQuestion) && !moved.some(({ guard }) => guard))
      return false;
    return areLiveTogether(one.name, other.name, tables);
  };
  let found = false;
  for (const entry of entries) {
    const { action, problem } = entry;
    if (!action || problem) continue;
    for (const key of entry.keys.filter((each) => !action.keys.includes(each))) {
      const other = [...actions.values()].find((each) => clash(action, each, key));
      if (!other) continue;
      const [first = '', second = ''] = [action.name, other.name].sort();
      entry.problem = t(
        '{key} is the key of both {first} and {second}. Give one of them another key, or [] for none.',
        { key: quoted(key), first, second },
      );
      found = true;
      break;
    }
  }
  return found;
}

const isQuestion = ({ name }: Action): boolean => name.startsWith('question.');
