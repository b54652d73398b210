import type { Action, Ask, DailySpending, PromptSource } from '../protocol/prompt.ts';
import { dollars } from './dollars.ts';
import { t } from './words.ts';

export type Permission = Extract<Ask, { kind: 'permission' }>;

/** `text` is untrusted, and may have several lines. */
export interface PermissionPart {
  role: 'subject' | 'folder' | 'field' | 'diff';
  mark: string;
  text: string;
}

/** Input fields that an edit's diff spells out. */
const saidByDiff = new Set(['old_string', 'new_string', 'content', 'diff']);

export function verbOf({ action, tool_name }: Permission, source: PromptSource): string {
  if (source === 'widen') return t('would start with wider permissions');
  if (source === 'check') return t('would be checked, outside any sandbox, with');
  if (source === 'gate') return t('would go on, though you cancelled it');
  if (source === 'budget') return t("would start, though today's budget is spent");
  if (action.type === 'other') return t('asks to use {tool}', { tool: tool_name });
  if (action.type === 'command' && action.sandbox === 'outside') return t('asks to leave its sandbox and run');
  if (action.type === 'command' && action.sandbox === 'unknown') return t('asks to run, maybe outside its sandbox');
  const verbs = {
    command: 'asks to run',
    edit: 'asks to edit',
    read: 'asks to read',
    connect: 'asks to connect to',
  } as const;
  return t(verbs[action.type]);
}

/** Everything that a permission would allow. An input field is left out only if another part already shows it. */
export function permissionParts({ action, input, tool_name }: Permission, taskFolder: string): PermissionPart[] {
  const folder = (action.type === 'command' ? action.cwd : undefined) ?? taskFolder;
  const diff = action.type === 'edit' ? action.diff : undefined;
  const mark = action.type === 'command' ? '$ ' : '› ';
  const fields = fieldsOf(input).filter(([name, value]) => !isSaidAlready(name, value, action, folder));
  return [
    ...subjectsOf(action, tool_name).map((text): PermissionPart => ({ role: 'subject', mark, text })),
    { role: 'folder', mark: '  ', text: t('in {folder}', { folder }) },
    ...fields.map(([name, value]): PermissionPart => ({
      role: 'field',
      mark: '· ',
      text: `${name}: ${spelled(value)}`,
    })),
    ...(diff ? [{ role: 'diff', mark: '  ', text: diff.replace(/\n$/, '') } as const] : []),
  ];
}

function isSaidAlready(name: string, value: unknown, action: Action, folder: string): boolean {
  if (action.type === 'other') return Object.hasOwn(action.spending ?? {}, name);
  if (action.type === 'connect') return name === 'host' || name === 'port';
  if (action.type === 'command') {
    return name === 'command' ? value === action.command : /^(cwd|workdir)$/.test(name) && value === folder;
  }
  if (/paths?$/i.test(name)) return [value].flat().every((path) => action.paths.some((shown) => shown === path));
  return action.type === 'edit' && Boolean(action.diff) && saidByDiff.has(name);
}

/** The command, the files, the host or the tool that a permission is about. */
export function subjectsOf(action: Action, toolName: string): string[] {
  if (action.type === 'command') return [action.command];
  if (action.type === 'connect') return [action.port === undefined ? action.host : `${action.host}:${action.port}`];
  if (action.type === 'other') return action.spending ? spendingLines(action.spending) : [toolName];
  return action.paths.length === 0 ? [toolName] : action.paths;
}

function spendingLines({ spent_usd, limit_usd, tasks_without_cost: count }: DailySpending): string[] {
  const spent = t('{spent} spent today, and daily_cost_usd is {limit}', {
    spent: dollars(spent_usd),
    limit: dollars(limit_usd),
  });
  const unknown = t('plus {count} task of unknown cost|plus {count} tasks of unknown cost', { count });
  return count > 0 ? [spent, unknown] : [spent];
}

function fieldsOf(input: unknown): [name: string, value: unknown][] {
  if (input === undefined || input === null) return [];
  if (typeof input !== 'object' || Array.isArray(input)) return [['input', input]];
  return Object.entries(input).filter(([, value]) => value !== undefined && value !== null);
}

function spelled(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}
