import { posix } from 'node:path';
import { createFile, editFile } from '../edit-file.ts';
import { fault } from '../faults.ts';
import { collaboration } from '../layout.ts';
import type { ProjectFiles } from '../project-files.ts';
import { originals, type FileChange } from './plan.ts';

/** Backs up every file before it changes any, so that a crash loses nothing. Returns the paths of the backups. */
export async function applyAdoption(files: ProjectFiles, changes: FileChange[]): Promise<string[]> {
  const checkUnchanged = ({ path, before = '' }: FileChange, text = ''): void => {
    if (text === before) return;
    throw fault(path, undefined, 'it has changed since the changes were shown.', 'Run `seatmux team adopt` again.');
  };
  for (const change of changes) checkUnchanged(change, (await files.read(change.path))?.text);
  const kept: string[] = [];
  for (const { path, before } of changes) if (before) kept.push(await backUp(files, path, before));
  for (const change of changes) {
    await editFile(files, change.path, ({ text }) => {
      checkUnchanged(change, text);
      return change.after;
    });
  }
  return kept;
}

/** Never overwrites an earlier backup. */
async function backUp(files: ProjectFiles, path: string, text: string): Promise<string> {
  const { dir, name, ext } = posix.parse(path.startsWith(collaboration) ? path.slice(collaboration.length) : path);
  for (let count = 1; ; count++) {
    const copy = posix.join(originals, dir, `${name}${count > 1 ? `-${count}` : ''}${ext}`);
    await createFile(files, copy, text);
    if ((await files.read(copy))?.text === text) return copy;
  }
}
