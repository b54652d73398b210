import { basename, join, relative, resolve } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { Repository } from '../../git/repository.ts';
import { addWorktree, copyInto, startingPoint } from '../../git/worktree.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { LinkLost } from '../../process/remote/link-errors.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { worktreesIn } from '../../settings/home.ts';
import type { Settings } from '../../settings/schema.ts';
import type { Database, Statement } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { dropWorktree, saveWorktree, storedWorktrees, type WorktreeRecord } from '../../store/worktrees.ts';
import { someOf } from '../../text/some-of.ts';
import { mayAsk } from '../../core/machines.ts';
import { allowsCommand, projectsAround } from '../../core/policy/projects.ts';
import { isWithin } from '../../core/tasks/folders.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { checkAbsolute, checkFolder } from '../../core/seats/seat-plan.ts';
import { runShellStep } from '../../core/tasks/shell-step.ts';

interface Parts {
  home: string;
  database: Database;
  settings: () => Settings;
}

interface Wanted {
  cwd: string;
  wanted?: boolean;
  resume?: string;
  previous?: TaskRecord;
  isHurried?: boolean;
}

export interface Place {
  cwd: string;
  worktree?: WorktreeRecord;
  wants_worktree?: true;
  warnings: string[];
}

/** The worktrees that seatmux made and has not removed. They live in its home on their machine, and none goes by itself. */
export class Worktrees {
  readonly all = new Map<string, WorktreeRecord>();
  private readonly locks = new Map<string | undefined, LimitFunction>();

  constructor(private readonly parts: Parts) {}

  /** On one machine, making, merging and removing happen one at a time. */
  exclusively<Result>(machine: string | undefined, act: () => Promise<Result>): Promise<Result> {
    const lock = this.locks.get(machine) ?? pLimit(1);
    this.locks.set(machine, lock);
    return lock(act);
  }

  async load(): Promise<void> {
    for (const worktree of await storedWorktrees(this.parts.database)) this.all.set(worktree.id, worktree);
  }

  /** Where a task is to work. It changes nothing: a new worktree is made when its task starts. */
  async place(
    { cwd, wanted, resume, previous, isHurried }: Wanted,
    machine: Machine,
    callerEnv: Environment,
  ): Promise<Place> {
    const asked = mayAsk(machine, isHurried) ? machine : undefined;
    if (previous?.worktree) {
      const warnings = isWithin(previous.worktree.path, cwd)
        ? []
        : [`This thread works in its worktree, ${previous.cwd}, whatever cwd says.`];
      return { cwd: previous.cwd, worktree: await this.existing(previous.worktree, asked), warnings };
    }
    if (asked) await checkFolder(cwd, machine);
    else checkAbsolute(cwd);
    if (!wanted) return { cwd: resolve(cwd), warnings: [] };
    if (resume !== undefined) {
      throw new Refusal(
        'invalid_argument',
        'This thread began outside a worktree, and a thread cannot move into one.',
        {
          next: 'Omit session_id, and forward what the new seat needs to know.',
        },
      );
    }
    if (!asked) return { cwd: resolve(cwd), wants_worktree: true, warnings: [] };

    const [env, home] = [machine.inherited(callerEnv), machine.homeBeside(this.parts.home)];
    const { root, prefix, base, base_branch, uncommitted } = await startingPoint(new Repository(machine, cwd, env));
    const id = newId();
    const path = join(worktreesIn((await machine.realPath(home)) ?? home), `${basename(root)}-${id}`);
    const { copy } = await this.setUpFor(cwd, root, env, machine);
    const left = uncommitted.filter((name) => !copy.some((copied) => isWithin(copied, name)));
    const names = { machine: machine.name, repository: root, path, branch: `seatmux-${id}`, base, base_branch };
    return {
      cwd: resolve(path, prefix),
      worktree: { id, ...names, workspace_id: '', task_id: '', title: '', copied: [], stage: 'planned' },
      warnings:
        left.length > 0
          ? [`The worktree starts from the last commit, without the uncommitted work in: ${someOf(left)}.`]
          : [],
    };
  }

  /** For a task that was accepted before its machine could be asked. */
  async placeLate(task: LiveTask, callerEnv: Environment): Promise<void> {
    const { cwd, worktree, warnings } = await this.place(
      { cwd: task.record.cwd, wanted: true },
      task.machine,
      callerEnv,
    );
    if (!worktree) throw new LinkLost(task.record.machine ?? '', 'It closed before the worktree was planned.');
    await this.parts.database.write([this.assign(worktree, task.record)]);
    task.update({
      cwd,
      worktree: namesOf(worktree),
      wants_worktree: undefined,
      warnings: [...task.record.warnings, ...warnings],
    });
  }

  /** Its first task gives it an owner and a title. */
  assign(worktree: WorktreeRecord, { id, workspace_id, title }: TaskRecord): Statement {
    const assigned = { ...(this.all.get(worktree.id) ?? { ...worktree, workspace_id, title }), task_id: id };
    if (worktree.task_id === '' || this.all.has(worktree.id)) this.all.set(worktree.id, assigned);
    return saveWorktree(assigned);
  }

  /** Makes it, copies the project's files in and runs its set-up, as far as that is still to do. */
  async prepare(id: string, task: LiveTask, env: Environment): Promise<void> {
    const { machine } = task;
    const { cwd, worktree: named = { id, path: cwd } } = task.record;
    const worktree = await this.exclusively(machine.name, async () => {
      const found = await this.existing(named, machine);
      if (found.stage !== 'planned') return found;
      await addWorktree(new Repository(machine, found.repository, env), found);
      return this.update(id, { stage: 'made' });
    });
    if (worktree.stage === 'ready') return;

    const repository = new Repository(machine, worktree.repository, env);
    const { copy, setup, prefix } = await this.setUpFor(
      await this.originOf(cwd, machine),
      worktree.repository,
      env,
      machine,
    );
    let copied: string[] = [];
    for (const name of copy) {
      const untracked = await copyInto(repository, worktree, name);
      if (untracked) copied = copied.concat(untracked);
      else task.record.warnings.push(notCopied(name));
    }
    await this.update(id, { copied });
    // A folder with no tracked file in it is not checked out.
    await machine.run({ argv: ['mkdir', '-p', '--', cwd], cwd: worktree.path, env });
    if (setup !== undefined) {
      const step = { name: 'setup', command: setup, cwd: join(worktree.path, prefix), env } as const;
      const { exit_code, output } = await runShellStep(task, step);
      if (task.stop) return;
      if (exit_code !== 0) {
        throw new Refusal(
          'git_failed',
          `The worktree's setup command failed with exit code ${exit_code}:\n${output.slice(-1500)}`,
          {
            next: "The person can mend the project's worktree.setup. The worktree stays until it is discarded.",
          },
        );
      }
    }
    await this.update(id, { stage: 'ready' });
  }

  async forget(id: string): Promise<void> {
    this.all.delete(id);
    await this.parts.database.write([dropWorktree(id)]);
  }

  /** The project whose list has this command. A project's list holds in its worktrees too. */
  async projectAllowing(
    command: string,
    folder: string,
    userHome: string | undefined,
    machine: Machine,
  ): Promise<string | undefined> {
    const { settings } = this.parts;
    const projects = await projectsAround(await this.originOf(folder, machine), settings(), userHome, machine);
    return projects.find((project) => allowsCommand(project, command))?.path;
  }

  /**
   * The project whose list a command in this folder is added to: the innermost in the settings, or else the
   * repository's top, or else the folder. For a worktree, that of the checkout that it was made from.
   */
  async projectFor(
    folder: string,
    env: Environment,
    machine: Machine,
  ): Promise<{ path: string; root: string } | undefined> {
    const { settings } = this.parts;
    const origin = await machine.realPath(await this.originOf(folder, machine));
    if (origin === undefined) return undefined;
    const [project] = await projectsAround(origin, settings(), env.HOME, machine);
    if (project) return { path: project.path, root: project.root };
    const found = await new Repository(machine, folder, env).top();
    const top = found && (await this.originOf(found, machine));
    const root = top && isWithin(top, origin) ? top : origin;
    return { path: root, root };
  }

  /** The same folder in the checkout that a worktree was made from. Any other folder is its own origin. */
  async originOf(folder: string, machine: Machine): Promise<string> {
    const hasAny = [...this.all.values()].some((each) => each.machine === machine.name);
    const real = hasAny ? await machine.realPath(folder) : undefined;
    if (real === undefined) return folder;
    const worktree = this.holding(real, machine.name);
    return worktree ? this.originOf(join(worktree.repository, relative(worktree.path, real)), machine) : folder;
  }

  holding(realPath: string, machine: string | undefined): WorktreeRecord | undefined {
    return [...this.all.values()].find((each) => each.machine === machine && isWithin(each.path, realPath));
  }

  /** With no machine to ask, its record has to do. */
  private async existing(
    { id, path }: { id: string; path: string },
    machine: Machine | undefined,
  ): Promise<WorktreeRecord> {
    const worktree = this.all.get(id);
    if (worktree && (worktree.stage === 'planned' || !machine || (await machine.isFolder(path)))) return worktree;
    throw new Refusal('invalid_cwd', `The worktree ${path} ${worktree ? 'no longer exists' : 'was removed'}.`, {
      next: 'Its thread cannot go on elsewhere. Start a new seat, and forward what it needs to know.',
    });
  }

  private async update(id: string, change: Partial<WorktreeRecord>): Promise<WorktreeRecord> {
    const worktree = Object.assign(this.all.get(id)!, change);
    await this.parts.database.write([saveWorktree(worktree)]);
    return worktree;
  }

  /** From the innermost project that has any. `copy` is given from the repository's top, as is the project's `prefix`. */
  private async setUpFor(
    cwd: string,
    root: string,
    env: Environment,
    machine: Machine,
  ): Promise<{ copy: string[]; setup?: string; prefix: string }> {
    const { settings } = this.parts;
    const projects = await projectsAround(await this.originOf(cwd, machine), settings(), env.HOME, machine);
    const project = projects.find(({ worktree }) => worktree.copy.length > 0 || worktree.setup !== undefined);
    if (!project) return { copy: [], prefix: '' };
    const top = await this.originOf(root, machine);
    const prefix = isWithin(top, project.root) ? relative(top, project.root) : '';
    return { copy: project.worktree.copy.map((name) => join(prefix, name)), setup: project.worktree.setup, prefix };
  }
}

export function namesOf({ id, path, branch, base }: WorktreeRecord): TaskRecord['worktree'] {
  return { id, path, branch, base };
}

function notCopied(name: string): string {
  const hint = /[*?[{]/.test(name) ? ' Patterns are not expanded: name each file or folder.' : '';
  return `${name} is in the project's worktree.copy, and does not exist.${hint}`;
}
