import { join } from 'node:path';
import * as z from 'zod';
import { optionalText, parseJson } from '../wire/parsing.ts';
import { listOverAcp } from './acp.ts';
import type { Sessions } from './sessions.ts';
import { filesIn, textIn } from './thread-files.ts';

/** `procStart` is `BOOT_ID:START_TIME`, on Linux. */
const recordSchema = z.object({ pid: z.int(), sessionId: z.string(), procStart: optionalText });

export const qwenSessions: Sessions = {
  list: listOverAcp,
  async registry({ HOME = '/', QWEN_HOME }) {
    const folder = join(QWEN_HOME?.replace(/^~(?=\/|$)/, () => HOME) || join(HOME, '.qwen'), 'sessions');
    const files = await filesIn(folder, (name) => name.endsWith('.json'));
    const texts = await Promise.all(files.map(({ path }) => textIn(path)));
    return texts
      .flatMap((text) => recordSchema.safeParse(parseJson(text)).data ?? [])
      .map(({ pid, sessionId, procStart }) => ({ pid, sessionId, started: procStart?.split(':').at(-1) }));
  },
};
