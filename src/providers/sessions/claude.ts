// Claude Code has no request that lists threads. It stores each thread in `projects/FOLDER/ID.jsonl`.
import { join, resolve } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../process/machine.ts';
import { lenient, optionalText } from '../wire/parsing.ts';
import { registrationsIn } from './pid-files.ts';
import type { Place, Sessions } from './sessions.ts';
import { entriesIn, filesIn, hasAnswerSince, namesIn, textsSchema } from './thread-files.ts';

/** Claude Code truncates a longer folder name to this length, and appends a hash. */
const nameLength = 200;
/** Subagents' files have other names. */
const threadName = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.jsonl$/;
/**
 * User messages that Claude Code generates itself: `<command-name>`, `<bash-stdout>`, `<ide_selection>` and the like.
 */
const notTyped = /^\s*(<[a-z]+[-_][a-z_-]+[ >]|\[Request interrupted by user|$)/;

const flag = lenient(z.boolean());
const entrySchema = z.object({
  type: z.string(),
  cwd: optionalText,
  isSidechain: flag,
  isMeta: flag,
  isCompactSummary: flag,
  message: lenient(z.object({ content: textsSchema })),
});

export const claudeSessions: Sessions = {
  async list(place) {
    const folders = await threadFolders(place);
    const files = await Promise.all(folders.map((folder) => filesIn(folder, (name) => threadName.test(name))));
    return files.flat().map(({ name, path, writtenAt }) => ({
      id: name.replace('.jsonl', ''),
      updatedAt: writtenAt,
      firstWords: () => firstWordsIn(path, place),
    }));
  },

  /** The files that `claude agents` reads. Each process rewrites its own file after `/clear` and `/resume`. */
  registry: (env) => registrationsIn(join(configFolder(env), 'sessions')),

  async wasUsedSince(time, sessionId, place) {
    const paths = (await threadFolders(place)).map((folder) => join(folder, `${sessionId}.jsonl`));
    return (await Promise.all(paths.map((path) => hasAnswerSince(time, path)))).includes(true);
  },
};

async function threadFolders({ cwd, realCwd, env }: Place): Promise<string[]> {
  const projects = join(configFolder(env, cwd), 'projects');
  const wanted = [cwd, realCwd].map(folderName);
  const names = (await namesIn(projects)).filter((name) => wanted.includes(name.slice(0, nameLength)));
  return names.map((name) => join(projects, name));
}

function configFolder({ HOME = '/', CLAUDE_CONFIG_DIR }: Environment, cwd = HOME): string {
  return resolve(cwd, CLAUDE_CONFIG_DIR || join(HOME, '.claude'));
}

function folderName(path: string): string {
  return path
    .normalize('NFC')
    .replace(/[^a-z\d]/gi, '-')
    .slice(0, nameLength);
}

async function firstWordsIn(path: string, place: Place): Promise<string | undefined> {
  let command = '';
  let isUsed = false;
  for await (const raw of entriesIn(path)) {
    const entry = entrySchema.safeParse(raw).data;
    if (entry?.isSidechain) continue;
    if (entry?.cwd !== undefined && sharesThreadFolder(entry.cwd, place)) return undefined;
    isUsed ||= !entry || entry.type === 'assistant';
    if (entry?.type !== 'user' || entry.isMeta || entry.isCompactSummary) continue;
    const texts = entry.message?.content ?? [];
    const typed = texts.find((text) => !notTyped.test(text));
    if (typed !== undefined) return typed;
    if (!isUsed) command = commandIn(texts.join('')) ?? command;
  }
  return isUsed ? command : undefined;
}

/** Whether `other` is a different folder whose threads are stored with ours, as those of `/a/b` and `/a-b` are. */
function sharesThreadFolder(other: string, { cwd, realCwd }: Place): boolean {
  const spellings = [cwd, realCwd].map((path) => path.normalize('NFC'));
  return !spellings.includes(other.normalize('NFC')) && spellings.map(folderName).includes(folderName(other));
}

/** A thread may consist of a command such as `/review 12`, and its answer. */
function commandIn(text: string): string | undefined {
  const [name, args = ''] = ['name', 'args'].map((part) => new RegExp(`<command-${part}>([^<]*)`).exec(text)?.[1]);
  return name && `${name} ${args}`;
}
