import * as z from 'zod';
import type { Pipes } from '../provider.ts';
import { clientInfo } from '../wire/client-info.ts';
import { JsonRpc } from '../wire/json-rpc.ts';
import { lenient, optionalText } from '../wire/parsing.ts';
import { allPages } from './pages.ts';
import type { NativeThread, Sessions } from './sessions.ts';

const pageSchema = z.object({
  data: z.array(
    z.object({ id: z.string(), preview: optionalText, updatedAt: lenient(z.number()), originator: optionalText }),
  ),
  nextCursor: optionalText,
});

export const codexSessions: Sessions = {
  list: ({ realCwd, converse }) =>
    converse((pipes) => new Promise((resolve, reject) => void listIn(realCwd, pipes, reject).then(resolve, reject))),
  // The writer's lock is `thread-writer-locks/ID.lock`. The shared daemon holds it for a minute after a screen closes.
  holdsFiles: true,
  locks: true,
};

async function listIn(cwd: string, pipes: Pipes, fail: (error: Error) => void): Promise<NativeThread[]> {
  const rpc: JsonRpc = new JsonRpc('Codex', pipes, {
    notification() {},
    request: (id, method) => rpc.refuseMethod(id, method),
    broken: (outcome) => fail(new Error('message' in outcome ? outcome.message : outcome.status)),
  });
  await rpc.request('initialize', { clientInfo });
  rpc.channel.write({ method: 'initialized' });
  // Without `sourceKinds` and `modelProviders`, Codex would omit threads of `codex exec` and of other model providers.
  const query = { cwd, limit: 100, sortKey: 'updated_at', sourceKinds: ['cli', 'vscode', 'exec'], modelProviders: [] };
  const threads = await allPages(async (cursor) => {
    const { data, nextCursor } = await rpc.request('thread/list', { ...query, cursor }, pageSchema);
    return [data, nextCursor];
  });
  return threads
    .filter(({ originator }) => originator !== clientInfo.name)
    .map(({ id, preview = '', updatedAt }) => ({
      id,
      updatedAt: updatedAt && updatedAt * 1000,
      firstWords: () => Promise.resolve(preview),
    }));
}
