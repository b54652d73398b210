import { Refusal } from '../../protocol/refusal.ts';
import { connect } from '../connect.ts';
import type { Context, ExitCode, JsonFlag } from '../context.ts';
import { cardHeadings, cardRow, table } from '../print/table.ts';

export async function search(
  context: Context,
  words: string[],
  { json, limit }: JsonFlag & { limit: number },
): ExitCode {
  const query = words.join(' ').trim();
  if (!query) {
    throw new Refusal('invalid_argument', 'The text to search for is blank.', {
      next: 'Give a word, or list everything with `seatmux ls`.',
    });
  }
  const { hits: found, next } = await connect(context).request('search', { query, limit });
  // A part repeats its pipeline's brief and answer, so list it only if the pipeline is not among the hits.
  const ids = new Set(found.flatMap((hit) => ('group_id' in hit ? [] : hit.invocation_id)));
  const hits = found.filter((hit) => 'group_id' in hit || !ids.has(hit.part_of?.id ?? ''));
  const { stdout, stderr } = context;
  if (json) return void stdout.write(`${JSON.stringify(hits)}\n`);
  if (hits.length === 0) return void stdout.write('Nothing matches.\n');
  const [headings, ...rows] = table([cardHeadings, ...hits.map(cardRow)]).split('\n');
  const lines = hits.flatMap(({ snippet }, index) => [
    rows[index],
    ...(snippet ? [`  ${snippet.in}: ${snippet.text}`] : []),
  ]);
  stdout.write(`${[headings, ...lines].join('\n')}\n`);
  if (next !== undefined) stderr.write('There are more, older matches. Add a word, or raise --limit.\n');
}
