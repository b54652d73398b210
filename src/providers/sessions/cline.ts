// Cline has no `session/list`. It describes each thread in `data/sessions/ID/ID.json`.
import { join } from 'node:path';
import * as z from 'zod';
import { optionalText, parseJson } from '../wire/parsing.ts';
import type { NativeThread, Place, Sessions } from './sessions.ts';
import { filesIn, namesIn, textIn } from './thread-files.ts';

const manifestSchema = z.object({ cwd: z.string(), prompt: optionalText });

export const clineSessions: Sessions = {
  async list(place) {
    const { HOME = '/', CLINE_DIR, CLINE_DATA_DIR } = place.env;
    const all = join(CLINE_DATA_DIR || join(CLINE_DIR || join(HOME, '.cline'), 'data'), 'sessions');
    const ids = (await namesIn(all)).filter((name) => !name.includes('.'));
    const threads = ids.map(async (id): Promise<NativeThread[]> => {
      const files = await filesIn(join(all, id), (name) => name === `${id}.json` || name === `${id}.messages.json`);
      if (files.length < 2) return [];
      const updatedAt = Math.max(...files.map(({ writtenAt }) => writtenAt));
      return [{ id, updatedAt, firstWords: () => firstWordsIn(join(all, id, `${id}.json`), place) }];
    });
    return (await Promise.all(threads)).flat();
  },
  // The daemon keeps the working directory of the screen that started it, long after that screen has closed.
  daemonFlag: '--cline-hub-daemon',
};

async function firstWordsIn(path: string, { cwd, realCwd }: Place): Promise<string | undefined> {
  const { data } = manifestSchema.safeParse(parseJson(await textIn(path)));
  return data && [cwd, realCwd].includes(data.cwd)
    ? data.prompt?.replace(/<\/?user_input[^>]{0,100}>/g, '')
    : undefined;
}
