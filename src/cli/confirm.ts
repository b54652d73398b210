import { once } from 'node:events';
import { createInterface } from 'node:readline';
import type { Context } from './context.ts';

/** Asks a yes-or-no question. Enter returns `usual`, and the end of the input always means no. */
export async function confirms({ stdin, stderr }: Context, question: string, usual = false): Promise<boolean> {
  stderr.write(`${question} ${usual ? '[Y/n]' : '[y/N]'} `);
  const lines = createInterface({ input: stdin, terminal: false });
  const [reply] = (await Promise.race([once(lines, 'line'), once(lines, 'close')])) as [string?];
  lines.close();
  return reply?.trim() === '' ? usual : /^y(es)?$/i.test(reply?.trim() ?? '');
}
