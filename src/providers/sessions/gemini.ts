// Gemini CLI has no `session/list`. It keeps each thread in `tmp/PROJECT/chats/session-TIME-START_OF_ID.jsonl`.
import { join } from 'node:path';
import * as z from 'zod';
import { optionalText, parseJson } from '../wire/parsing.ts';
import type { Place, Sessions } from './sessions.ts';
import { filesIn, firstIn, textIn, textsSchema, type ThreadFile } from './thread-files.ts';

const projectsSchema = z.object({ projects: z.record(z.string(), z.string()) });
const headerSchema = z.object({ sessionId: z.string(), kind: optionalText });
const messageSchema = z.object({ type: z.literal('user'), content: textsSchema });

export const geminiSessions: Sessions = {
  async list(place) {
    const threads = [];
    for (const { path, writtenAt } of await threadFiles(place, '.jsonl')) {
      const header = await firstIn(path, (entry) => headerSchema.safeParse(entry).data);
      if (!header || header.kind === 'subagent') continue;
      threads.push({ id: header.sessionId, updatedAt: writtenAt, firstWords: () => firstIn(path, typedIn) });
    }
    return threads;
  },

  isKeptUnder: async (cwd, sessionId, env) => (await filesOf(sessionId, { cwd, realCwd: cwd, env })).length > 0,

  /** Gemini CLI writes to a thread's file whenever it opens the thread. */
  async wasUsedSince(time, sessionId, place) {
    return (await filesOf(sessionId, place)).some(({ writtenAt }) => writtenAt > time);
  },
};

function filesOf(sessionId: string, place: Place): Promise<ThreadFile[]> {
  return threadFiles(place, `-${sessionId.slice(0, 8)}.jsonl`);
}

async function threadFiles({ cwd, realCwd, env }: Place, ending: string): Promise<ThreadFile[]> {
  const home = join(env.GEMINI_CLI_HOME || env.HOME || '/', '.gemini');
  const text = await textIn(join(home, 'projects.json'));
  if (text === undefined) return [];
  const { projects } = projectsSchema.safeParse(parseJson(text)).data ?? {};
  if (!projects) throw new Error(`${home}/projects.json could not be read.`);
  const names = new Set([realCwd, cwd].flatMap((folder) => projects[folder] ?? []));
  const isWanted = (name: string): boolean => name.startsWith('session-') && name.endsWith(ending);
  return (await Promise.all([...names].map((name) => filesIn(join(home, 'tmp', name, 'chats'), isWanted)))).flat();
}

function typedIn(entry: unknown): string | undefined {
  return messageSchema.safeParse(entry).data?.content.find((text) => !/^<(session|hook)_context>/.test(text));
}
