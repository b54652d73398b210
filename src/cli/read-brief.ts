import { fstatSync } from 'node:fs';
import type { Readable } from 'node:stream';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { limits } from '../protocol/limits.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { decodeText } from '../text/decode.ts';
import type { Context } from './context.ts';

const silentSeconds = 3;

/** `-` is all of stdin. Any other text is followed by what was piped in, as material. */
export async function readBrief(
  context: Context,
  text: string,
  noun: 'brief' | 'topic',
): Promise<{ prompt: string; title: string }> {
  const own = text === '-' ? await readAll(context.stdin) : text;
  if (!/\S/.test(own)) {
    throw new Refusal('invalid_argument', `The ${noun} is empty.`, {
      next:
        text === '-' ? 'A "-" reads it from stdin, which held no text.' : 'Give it in quotes, or "-" to read stdin.',
    });
  }
  const piped = text === '-' ? '' : await readPiped(context);
  const prompt = /\S/.test(piped) ? `${own}\n\n${await asMaterial(piped, context)}` : own;
  return { prompt, title: own.trim().slice(0, 1000) };
}

async function readPiped(context: Context): Promise<string> {
  const source = fstatSync(0);
  if (source.isFile()) return readAll(context.stdin);
  if (!source.isFIFO() && !source.isSocket()) return '';

  // A host's shell tool may leave a pipe open that nobody will write to.
  const { stdin, stderr } = context;
  let hasBegun = false;
  const reading = readAll(stdin, () => (hasBegun = true));
  // On a busy machine the timer can fire before input that is there has been polled.
  const silence = setTimeout(silentSeconds * 1000, undefined, { ref: false }).then(() => setImmediate());
  const text = await Promise.race([reading, silence]);
  if (text !== undefined || hasBegun) return reading;
  stdin.destroy();
  stderr.write(
    `Nothing came on stdin in ${silentSeconds} s, so it is left out. Give slow input as a file (< FILE), or none (< /dev/null).\n`,
  );
  return '';
}

async function asMaterial(text: string, { home }: Context): Promise<string> {
  const [{ SettingsFile }, { newFence }, { preambles }] = await Promise.all([
    import('../settings/settings-file.ts'),
    import('../supervisor/tasks/brief.ts'),
    import('../text/preamble.ts'),
  ]);
  const { language } = new SettingsFile(home.settings).current();
  const fence = newFence('stdin');
  return `${preambles[language].piped(fence.tag)}\n\n${fence.around(text.replace(/\n$/, ''), {})}`;
}

/** Stops at the limit, as stdin may never end. */
async function readAll(stdin: Readable, onChunk?: () => void): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stdin as AsyncIterable<Buffer>) {
    onChunk?.();
    chunks.push(chunk);
    if ((bytes += chunk.length) <= limits.briefBytes) continue;
    throw new Refusal('too_large', `The brief is longer than ${limits.briefBytes / 2 ** 20} MiB.`, {
      next: 'Put the long material in a file, and give its path in the brief.',
    });
  }
  try {
    return decodeText(Buffer.concat(chunks));
  } catch (error) {
    throw new Refusal('invalid_argument', `stdin: ${messageOf(error)}`, {
      next: 'Or convert it on the way, as with `iconv -f GBK -t UTF-8`.',
    });
  }
}
