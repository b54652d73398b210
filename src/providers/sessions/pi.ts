// Pi has no request that lists threads. It stores each thread in `sessions/FOLDER/TIME_ID.jsonl`, and takes no lock.
import { join, resolve } from 'node:path';
import * as z from 'zod';
import { parseJson } from '../wire/parsing.ts';
import type { Place, Sessions } from './sessions.ts';
import { entriesIn, filesIn, textIn, textsSchema, type ThreadFile } from './thread-files.ts';

const threadName = /^[^_]+_(.+)\.jsonl$/;

const settingsSchema = z.object({ sessionDir: z.string() });
const headerSchema = z.object({ type: z.literal('session'), cwd: z.string() });
const messageSchema = z.object({ message: z.object({ role: z.literal('user'), content: textsSchema }) });

export const piSessions: Sessions = {
  async list(place) {
    const files = await filesIn(await threadFolder(place), (name) => threadName.test(name));
    return files.map((file) => ({
      id: idOf(file.name) ?? '',
      updatedAt: file.writtenAt,
      firstWords: () => firstWordsIn(file, place),
    }));
  },

  /** Pi hides its arguments and writes nothing when it opens a thread, so the file's access time is the only trace. */
  async wasUsedSince(time, sessionId, place) {
    const [file] = await filesIn(await threadFolder(place), (name) => idOf(name) === sessionId);
    return file !== undefined && Math.max(file.writtenAt, file.readAt) > time;
  },
};

function idOf(name: string): string | undefined {
  return threadName.exec(name)?.[1];
}

async function threadFolder({ realCwd, env }: Place): Promise<string> {
  const whole = (path: string): string =>
    resolve(
      realCwd,
      path.replace(/^~(?=\/|$)/, () => env.HOME ?? '/'),
    );
  const agent = whole(env.PI_CODING_AGENT_DIR || '~/.pi/agent');
  const settingIn = async (folder: string): Promise<string | undefined> =>
    settingsSchema.safeParse(parseJson(await textIn(join(folder, 'settings.json')))).data?.sessionDir;
  const chosen = env.PI_CODING_AGENT_SESSION_DIR || (await settingIn(join(realCwd, '.pi'))) || (await settingIn(agent));
  return chosen ? whole(chosen) : join(agent, 'sessions', `--${realCwd.slice(1).replace(/[/\\:]/g, '-')}--`);
}

/** A custom session folder is shared by all projects, so each file's header has to be checked for its project. */
async function firstWordsIn({ path }: ThreadFile, { cwd, realCwd }: Place): Promise<string | undefined> {
  let isDamaged = false;
  for await (const entry of entriesIn(path)) {
    const header = headerSchema.safeParse(entry).data;
    if (header && header.cwd !== realCwd && header.cwd !== cwd) return undefined;
    const typed = messageSchema.safeParse(entry).data;
    if (typed) return typed.message.content.join(' ');
    isDamaged ||= entry === undefined;
  }
  return isDamaged ? '' : undefined;
}
