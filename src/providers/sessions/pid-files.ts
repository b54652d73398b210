import * as z from 'zod';
import { optionalText, parseJson } from '../wire/parsing.ts';
import type { Registration } from './sessions.ts';
import { filesIn, textIn } from './thread-files.ts';

const fileSchema = z.object({ pid: z.int(), sessionId: z.string(), procStart: optionalText });

/** Reads a folder in which each running process keeps a `PID.json`, as Claude Code and Qwen Code do. */
export async function registrationsIn(folder: string): Promise<Registration[]> {
  const files = await filesIn(folder, (name) => /^\d+\.json$/.test(name));
  const texts = await Promise.all(files.map(({ path }) => textIn(path)));
  return texts.flatMap((text) => {
    const { data } = fileSchema.safeParse(parseJson(text));
    // Qwen Code prefixes the start time with the boot id.
    return data
      ? { pid: data.pid, sessionId: data.sessionId, started: data.procStart?.replace(/^[\da-f-]{36}:/, '') }
      : [];
  });
}
