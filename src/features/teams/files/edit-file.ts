import { createHash } from 'node:crypto';
import { appendFileSync, existsSync, readFileSync, renameSync } from 'node:fs';
import { appendFile, chmod, mkdir, rm, writeFile, type FileHandle } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { encodeLike } from '../../../text/decode.ts';
import { fault, sizeLimits, tooLarge } from './faults.ts';
import { collaboration } from './layout.ts';
import { decode, unusable, type ProjectFiles, type Source } from './project-files.ts';

/** Returns a file's new text. A missing file reads as empty. Called again if the file changes meanwhile. */
export type Rewrite = (source: Source) => string;

const attempts = 50;
// How long to wait for a write from a program that opened the file just before it was replaced.
const lateWriteMs = 15;
const lockOptions = {
  realpath: false,
  stale: 5000,
  retries: { retries: 400, factor: 1.3, minTimeout: 5, maxTimeout: 50, randomize: true },
  // A lost lock can be ignored, because the file is compared with what was read before each write.
  onCompromised: () => {},
};

/**
 * Edits a file that others may be writing too, and returns whether anything was written. Other seatmux processes wait
 * on a lock, but seats and editors do not. So an addition is a single append, and any other change replaces the file
 * only if it has not changed since it was read.
 */
export async function editFile(files: ProjectFiles, path: string, rewrite: Rewrite): Promise<boolean> {
  try {
    const real = await files.locate(path);
    const draft = join(await draftsFolder(files), createHash('sha1').update(real).digest('hex'));
    const release = await (await import('proper-lockfile')).default.lock(draft, lockOptions);
    try {
      const edit = { path, real, draft, rewrite };
      for (let attempt = 0; attempt < attempts; attempt++) {
        const outcome = (await files.withFile(path, (file) => change(edit, file))) ?? (await create(edit));
        if (outcome !== 'raced') return outcome === 'written';
      }
      throw fault(path, undefined, 'another program keeps changing it.', 'Try again when that has ended.');
    } finally {
      await rm(draft, { force: true });
      await release().catch(() => {});
    }
  } catch (error) {
    throw unusable(path, error);
  }
}

/** Writes a file only if it is missing or empty. */
export function createFile(files: ProjectFiles, path: string, text: string): Promise<boolean> {
  return editFile(files, path, (source) => source.text || text);
}

/** The folder has its own .gitignore, so a draft never counts as a department's work. */
async function draftsFolder(files: ProjectFiles): Promise<string> {
  const folder = await files.locate(`${collaboration}/.drafts`);
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, '.gitignore'), '*\n', { flag: 'wx' }).catch(() => {});
  return folder;
}

interface Edit {
  path: string;
  real: string;
  draft: string;
  rewrite: Rewrite;
}
type Outcome = 'written' | 'unchanged' | 'raced';

async function create(edit: Edit): Promise<Outcome> {
  const after = rewritten(edit, Buffer.alloc(0));
  if (after.length === 0) return 'unchanged';
  await mkdir(dirname(edit.real), { recursive: true });
  await writeDraft(edit, after);
  if (existsSync(edit.real)) return 'raced';
  renameSync(edit.draft, edit.real);
  return 'written';
}

async function change(edit: Edit, file: FileHandle): Promise<Outcome> {
  const before = await contentOf(edit, file);
  const after = rewritten(edit, before);
  if (after.equals(before)) return 'unchanged';
  if (startsWith(after, before)) {
    if (!startsWith(readFileSync(edit.real), before)) return 'raced';
    appendFileSync(edit.real, after.subarray(before.length));
    return 'written';
  }
  const { mode } = await file.stat();
  await writeDraft(edit, after, mode);
  if (!readFileSync(edit.real).equals(before)) return 'raced';
  renameSync(edit.draft, edit.real);

  // `file` is now the replaced file. Carry over any late writes to it.
  await delay(lateWriteMs);
  const late = await contentOf(edit, file);
  if (late.equals(before)) return 'written';
  if (startsWith(late, before)) {
    await appendFile(edit.real, late.subarray(before.length));
    return 'written';
  }
  await writeDraft(edit, late, mode);
  if (readFileSync(edit.real).equals(after)) renameSync(edit.draft, edit.real);
  return 'raced';
}

async function contentOf({ path }: Edit, file: FileHandle): Promise<Buffer> {
  const { size } = await file.stat();
  if (size > sizeLimits.fileBytes) throw tooLarge(path, sizeLimits.fileBytes);
  const { buffer, bytesRead } = await file.read(Buffer.alloc(size), 0, size, 0);
  return buffer.subarray(0, bytesRead);
}

function rewritten({ path, rewrite }: Edit, before: Buffer): Buffer {
  const after = encodeLike(before, rewrite({ path, text: decode(path, before) }));
  if (after.length > sizeLimits.fileBytes) throw tooLarge(path, sizeLimits.fileBytes);
  return after;
}

async function writeDraft({ draft }: Edit, bytes: Buffer, mode?: number): Promise<void> {
  await rm(draft, { force: true });
  await writeFile(draft, bytes, { flag: 'wx', flush: true });
  if (mode !== undefined) await chmod(draft, mode);
}

const startsWith = (bytes: Buffer, start: Buffer): boolean => bytes.subarray(0, start.length).equals(start);
