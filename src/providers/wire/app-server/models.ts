import * as z from 'zod';
import type { CliModel } from '../../provider.ts';
import type { JsonRpc } from '../json-rpc.ts';
import { lenient, optionalText } from '../parsing.ts';

const mostPages = 20;

const pageSchema = z.object({
  data: z.array(
    z.object({
      model: z.string(),
      supportedReasoningEfforts: lenient(z.array(z.object({ reasoningEffort: z.string() }))),
    }),
  ),
  nextCursor: optionalText,
});

/** Codex leaves out the models that it hides from its own picker. */
export async function listModels(rpc: JsonRpc): Promise<CliModel[]> {
  const pages: z.infer<typeof pageSchema>[] = [];
  do pages.push(await rpc.request('model/list', { cursor: pages.at(-1)?.nextCursor }, pageSchema));
  while (pages.at(-1)?.nextCursor && pages.length < mostPages);
  return pages
    .flatMap(({ data }) => data)
    .map(({ model, supportedReasoningEfforts }) => ({
      model,
      efforts: supportedReasoningEfforts?.map(({ reasoningEffort }) => reasoningEffort),
    }));
}
