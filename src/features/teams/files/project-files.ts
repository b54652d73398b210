import { constants } from 'node:fs';
import { lstat, open, readdir, realpath, stat, type FileHandle } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { messageOf, Refusal } from '../../../protocol/refusal.ts';
import { decodeText, NotUtf8, otherEncodings } from '../../../text/decode.ts';
import { fault, sizeLimits, tooLarge } from './faults.ts';

/** A file's text, with its path for error messages. */
export interface Source {
  path: string;
  text: string;
}

const isMissing = (error: unknown): boolean =>
  ['ENOENT', 'ENOTDIR'].includes((error as NodeJS.ErrnoException).code ?? '');

/** Reads a project's files by their paths from its root, and never outside it. */
export class ProjectFiles {
  /** `root` is absolute and real. */
  constructor(readonly root: string) {}

  /** The path from the root, or undefined for one that is not under it. */
  inside(absolute: string): string | undefined {
    const path = relative(this.root, absolute);
    return path === '..' || path.startsWith(`..${sep}`) || isAbsolute(path) ? undefined : path;
  }

  /** Resolves symlinks in a path, even if its last parts do not exist yet. Throws if it leads outside the project. */
  async locate(path: string): Promise<string> {
    const real = await throughLinks(resolve(this.root, path)).catch((error: unknown) => {
      throw unusable(path, error);
    });
    if (this.inside(real) !== undefined) return real;
    throw fault(path, undefined, 'it leads outside the project.', 'Keep the file itself inside the project.');
  }

  async exists(path: string): Promise<boolean> {
    return stat(await this.locate(path)).then(Boolean, () => false);
  }

  /** Undefined when there is no such file. */
  read(path: string, maxBytes: number = sizeLimits.fileBytes): Promise<Source | undefined> {
    return this.withFile(path, async (file, size) => {
      if (size > maxBytes) throw tooLarge(path, maxBytes);
      return { path, text: decode(path, await file.readFile()) };
    });
  }

  /** Reads only the first lines, as far as front matter may reach. */
  readStart(path: string): Promise<Source | undefined> {
    return this.withFile(path, async (file, size) => {
      const { buffer, bytesRead } = await file.read(Buffer.alloc(Math.min(size, sizeLimits.frontMatterBytes)));
      const end = size > bytesRead ? Math.max(buffer.lastIndexOf('\n'), buffer.lastIndexOf('\r')) + 1 : bytesRead;
      return { path, text: decode(path, buffer.subarray(0, end)) };
    });
  }

  /** Returns a lookup: the path of the first name that exists, in any letter case, or else of the first name. */
  async namesIn(folder: string): Promise<(...names: [string, ...string[]]) => string> {
    const present = await readdir(await this.locate(folder)).catch((): string[] => []);
    const spelled = (name: string): string | undefined =>
      present.includes(name) ? name : present.find((each) => each.normalize().toLowerCase() === name.toLowerCase());
    return (...names) => `${folder}/${names.map(spelled).find(Boolean) ?? names[0]}`;
  }

  /** Every Markdown file under the folder, sorted by path. Hidden entries and links to folders are skipped. */
  async markdownUnder(folder: string): Promise<string[]> {
    const found: string[] = [];
    const folders = [folder];
    for (const current of folders) {
      const entries = await readdir(await this.locate(current), { withFileTypes: true }).catch((error: unknown) => {
        if (isMissing(error)) return [];
        throw unusable(current, error);
      });
      for (const entry of entries) {
        if (entry.name.startsWith('.')) continue;
        if (entry.isDirectory()) folders.push(`${current}/${entry.name}`);
        else if (/\.(md|markdown)$/i.test(entry.name)) found.push(`${current}/${entry.name}`);
      }
      if (found.length + folders.length > sizeLimits.filesInFolder) {
        throw new Refusal('too_large', `${folder} holds over ${sizeLimits.filesInFolder} files.`, {
          next: 'Move the old ones elsewhere.',
        });
      }
    }
    return found.sort();
  }

  async withFile<T>(path: string, use: (file: FileHandle, size: number) => Promise<T>): Promise<T | undefined> {
    let file: FileHandle;
    try {
      // Opening a FIFO would otherwise wait for a writer.
      file = await open(await this.locate(path), constants.O_RDONLY | constants.O_NONBLOCK);
    } catch (error) {
      if (isMissing(error)) return undefined;
      throw unusable(path, error);
    }
    try {
      const stats = await file.stat();
      if (!stats.isFile()) throw fault(path, undefined, 'it is not a file.', 'Put a Markdown file there.');
      return await use(file, stats.size);
    } finally {
      await file.close();
    }
  }
}

export function unusable(path: string, error: unknown): Refusal {
  if (error instanceof Refusal) return error;
  return fault(path, undefined, messageOf(error), 'Fix the file or its permissions, and try again.');
}

export function decode(path: string, bytes: Buffer): string {
  try {
    return decodeText(bytes);
  } catch (error) {
    if (!(error instanceof NotUtf8)) throw error;
    throw fault(path, error.line, `this is not UTF-8 text. ${otherEncodings}`, 'Save the file as UTF-8.');
  }
}

async function throughLinks(path: string): Promise<string> {
  try {
    return await realpath(path);
  } catch (error) {
    if (!isMissing(error)) throw error;
    if ((await lstat(path).catch(() => undefined))?.isSymbolicLink())
      throw new Error('it is a broken link.', { cause: error });
    return join(await throughLinks(dirname(path)), basename(path));
  }
}
