import { Refusal } from '../../../protocol/refusal.ts';
import type { TeamChange } from '../../../protocol/team.ts';
import { cellWords, globList } from './department-table.ts';
import { editFile } from './edit-file.ts';
import { readInbox, withDone } from './inbox.ts';
import { mayWrite } from './limits.ts';
import { withBlock } from './markdown.ts';
import { pages } from './pages.ts';
import { withGlobs, type Globs } from './role-file.ts';
import { addDepartments, foundationOf, openProject, setUpTeam, type ChangeOptions } from './set-up.ts';
import { oneLine } from './spelling.ts';
import { TeamFolder, type Department } from './team-folder.ts';

type Change<Name> = Extract<TeamChange, { change: Name }>;

/** Applies a change to the team's files. Every check runs before the first write. */
export async function applyChange(
  root: string,
  change: TeamChange,
  options: ChangeOptions = {},
): Promise<{ written: string[] }> {
  switch (change.change) {
    case 'init':
      return { written: await init(root, change, options) };
    case 'add':
      return { written: await addDepartments(root, change.roles, options) };
    case 'retire':
    case 'merge':
      return { written: await retire(await TeamFolder.open(root), change, options) };
    case 'replace':
      return { written: await replace(await TeamFolder.open(root), change, options) };
  }
}

/** The person has confirmed this team, so a project with no foundation gets the minimal one. */
async function init(root: string, change: Change<'init'>, options: ChangeOptions): Promise<string[]> {
  const { roles, session_mode: mode, language, profile, brief } = change;
  const createMinimalFoundation = (await foundationOf(await openProject(root))) === 'none';
  return setUpTeam(
    root,
    { roles, mode, language, profile, brief, allowWithoutFoundation: true, createMinimalFoundation },
    options,
  );
}

async function replace(team: TeamFolder, change: Change<'replace'>, { dryRun }: ChangeOptions): Promise<string[]> {
  const { id, paths, provider: before, model: modelBefore } = await team.department(change.department);
  await team.files.read(paths.log);
  if (dryRun) return [];
  const { provider } = change;
  // One provider's model means nothing to another.
  const model = change.model ?? (modelBefore && provider && provider.toLowerCase() !== before ? '' : undefined);
  await team.setCells(id, { session: cellWords[team.language].unset, provider, model });
  await team.addToLog(id, pages[team.language].notes.replaced);
  return [team.paths.table, paths.log];
}

async function retire(
  team: TeamFolder,
  change: Change<'retire' | 'merge'>,
  { dryRun }: ChangeOptions,
): Promise<string[]> {
  const { files, language } = team;
  const leaving = await team.department(change.department);
  const heir = change.into === undefined ? await team.lead() : await team.department(change.into);
  checkMayLeave(await team.departments(), leaving, heir, change.change);
  const globs = change.change === 'merge' ? await mergedGlobs(team, leaving, heir) : undefined;
  const touched = [leaving, heir].flatMap(({ paths }) => [paths.inbox, paths.log]);
  const [inbox] = await Promise.all(touched.map((path) => files.read(path)));
  if (dryRun) return [];

  // Copy each entry to the heir before closing it, and change the table row last, so that a crash loses nothing.
  const { notes } = pages[language];
  const waiting = readInbox(inbox?.text ?? '').filter(({ isDone }) => !isDone);
  const moved = new Set(waiting.map(({ text }) => text.trim()));
  const entries = waiting.map(({ text }) => text.trim()).join('\n\n');
  if (entries) await editFile(files, heir.paths.inbox, (source) => withBlock(source, entries));
  await team.addToInbox(heir.id, {
    kind: 'task',
    title: notes.takeOver(leaving.name),
    fields: [['read_first', leaving.paths.handoff]],
  });
  await editFile(files, leaving.paths.inbox, ({ text }) =>
    withDone(text, (entry) => moved.has(entry.text.trim()), language),
  );
  if (globs) {
    const job = notes.mergedJob(oneLine(leaving.name), oneLine(leaving.job));
    await editFile(files, heir.paths.role, (role) =>
      withBlock({ ...role, text: withGlobs(role, globs, language) }, job),
    );
    await team.setCells(heir.id, {
      job: `${heir.job} ${leaving.job}`,
      may: globList(globs.may),
      mayNot: globList(globs.mayNot),
    });
  }
  for (const { id } of [leaving, heir]) await team.addToLog(id, notes.retired(leaving.name, heir.name, waiting.length));
  await team.setCells(leaving.id, { status: cellWords[language].retired, session: cellWords[language].unset });
  return [team.paths.table, ...touched, ...(globs ? [heir.paths.role] : [])];
}

function checkMayLeave(all: Department[], leaving: Department, heir: Department, change: 'retire' | 'merge'): void {
  const refuse = (message: string, next: string): never => {
    throw new Refusal('invalid_argument', message, { next });
  };
  const { id, layer } = leaving;
  if (!all.some((other) => other.id !== id && other.layer === layer && !other.isRetired))
    refuse(
      `${id} is the last department in the ${layer} layer.`,
      'Add another to that layer first, or replace its seat.',
    );
  if (heir.id === id) refuse(`${id} cannot take over from itself.`, 'Name another department.');
  if (change === 'merge' && heir.layer !== layer) {
    const message = `${id} is in the ${layer} layer and ${heir.id} in the ${heir.layer} layer, and layers cannot be merged.`;
    refuse(message, `Merge it within its layer, or retire it into ${heir.id}.`);
  }
}

/** The union of both departments' globs. A ban stays only if the other department could not write there either. */
export async function mergedGlobs(team: TeamFolder, leaving: Department, heir: Department): Promise<Globs> {
  const may: string[] = [];
  const mayNot: string[] = [];
  for (const [one, other] of [
    [heir, leaving],
    [leaving, heir],
  ] as const) {
    const [globs, limits] = [await team.globsOf(one), await team.limitsOf(other.id)];
    may.push(...globs.may);
    mayNot.push(...globs.mayNot.filter((glob) => !mayWrite(limits, glob)));
  }
  return { may: [...new Set(may)], mayNot: [...new Set(mayNot)] };
}
