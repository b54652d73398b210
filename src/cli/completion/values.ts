import { askOnce } from '../../client/ask-once.ts';
import { isTable, valueAt } from '../../hosts/files/format.ts';
import { builtInIds } from '../../protocol/provider-ids.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { hasEnded } from '../../protocol/status.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Context } from '../context.ts';

export type Choice = [value: string, description?: string];

const recent = { limit: 50 };

/** The values of a flag or an argument, by the name that its usage gives it. Ids need a running supervisor. */
export async function valuesFor(context: Context, name: string, command: string, typed: string): Promise<Choice[]> {
  switch (name) {
    case 'who':
      return [...(await providers(context)), ...(await posts(context))];
    case 'provider':
      return providers(context);
    case 'host':
      return builtInIds.map((id) => [id]);
    case 'providers':
      return (await providers(context)).map(([id]) => [typed.replace(/[^,]*$/, () => id)]);
    case 'key':
      return keysOf(await settingsOf(context), typed.split('.').slice(0, -1));
    case 'meeting':
      return meetings(context);
    case 'session':
      return (await cards(context)).flatMap(({ session_id, title }) => (session_id ? [[session_id, title]] : []));
    case 'id':
      return ids(context, command);
    default:
      return [];
  }
}

async function ids(context: Context, command: string): Promise<Choice[]> {
  if (['allow', 'deny', 'answer'].includes(command)) {
    const open = (await askOnce(context, 'prompts', {})) ?? [];
    return open.map(({ prompt_id, provider }) => [prompt_id, provider]);
  }
  const needsLive = ['cancel', 'steer'].includes(command);
  const needsWorktree = ['diff', 'land', 'update', 'push', 'merge', 'discard'].includes(command);
  const needsSeat = needsWorktree || command === 'steer';
  const tasks = (await cards(context))
    .filter(({ status, worktree }) => !(needsLive && hasEnded(status)) && !(needsWorktree && !worktree))
    .filter(({ landing }) => !(needsSeat && landing))
    .map(({ invocation_id, provider, landing, title }): Choice => [
      invocation_id,
      `${landing ? 'landing' : provider}: ${title}`,
    ]);
  return ['show', 'export'].includes(command) ? [...tasks, ...(await meetings(context))] : tasks;
}

async function cards(context: Context): Promise<TaskCard[]> {
  return (await askOnce(context, 'cards', recent)) ?? [];
}

async function meetings(context: Context): Promise<Choice[]> {
  return ((await askOnce(context, 'meeting_cards', recent)) ?? []).map(({ group_id, title }) => [group_id, title]);
}

async function providers(context: Context): Promise<Choice[]> {
  const { providers: named } = await settingsOf(context);
  return [...builtInIds, ...Object.keys(named)].filter((id) => named[id]?.enabled !== false).map((id) => [id]);
}

async function posts(context: Context): Promise<Choice[]> {
  const all = Object.entries((await settingsOf(context)).posts);
  return all.filter(([, { enabled }]) => enabled).map(([name]) => [name, 'a post']);
}

/** The settings directly under `path`. */
function keysOf(settings: Settings, path: string[]): Choice[] {
  const table = valueAt(settings, path);
  return isTable(table) ? Object.keys(table).map((key) => [[...path, key].join('.')]) : [];
}

/** A broken file counts as an empty one: a Tab is no place for an error. */
async function settingsOf({ home }: Context): Promise<Settings> {
  const { SettingsFile } = await import('../../settings/settings-file.ts');
  return new SettingsFile(home.settings).current();
}
