// Reads the files in which CLIs keep threads. Any of them may be huge, damaged or half written.
import { constants, createReadStream } from 'node:fs';
import { open, readdir, stat, type FileHandle } from 'node:fs/promises';
import { join } from 'node:path';
import { text as wholeText } from 'node:stream/consumers';
import * as z from 'zod';
import { limits } from '../../protocol/limits.ts';
import { shapeFault } from '../../text/json-shape.ts';
import { lineReader } from '../../text/lines.ts';
import { optionalText, parseJson } from '../wire/parsing.ts';

/** A first message with pasted images takes megabytes. */
const lineBytes = 8 * 2 ** 20;
const scannedBytes = 2 * lineBytes;
const tailBytes = 256 * 1024;

export interface ThreadFile {
  name: string;
  path: string;
  writtenAt: number;
  readAt: number;
}

/** The text blocks of a message. */
export const textsSchema = z.union([
  z.string().transform((text) => [text]),
  z.array(z.object({ text: optionalText })).transform((blocks) => blocks.flatMap(({ text }) => text ?? [])),
]);

const answerSchema = z.object({ type: z.literal('assistant'), timestamp: z.string() });

/** Treats a missing path as empty. Rethrows any other error, so that it is not mistaken for "no threads". */
function unlessMissing(error: NodeJS.ErrnoException): undefined {
  if (error.code !== 'ENOENT') throw error;
}

export async function namesIn(folder: string): Promise<string[]> {
  return (await readdir(folder).catch(unlessMissing)) ?? [];
}

export async function filesIn(folder: string, isWanted: (name: string) => boolean): Promise<ThreadFile[]> {
  const files = (await namesIn(folder)).filter(isWanted).map(async (name) => {
    const path = join(folder, name);
    const found = await stat(path).catch(unlessMissing);
    return found?.isFile() ? [{ name, path, writtenAt: found.mtimeMs, readAt: found.atimeMs }] : [];
  });
  return (await Promise.all(files)).flat();
}

/**
 * The text of a small JSON file, or undefined if there is none. The text is empty if it would be unsafe to read or to
 * parse: a repository can bring such a file, and make it huge or a link to a device.
 */
export async function textIn(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(unlessMissing);
  if (!found) return undefined;
  if (!found.isFile() || found.size > lineBytes) return '';
  const text = await wholeText(createReadStream(path, { end: lineBytes })).catch(unlessMissing);
  return text && shapeFault(text, limits.lineValues) ? '' : text;
}

/** Yields a file's JSON lines. Yields undefined for an unreadable line, and once for everything past `scannedBytes`. */
export async function* entriesIn(path: string): AsyncGenerator<unknown, void, void> {
  const entries: unknown[] = [];
  const read = lineReader(lineBytes, {
    line: (text) =>
      void (text.trim() && entries.push(shapeFault(text, limits.lineValues) ? undefined : parseJson(text))),
    overflow: () => void entries.push(undefined),
  });
  let bytes = 0;
  try {
    for await (const chunk of (await openKeepingAccessTime(path)).createReadStream() as AsyncIterable<Buffer>) {
      read(chunk);
      yield* entries.splice(0);
      if ((bytes += chunk.length) > scannedBytes) return yield undefined;
    }
  } catch {
    return yield undefined;
  }
  read(Buffer.from('\n'));
  yield* entries;
}

/** The first result of `pick` that is not undefined, over the file's JSON lines. */
export async function firstIn<Found>(
  path: string,
  pick: (entry: unknown) => Found | undefined,
): Promise<Found | undefined> {
  for await (const entry of entriesIn(path)) {
    const found = pick(entry);
    if (found !== undefined) return found;
  }
  return undefined;
}

/** The JSON lines at the end of a file, or none if it has not been written since `time`. */
export async function lastEntriesIn(path: string, time: number): Promise<unknown[]> {
  const found = await stat(path).catch(unlessMissing);
  if (!found?.isFile() || found.mtimeMs <= time) return [];
  const start = Math.max(0, found.size - tailBytes);
  return (await wholeText((await openKeepingAccessTime(path)).createReadStream({ start }))).split('\n').map(parseJson);
}

/** For the files of Claude Code and Qwen Code. An idle process adds other lines, but never an answer. */
export async function hasAnswerSince(time: number, path: string): Promise<boolean> {
  const entries = await lastEntriesIn(path, time);
  return entries.some((entry) => Date.parse(answerSchema.safeParse(entry).data?.timestamp ?? '') > time);
}

/** Opens a file without updating its access time if possible, because that time signals that the thread was opened. */
function openKeepingAccessTime(path: string): Promise<FileHandle> {
  return open(path, constants.O_RDONLY | (constants.O_NOATIME ?? 0)).catch(() => open(path));
}
