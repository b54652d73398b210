import { posix } from 'node:path';
import pLimit from 'p-limit';
import { messageOf } from '../../../protocol/refusal.ts';
import { abridged } from '../../../text/bytes.ts';
import { safeText } from '../../../text/safe-text.ts';
import { createFile } from './edit-file.ts';
import { fault, sizeLimits } from './faults.ts';
import { flatValues, frontMatterText, readFrontMatter } from './front-matter.ts';
import { dayOf } from './log.ts';
import type { ProjectFiles } from './project-files.ts';
import { digestOf, parseReport, type Report } from './report.ts';

export const filesAtOnce = 16;

/** Newest first. */
export async function reportsIn(files: ProjectFiles, folders: string[], node: string): Promise<Report[]> {
  const paths = (await Promise.all(folders.map((folder) => files.markdownUnder(folder)))).flat();
  const candidates = paths.filter((path) => posix.basename(path).toLowerCase() !== 'readme.md').reverse();
  const found = await pLimit(filesAtOnce).map(candidates, async (path) => {
    const report = await reportOn(files, path, node.toLowerCase());
    if (!report) return [];
    const savedAt = await files.withFile(path, async (file) => (await file.stat()).mtimeMs).catch(() => 0);
    return [{ report, savedAt: savedAt ?? 0 }];
  });
  return found
    .flat()
    .sort((a, b) => b.savedAt - a.savedAt)
    .map(({ report }) => report);
}

/**
 * The node names in `related_task`. A name is the first word of the value, of a list item or inside brackets, so `w20
 * (CSV export)` and `CSV export (w20)` both name w20.
 */
function nodesIn(related: string): string[] {
  const pieces = related
    .normalize('NFKC')
    .toLowerCase()
    .split(/[,;:()[\]\u3001\u2014]/);
  const words = pieces.map(
    (piece) => /[\p{L}\p{N}][\p{L}\p{N}._-]*/u.exec(piece.replace(/^\s*(node|节点)\s/, ''))?.[0] ?? '',
  );
  return [related.toLowerCase(), ...words];
}

async function reportOn(files: ProjectFiles, path: string, node: string): Promise<Report | undefined> {
  let text = '';
  try {
    const start = await files.readStart(path);
    if (!start) return undefined;
    text = start.text;
    const front = readFrontMatter(start);
    const related = front && flatValues(front).related_task;
    if (!related) {
      const cause = front ? 'the front matter has no related_task.' : 'it does not begin with front matter.';
      throw fault(path, 1, cause);
    }
    if (!nodesIn(related).includes(node)) return undefined;
    const whole = await files.read(path, sizeLimits.reportBytes);
    return whole && parseReport(whole);
  } catch (error) {
    text = (await files.read(path, sizeLimits.reportBytes).catch(() => undefined))?.text ?? text;
    const mention = new RegExp(`(?<![a-z0-9])${node.replace(/[^\p{L}\p{N}_-]/gu, '.')}(?![a-z0-9])`, 'iu');
    if (!mention.test(`${posix.basename(path)}\n${text}`)) return undefined;
    return { path, digest: digestOf(text), frontMatter: {}, parts: {}, passages: [], fault: messageOf(error) };
  }
}

/** Writes a new report and returns its path. If the body is over the size limit, its middle is cut out. */
export async function writeReport(
  files: ProjectFiles,
  folder: string,
  frontMatter: Record<string, string>,
  body: string,
): Promise<string> {
  const date = dayOf(new Date());
  const room = sizeLimits.reportBytes - 2 * sizeLimits.frontMatterBytes;
  const safe = safeText(body).trim();
  const fitting = Buffer.byteLength(safe) > room ? abridged(safe, room / 3) : safe;
  const text = `${frontMatterText({ date, ...frontMatter })}\n${fitting}\n`;
  const subject = `${frontMatter.related_task ?? ''} ${frontMatter.type ?? 'report'}`.match(/[\p{L}\p{N}]+/gu) ?? [];
  const name = [date, ...subject].join('-').slice(0, 70);
  for (let count = 1; ; count++) {
    const path = `${folder}/${name}${count > 1 ? `-${count}` : ''}.md`;
    if (!(await files.exists(path)) && (await createFile(files, path, text))) return path;
  }
}
