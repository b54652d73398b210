import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import pLimit from 'p-limit';
import { messageOf, Refusal } from '../../../protocol/refusal.ts';
import { catalogueId } from './departments.ts';
import { flatValues, readFrontMatter, type FrontMatter } from './front-matter.ts';
import { foundation } from './layout.ts';
import { filesAtOnce } from './report-folder.ts';
import type { TeamFolder } from './team-folder.ts';

export interface Query {
  type?: string;
  department?: string;
  target?: string;
  status?: string;
  tag?: string;
}

export interface Meta {
  path: string;
  front_matter: FrontMatter['values'];
}

const plain = (text: string): string => text.normalize('NFKC').trim().toLowerCase();

/** Sorted by path. An unreadable file goes into `faults`, and the search continues. */
export async function findPages(team: TeamFolder, query: Query): Promise<{ found: Meta[]; faults: string[] }> {
  const { files, paths } = team;
  const isWanted = await matcherFor(team, query);
  const found: Meta[] = [];
  const faults: string[] = [];
  const note = (error: unknown): never[] => (faults.push(messageOf(error)), []);
  const folders = [paths.departments, paths.conclusions, foundation.decisions];
  const listed = await Promise.all(folders.map((folder) => files.markdownUnder(folder).catch(note)));
  await pLimit(filesAtOnce).map(listed.flat(), async (path) => {
    try {
      const start = await files.readStart(path);
      const front = start && readFrontMatter(start);
      if (front && isWanted(front)) found.push({ path, front_matter: front.values });
    } catch (error) {
      note(error);
    }
  });
  return { found: found.sort((a, b) => (a.path < b.path ? -1 : 1)), faults: faults.sort() };
}

async function matcherFor(team: TeamFolder, query: Query): Promise<(front: FrontMatter) => boolean> {
  const known = query.department === undefined ? [] : await team.departments();
  const idOf = (text: string): string =>
    known.find(({ name }) => plain(name) === plain(text))?.id ?? catalogueId(text) ?? plain(text);
  const agrees = (wanted: string | undefined, value = '', spell = plain): boolean =>
    wanted === undefined || spell(wanted) === spell(value);
  return (front) => {
    const { type, status, department, target = '' } = flatValues(front);
    return (
      agrees(query.type, type) &&
      agrees(query.status, status) &&
      agrees(query.department, department, idOf) &&
      plain(target).includes(plain(query.target ?? '')) &&
      (query.tag === undefined || [front.values.tags ?? []].flat().some((tag) => agrees(query.tag, tag)))
    );
  };
}

/**
 * Reads one file's front matter. `typed` is tried relative to `cwd`, then relative to the root like `findPages` paths.
 */
export async function metaOf({ files }: TeamFolder, cwd: string, typed: string): Promise<Meta> {
  const absolute = await realpath(resolve(cwd, typed)).catch(() => resolve(files.root, typed));
  const path = files.inside(absolute) ?? absolute;
  const start = await files.readStart(path);
  const front = start && readFrontMatter(start);
  if (front) return { path, front_matter: front.values };
  throw new Refusal('not_found', start ? `${path} has no front matter.` : `There is no file ${typed}.`, {
    next: '`seatmux team find` lists the files that have front matter.',
  });
}
