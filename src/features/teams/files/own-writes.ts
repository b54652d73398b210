// Records what seatmux added to the project's own pages at set-up, so that the first release does not count it as a
// stray change. The note is kept in a git-ignored file, because `team init` runs without a supervisor.
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { editFile, type Rewrite } from './edit-file.ts';
import { collaboration, foundation } from './layout.ts';
import type { ProjectFiles } from './project-files.ts';

const notePath = `${collaboration}/.drafts/written.json`;
/**
 * Only these pages can be listed in the note. A seat could edit the note unnoticed, so it must not cover other files.
 */
const pages = [foundation.overview, foundation.guide];
const noteSchema = z.record(z.string(), z.object({ before: z.string(), after: z.string() }));
type Note = z.infer<typeof noteSchema>;

const digestOf = (text: string): string => createHash('sha1').update(text.replace(/\r\n?/g, '\n').trim()).digest('hex');

function noteIn(text = ''): Note {
  try {
    return noteSchema.parse(JSON.parse(text));
  } catch {
    return {};
  }
}

/** Like `editFile`, but also records digests of the page's text before and after the edit. */
export async function editAndNote(files: ProjectFiles, path: string, rewrite: Rewrite): Promise<boolean> {
  let entry: Note[string] | undefined;
  const isChanged = await editFile(files, path, (source) => {
    const text = rewrite(source);
    entry = { before: digestOf(source.text), after: digestOf(text) };
    return text;
  });
  if (isChanged) await editFile(files, notePath, ({ text }) => JSON.stringify({ ...noteIn(text), [path]: entry }));
  return isChanged;
}

/** The pages whose only difference from their committed text is what seatmux wrote. */
export async function ownWrites(
  files: ProjectFiles,
  committedText: (path: string) => Promise<string>,
): Promise<string[]> {
  const textOf = async (path: string): Promise<string> => (await files.read(path).catch(() => undefined))?.text ?? '';
  const note = noteIn(await textOf(notePath));
  const found: string[] = [];
  for (const path of pages) {
    const entry = note[path];
    if (entry?.after === digestOf(await textOf(path)) && entry.before === digestOf(await committedText(path)))
      found.push(path);
  }
  return found;
}
