import { fstatSync } from 'node:fs';
import { setImmediate, setTimeout } from 'node:timers/promises';
import { limits } from '../protocol/limits.ts';
import { messageOf, Refusal } from '../protocol/refusal.ts';
import { counted } from '../text/counted.ts';
import { decodeText } from '../text/decode.ts';
import type { Context } from './context.ts';

const silentSeconds = 3;

/** True for `--stdin`, and false for `--no-stdin`. */
export interface StdinFlag {
  stdin?: boolean;
}

type Noun = 'brief' | 'topic' | 'message';

interface Brief {
  prompt: string;
  title: string;
  /** What was taken from stdin or left out. Already printed on stderr, but also belongs in the result. */
  warnings?: string[];
}

/** Reads the brief from stdin if `text` is `-`. Otherwise appends any piped input to `text`, as material. */
export async function readBrief(context: Context, text: string, noun: Noun, { stdin }: StdinFlag): Promise<Brief> {
  if (text === '-' && stdin === false)
    throw invalid(`A ${noun} of "-" is read from stdin, which --no-stdin forbids.`, 'Give only one of them.');
  const own = text === '-' ? ((await readStdin(context, true)) ?? '') : text;
  if (!/\S/.test(own)) {
    throw invalid(
      `The ${noun} is empty.`,
      text === '-'
        ? 'With "-" the text is read from stdin, but stdin was empty.'
        : 'Give it in quotes, or "-" to read stdin.',
    );
  }
  const { material, warning } =
    text === '-' ? { warning: `The ${noun} is ${sizeOf(own)} from stdin.` } : await readMaterial(context, noun, stdin);
  if (warning) context.stderr.write(`warning: ${warning}\n`);
  return {
    prompt: material ? `${own}\n\n${await fenced(material, context)}` : own,
    title: own.trim().slice(0, 1000),
    warnings: warning ? [warning] : undefined,
  };
}

async function readMaterial(
  context: Context,
  noun: Noun,
  isWanted: boolean | undefined,
): Promise<{ material?: string; warning?: string }> {
  const source = fstatSync(0);
  if (!(isWanted ?? (source.isFile() || source.isFIFO() || source.isSocket()))) return {};
  // Scripts call `steer` in loops that read from stdin, and rely on it to leave stdin alone.
  if (!isWanted && noun === 'message') {
    const isGiven = source.isFIFO() || (source.isFile() && source.size > 0);
    return isGiven ? { warning: 'stdin was left out. Give --stdin to add it to the message, or --no-stdin.' } : {};
  }

  // A host's shell tool may leave a pipe open that nobody will write to.
  const material = await readStdin(context, isWanted ?? source.isFile());
  if (material === undefined) {
    return {
      warning: `Nothing came on stdin in ${silentSeconds} s, so it was left out of the ${noun}. Give --stdin to wait for it, or --no-stdin.`,
    };
  }
  if (/\S/.test(material)) {
    const advice = isWanted ? '' : ' Give --no-stdin if that was not meant, as in a `while read` loop.';
    return { material, warning: `${sizeOf(material)} from stdin went into the ${noun}.${advice}` };
  }
  const next = 'Check the command or the file that feeds stdin.';
  if (isWanted) throw invalid('--stdin was given, but stdin had no text.', next);
  // A parent program often leaves an empty socket on stdin by default, so do not warn about it.
  return source.isSocket() ? {} : { warning: `stdin was empty, so nothing was added to the ${noun}. ${next}` };
}

/** Reads stdin to its end. Unless `mustWait`, returns undefined if nothing arrives in the first few seconds. */
async function readStdin({ stdin, stderr }: Context, mustWait: boolean): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  const reading = collect(stdin, chunks).then(() => true);
  // On a busy machine, the timer can fire before waiting input is polled. Give the event loop one more turn.
  const silence = setTimeout(silentSeconds * 1000, undefined, { ref: false }).then(() => setImmediate(false));
  if (!(await Promise.race([reading, silence]))) {
    if (!mustWait && chunks.length === 0) return void stdin.destroy();
    if (!stdin.isTTY) stderr.write('Still waiting for the end of stdin.\n');
    await reading;
  }
  try {
    return decodeText(Buffer.concat(chunks));
  } catch (error) {
    throw invalid(`stdin: ${messageOf(error)}`, 'Or pipe it through `iconv -f ITS_ENCODING -t UTF-8`.');
  }
}

/** Stops at the limit, as stdin may never end. */
async function collect(stdin: AsyncIterable<Buffer>, chunks: Buffer[]): Promise<void> {
  let bytes = 0;
  for await (const chunk of stdin) {
    chunks.push(chunk);
    if ((bytes += chunk.length) <= limits.briefBytes) continue;
    throw new Refusal('too_large', `The brief is longer than ${limits.briefBytes / 2 ** 20} MiB.`, {
      next: 'Put the long material in a file, and give its path in the brief.',
    });
  }
}

async function fenced(material: string, { home }: Context): Promise<string> {
  const [{ SettingsFile }, { newFence }, { preambles }] = await Promise.all([
    import('../settings/settings-file.ts'),
    import('../core/tasks/brief.ts'),
    import('../text/preamble.ts'),
  ]);
  const { language } = new SettingsFile(home.settings).current();
  const fence = newFence('stdin');
  return `${preambles[language].piped(fence.tag)}\n\n${fence.around(material.replace(/\n$/, ''), {})}`;
}

function sizeOf(text: string): string {
  const lines = text.replace(/\n$/, '').split('\n').length;
  return `${counted(lines, 'line')} (${counted(Buffer.byteLength(text), 'byte')})`;
}

function invalid(cause: string, next: string): Refusal {
  return new Refusal('invalid_argument', cause, { next });
}
