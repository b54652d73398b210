import { lstat, mkdir, mkdtemp, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Refusal } from '../../../protocol/refusal.ts';
import { didYouMean } from '../../../text/nearest.ts';
import type { Language } from '../../../text/preamble.ts';
import { cellWords, departmentTable, modeOf, withDepartment, type Mode } from './department-table.ts';
import { catalogue, catalogueId, layerNames, type CatalogueEntry, type Layer } from './departments.ts';
import { createFile, editFile } from './edit-file.ts';
import { collaboration, folderName, foundation, layouts } from './layout.ts';
import { withBlock } from './markdown.ts';
import { editAndNote } from './own-writes.ts';
import { departmentPages, pages } from './pages.ts';
import type { Basics } from './pages/en.ts';
import { ProjectFiles, unusable } from './project-files.ts';
import { oneLine, quoted } from './spelling.ts';
import { TeamFolder } from './team-folder.ts';
import { defaultBlindReviewAfter, settingsText } from './team-settings.ts';

export interface NewTeam {
  roles: string[];
  mode?: string;
  language: Language;
  profile?: string;
  /** The reasons from the lead's proposal, if they are separate from `profile`. */
  brief?: string;
  allowWithoutFoundation?: boolean;
  createMinimalFoundation?: boolean;
  basics?: Basics;
}

export interface ChangeOptions {
  dryRun?: boolean;
}

const exitCodes = { folder: 1, foundation: 2, team: 3, roles: 4, mode: 5 };

/** A refusal that carries the exit code for `team init`. */
class SetUpRefusal extends Refusal {
  readonly exitCode: number;

  constructor(about: keyof typeof exitCodes, message: string, next: string) {
    super(about === 'folder' ? 'invalid_cwd' : 'invalid_argument', message, { next });
    this.exitCode = exitCodes[about];
  }
}

export async function openProject(folder: string): Promise<ProjectFiles> {
  if ((await stat(folder).catch(() => undefined))?.isDirectory()) return new ProjectFiles(await realpath(folder));
  throw new SetUpRefusal('folder', `${folder} is not a folder.`, 'Create it first, or name another.');
}

/** `other`: Markdown under docs/, but no spec. */
export async function foundationOf(files: ProjectFiles): Promise<'spec' | 'other' | 'none'> {
  if (await files.exists((await files.namesIn('docs'))('spec.md'))) return 'spec';
  return (await files.markdownUnder('docs')).length > 0 ? 'other' : 'none';
}

const hasTeam = (files: ProjectFiles): Promise<boolean> =>
  lstat(join(files.root, collaboration)).then(Boolean, () => false);

export async function checkNoTeam(files: ProjectFiles): Promise<void> {
  if (!(await hasTeam(files))) return;
  throw new SetUpRefusal(
    'team',
    `${collaboration}/ exists already.`,
    'Add departments with `seatmux team init --add-roles IDS`.',
  );
}

export function entriesFor(roles: string[]): CatalogueEntry[] {
  const ids = [...catalogue.keys()];
  const choices = `The roles are ${ids.join(', ')}.`;
  if (roles.length === 0) throw new SetUpRefusal('roles', 'No role is given.', choices);
  const entries = roles.map((role) => {
    const entry = catalogue.get(catalogueId(role) ?? '');
    if (entry) return entry;
    throw new SetUpRefusal('roles', `"${role}" is not a role.`, didYouMean(role, ids) + choices);
  });
  const repeated = entries.find((entry, index) => entries.indexOf(entry) !== index);
  if (repeated) throw new SetUpRefusal('roles', `${repeated.id} is given twice.`, 'Name each role once.');
  return entries;
}

export function wholeTeam(roles: string[]): CatalogueEntry[] {
  const entries = entriesFor(roles);
  const missing = (Object.keys(layerNames.en) as Layer[]).find(
    (layer) => !entries.some((each) => each.layer === layer),
  );
  if (!missing) return entries;
  const ids = [...catalogue.values()].filter(({ layer }) => layer === missing).map(({ id }) => id);
  throw new SetUpRefusal(
    'roles',
    `The team has no department in the ${missing} layer.`,
    `Add one of: ${ids.join(', ')}.`,
  );
}

async function checkFoundation(files: ProjectFiles, team: NewTeam): Promise<void> {
  const found = await foundationOf(files);
  if (found !== 'spec' && !team.allowWithoutFoundation) {
    const next = 'Write it first, or pass --allow-without-foundation.';
    throw new SetUpRefusal('foundation', `The project has no ${foundation.spec}.`, next);
  }
  if (found === 'none' && !team.createMinimalFoundation) {
    const next = 'Describe the project there, or also pass --create-minimal-foundation.';
    throw new SetUpRefusal('foundation', 'The project has no Markdown under docs/.', next);
  }
}

/** Returns the paths that it wrote. The team's folder is created atomically. */
export async function setUpTeam(folder: string, team: NewTeam, { dryRun }: ChangeOptions = {}): Promise<string[]> {
  const files = await openProject(folder);
  await checkFoundation(files, team);
  await checkNoTeam(files);
  const entries = wholeTeam(team.roles);
  const mode = modeOf(team.mode ?? '');
  if (!mode) {
    const message = team.mode ? `"${team.mode}" is not a session mode.` : 'The session mode is not given.';
    const next = 'Pass --session-mode auto (seatmux opens the seats) or manual (the person opens the windows).';
    throw new SetUpRefusal('mode', message, next);
  }
  const sections = foundationSections(team);
  for (const { path, section } of sections) withBlock((await files.read(path)) ?? { path, text: '' }, section);
  if (dryRun) return [];

  const texts = teamPages(entries, mode, team);
  await writeFolder(files, texts);
  const written = texts.map(([name]) => `${collaboration}/${name}`);
  for (const { path, title, section } of sections) {
    const isChanged = await editAndNote(files, path, ({ text }) =>
      text.replace(/\r\n?/g, '\n').includes(section) ? text : withBlock({ path, text: text || `${title}\n` }, section),
    );
    if (isChanged) written.push(path);
  }
  return written;
}

function foundationSections(team: NewTeam): { path: string; title: string; section: string }[] {
  const page = pages[team.language];
  const typed = Object.entries({ deliverable: team.profile, ...team.basics });
  const basics = Object.fromEntries(typed.map(([name, text]) => [name, oneLine(text ?? '')]));
  const section = page.overview(basics) + (team.brief ? `\n\n${quoted(team.brief)}` : '');
  const overview = { path: foundation.overview, title: page.overviewTitle, section };
  return [
    ...(team.createMinimalFoundation ? [overview] : []),
    { path: foundation.progress, title: page.progressTitle, section: page.progress },
    { path: foundation.guide, title: page.guideTitle, section: page.guide },
  ];
}

function teamPages(entries: CatalogueEntry[], mode: Mode, { language, profile = '' }: NewTeam): [string, string][] {
  const [layout, page] = [layouts[language], pages[language]];
  const settings = settingsText({ mode, blindReviewAfter: defaultBlindReviewAfter });
  return [
    [layout.readme, settings + page.readme(oneLine(profile))],
    [layout.table, page.table(departmentTable(entries, language))],
    [layout.startup, page.startup],
    [layout.readingRules, page.readingRules],
    [layout.mistakes, page.mistakes],
    [layout.templates, page.templates],
    [`${layout.conclusions}/README.md`, page.conclusions],
    ...entries.flatMap((entry) => {
      const folder = `${layout.departments}/${folderName(language, { id: entry.id, name: entry.name[language] })}`;
      const own = departmentPages(entry, `${collaboration}/${folder}`, language);
      return own.map(([name, text]): [string, string] => [`${folder}/${name}`, text]);
    }),
  ];
}

async function writeFolder(files: ProjectFiles, texts: [name: string, text: string][]): Promise<void> {
  const target = await files.locate(collaboration);
  let scratch: string | undefined;
  try {
    await mkdir(dirname(target), { recursive: true });
    scratch = await mkdtemp(join(dirname(target), '.team-'));
    const draft = join(scratch, 'draft');
    for (const [name, text] of texts) {
      await mkdir(dirname(join(draft, name)), { recursive: true });
      await writeFile(join(draft, name), text);
    }
    await rename(draft, target);
  } catch (error) {
    await checkNoTeam(files);
    throw unusable(collaboration, error);
  } finally {
    if (scratch) await rm(scratch, { recursive: true, force: true });
  }
}

/** Creates only the files that are missing, and reactivates a retired department. Returns the paths that it wrote. */
export async function addDepartments(
  folder: string,
  roles: string[],
  { dryRun }: ChangeOptions = {},
): Promise<string[]> {
  if (!(await hasTeam(await openProject(folder))))
    throw new SetUpRefusal('team', `${folder} has no ${collaboration}/.`, 'Set the team up with `seatmux team init`.');
  const entries = entriesFor(roles);
  const team = await TeamFolder.open(folder);
  const { files, language, paths } = team;
  const known = await team.departments();
  const places = entries.map((entry) => {
    const name = folderName(language, { id: entry.id, name: entry.name[language] });
    const present = known.find(({ id }) => id === entry.id);
    return { entry, present, own: present?.paths.folder ?? `${paths.departments}/${name}` };
  });
  for (const { own } of places) await files.locate(own);
  if (dryRun) return [];

  const written = new Set<string>();
  for (const { entry, present, own } of places) {
    const named = await files.namesIn(own);
    for (const [name, text] of departmentPages(entry, own, language))
      if (await createFile(files, named(name), text)) written.add(named(name));
    if (present?.isRetired) await team.setCells(entry.id, { status: cellWords[language].active });
    const isAdded = await editFile(files, paths.table, (source) => withDepartment(source, entry, language));
    if (isAdded || present?.isRetired) written.add(paths.table);
  }
  return [...written];
}
