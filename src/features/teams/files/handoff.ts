// The handoff file, which is all that a department's next seat starts from.
import { posix } from 'node:path';
import { editFile } from './edit-file.ts';
import { linesOf, withBlock, withoutComments } from './markdown.ts';
import { pages } from './pages.ts';
import type { ProjectFiles } from './project-files.ts';
import { fold, quoted } from './spelling.ts';
import type { Department } from './team-folder.ts';

export type Lack = 'blank' | 'stale';

/** When a department's last piece of work began and ended. */
export interface Span {
  from: number;
  to: number;
}

const templateLines = new Set(Object.values(pages).flatMap(({ handoff }) => linesOf(handoff('')).map(fold)));

/** Undefined if the file is current. `lastTask` is absent if seatmux ran none of the department's work. */
export async function lackOfHandoff(
  files: ProjectFiles,
  { paths }: Department,
  lastTask: Span | undefined,
): Promise<Lack | undefined> {
  // A file that cannot be read gives the next seat nothing either.
  const source = await files.read(paths.handoff).catch(() => undefined);
  if (isBlank(source?.text ?? '')) return 'blank';
  // seatmux writes in the log too, so the log counts only where there is nothing else.
  const reported = await newestUnder(files, paths.reports);
  const saved = reported || (lastTask ? 0 : await newestUnder(files, posix.dirname(paths.log)));
  // A seat updates its handoff at any time in its turn, so the turn's start is what counts.
  const workedAt = lastTask && saved <= lastTask.to ? lastTask.from : saved;
  return (await savedAt(files, paths.handoff)) < workedAt ? 'stale' : undefined;
}

/** The answer is quoted, so that none of it can pass for a part of the page. Adding it again changes nothing. */
export async function addToHandoff(
  files: ProjectFiles,
  { paths }: Department,
  heading: string,
  answer: string,
): Promise<void> {
  const block = `## ${heading}\n\n${quoted(answer)}`;
  await editFile(files, paths.handoff, (source) =>
    source.text.replace(/\r\n?/g, '\n').trimEnd().endsWith(block) ? source.text : withBlock(source, block),
  );
}

/** The template's own headings say nothing, but a deeper heading that somebody added may. */
function isBlank(text: string): boolean {
  return linesOf(withoutComments(text)).every(
    (line) => /^#{1,2}\s/.test(line) || fold(line) === '' || templateLines.has(fold(line)),
  );
}

async function newestUnder(files: ProjectFiles, folder: string): Promise<number> {
  let newest = 0;
  for (const path of await files.markdownUnder(folder).catch(() => []))
    if (posix.basename(path).toLowerCase() !== 'readme.md') newest = Math.max(newest, await savedAt(files, path));
  return newest;
}

async function savedAt(files: ProjectFiles, path: string): Promise<number> {
  return (await files.withFile(path, async (file) => Math.floor((await file.stat()).mtimeMs)).catch(() => 0)) ?? 0;
}
