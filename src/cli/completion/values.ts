import { askOnce } from '../../client/ask-once.ts';
import { isTable, valueAt } from '../../hosts/files/format.ts';
import { builtInIds } from '../../protocol/provider-ids.ts';
import type { TaskCard } from '../../protocol/room.ts';
import { endedWell, hasEnded } from '../../protocol/status.ts';
import { workerOf } from '../../render/wording.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Context } from '../context.ts';

export type Choice = [value: string, description?: string];

const recent = { limit: 50 };

/** The values of a flag or an argument, by the name that its usage gives it. Ids need a running supervisor. */
export async function valuesFor(context: Context, name: string, command: string, typed: string): Promise<Choice[]> {
  switch (name) {
    case 'who':
      return members(context);
    case 'members':
      return inList(await members(context), typed);
    case 'ids':
      return inList(await dependencies(context), typed);
    case 'provider':
      return providers(context);
    case 'host':
      return builtInIds.map((id) => [id]);
    case 'providers':
      return inList(await providers(context), typed);
    case 'key':
      return keysOf(await settingsOf(context), typed.split('.').slice(0, -1));
    case 'meeting':
      return meetings(context);
    case 'session':
      return (await cards(context)).flatMap(({ session_id, title }) => (session_id ? [[session_id, title]] : []));
    case 'time':
      return ['today', '24h', '7d', '30d'].map((time) => [time]);
    case 'cursor':
      return [['now', 'new events only']];
    case 'id':
      return ids(context, command);
    default:
      return [];
  }
}

/** Prefixes each choice with the earlier items of the comma-separated list that is being typed. */
function inList(choices: Choice[], typed: string): Choice[] {
  return choices.map(([value, about]) => [typed.replace(/[^,]*$/, () => value), about]);
}

/** The tasks and rounds that have ended well, or still may. */
async function dependencies(context: Context): Promise<Choice[]> {
  const tasks = (await cards(context)).filter(
    ({ status, outcome, part_of, meeting }) => !part_of && !meeting && (!hasEnded(status) || endedWell(outcome)),
  );
  const rounds = ((await askOnce(context, 'meeting_cards', recent)) ?? []).flatMap(({ last_round, title }): Choice[] =>
    last_round?.status === 'running' || last_round?.status === 'finished' ? [[last_round.round_id, title]] : [],
  );
  return [...tasks.map(choiceOf), ...rounds];
}

function choiceOf(task: TaskCard): Choice {
  return [task.invocation_id, `${workerOf(task)}: ${task.title}`];
}

async function ids(context: Context, command: string): Promise<Choice[]> {
  if (['allow', 'deny', 'answer'].includes(command)) {
    const open = (await askOnce(context, 'prompts', {})) ?? [];
    return open.map(({ prompt_id, provider }) => [prompt_id, provider]);
  }
  const needsLive = ['cancel', 'steer'].includes(command);
  const needsWorktree = ['diff', 'land', 'update', 'push', 'merge', 'discard'].includes(command);
  const needsSeat = needsWorktree || command === 'steer';
  const all = await cards(context);
  const candidates = all.flatMap(({ pipeline }) => pipeline?.candidates ?? []).map((each) => each.invocation_id);
  // Offer a pipeline's head instead of its parts, except for the candidates that the person chooses between.
  const tasks = all
    .filter(({ invocation_id, part_of }) => candidates.includes(invocation_id) || (!part_of && command !== 'keep'))
    .filter(({ status, worktree }) => !(needsLive && hasEnded(status)) && !(needsWorktree && !worktree))
    .filter(({ landing }) => !(needsSeat && landing))
    .map(choiceOf);
  return ['show', 'export'].includes(command) ? [...tasks, ...(await meetings(context))] : tasks;
}

async function cards(context: Context): Promise<TaskCard[]> {
  return (await askOnce(context, 'cards', recent)) ?? [];
}

async function meetings(context: Context): Promise<Choice[]> {
  return ((await askOnce(context, 'meeting_cards', recent)) ?? []).map(({ group_id, title }) => [group_id, title]);
}

async function members(context: Context): Promise<Choice[]> {
  return [...(await providers(context)), ...(await posts(context))];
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

/** Treats a broken file as empty, because completion must not print errors. */
async function settingsOf({ home }: Context): Promise<Settings> {
  const { SettingsFile } = await import('../../settings/settings-file.ts');
  return new SettingsFile(home.settings).current();
}
