import { join } from 'node:path';
import * as z from 'zod';
import type { Environment } from '../../process/machine.ts';
import { listOverAcp } from './acp.ts';
import { registrationsIn } from './pid-files.ts';
import type { Sessions } from './sessions.ts';
import { hasAnswerSince, namesIn } from './thread-files.ts';

const previewSchema = z.object({ preview: z.string() });

export const qwenSessions: Sessions = {
  list: (lookup) =>
    listOverAcp(lookup, ({ _meta, title = '' }) =>
      Promise.resolve(previewSchema.safeParse(_meta).data?.preview ?? title),
    ),
  isKeptUnder: async (cwd, sessionId, env) => (await namesIn(threadFolder(cwd, env))).includes(`${sessionId}.jsonl`),
  registry: (env) => registrationsIn(join(qwenHome(env), 'sessions')),
  wasUsedSince: (time, sessionId, { cwd, env }) =>
    hasAnswerSince(time, join(threadFolder(cwd, env), `${sessionId}.jsonl`)),
};

function qwenHome({ HOME = '/', QWEN_HOME }: Environment): string {
  return QWEN_HOME?.replace(/^~(?=\/|$)/, () => HOME) || join(HOME, '.qwen');
}

function threadFolder(cwd: string, env: Environment): string {
  return join(env.QWEN_RUNTIME_DIR || qwenHome(env), 'projects', cwd.replace(/[^a-z\d]/gi, '-'), 'chats');
}
