// Prepares a new checkout: copies the project's `worktree.copy`, then runs its `worktree.setup`.
import { basename, join } from 'node:path';
import type { RunSetUp } from '../../core/tasks/work-folders.ts';
import { copyInto } from '../../git/copy-into.ts';
import type { Repository } from '../../git/repository.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ProjectSettings } from '../../settings/schema.ts';
import { shellWord } from '../../text/shell-word.ts';
import { someOf } from '../../text/some-of.ts';

/** `prefix` is the path from the repository's top to the project's folder. */
export type ProjectIn = ProjectSettings & { prefix: string };

/** Folders that a package manager fills, and that a check usually needs. */
const packageFolders = /^(node_modules|bower_components|\.?venv|\.?env|vendor|deps|Pods|\.bundle|\.yarn|\.pixi)$/;

/** The innermost project that sets `worktree.copy` or `worktree.setup`. */
export function preparing(projects: ProjectIn[]): ProjectIn | undefined {
  return projects.find(({ worktree }) => worktree.copy.length > 0 || worktree.setup !== undefined);
}

/** Returns warnings. */
export async function copyFiles(origin: Repository, path: string, project?: ProjectIn): Promise<string[]> {
  const absent = project ? await copyInto(origin, path, project.worktree.copy, project.prefix) : [];
  return absent.map((name) => `${name} is in the project's worktree.copy, and does not exist.`);
}

export async function setUp(path: string, project: ProjectIn | undefined, run: RunSetUp): Promise<void> {
  if (project?.worktree.setup === undefined) return;
  const { exit_code, output } = await run(project.worktree.setup, join(path, project.prefix));
  if (exit_code === 0) return;
  throw new SetUpFailure(
    'git_failed',
    `The worktree's setup command failed with exit code ${exit_code}:\n${output.slice(-1500)}`,
    { next: "The person can fix the project's worktree.setup. The worktree stays until it is discarded." },
  );
}

export class SetUpFailure extends Refusal {}

/** A warning, if the checkout at `path` lacks packages that are installed in `origin`. */
export async function missingPackages(origin: Repository, path: string): Promise<string[]> {
  const ignored = await origin.names(['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']);
  const folders = ignored.filter((name) => name.endsWith('/') && packageFolders.test(basename(name)));
  const isThere = await Promise.all(folders.map((name) => origin.machine.isFolder(join(path, name))));
  const missing = folders.filter((_, index) => !isThere[index]).map((name) => name.slice(0, -1));
  if (missing.length === 0) return [];
  const key = shellWord(`projects.${origin.folder}.worktree.copy`);
  return [
    `The check ran in a new checkout, which lacks the ignored ${someOf(missing)} of ${origin.folder}. The person can set worktree.setup to install the packages, or copy them with: seatmux config set ${key} ${shellWord(JSON.stringify(missing))}`,
  ];
}
