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

/**
 * Whether the handoff file is blank or stale. Undefined if it is current.
 * `lastTask` is absent if seatmux ran none of the department's work.
 */
export async function lackOfHandoff(
  files: ProjectFiles,
  { paths }: Department,
  lastTask: Span | undefined,
): Promise<Lack | undefined> {
  // A file that cannot be read gives the next seat nothing either.
  const source = await files.read(paths.handoff).catch(() => undefined);
  if (isBlank(source?.text ?? '')) return 'blank';
  // seatmux writes to the log too, so the log's time counts only if there is no report and no known task.
  const reported = await newestUnder(files, paths.reports);
  const saved = reported || (lastTask ? 0 : await newestUnder(files, posix.dirname(paths.log)));
  // A seat may update its handoff at any point in its turn, so compare with the start of the turn.
  const workedAt = lastTask && saved <= lastTask.to ? lastTask.from : saved;
  return (await savedAt(files, paths.handoff)) < workedAt ? 'stale' : undefined;
}

/** Appends the answer as a block quote, so that it cannot be read as part of the page's structure. Safe to repeat. */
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

/** Template lines and headings of level one or two are not content. A deeper heading that somebody added is. */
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
