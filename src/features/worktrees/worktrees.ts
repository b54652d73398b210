import { basename, join, relative, resolve } from 'node:path';
import pLimit, { type LimitFunction } from 'p-limit';
import { projectsAround } from '../../core/policy/projects.ts';
import { checkAbsolute, checkFolder } from '../../core/seats/seat-plan.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import { runShellStep } from '../../core/tasks/shell-step.ts';
import type { Place, WorkFolders } from '../../core/tasks/work-folders.ts';
import { gitEnvironment, Repository } from '../../git/repository.ts';
import { addWorktree, copyInto, startingPoint } from '../../git/worktree.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { worktreesIn } from '../../settings/home.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database, Writes } from '../../store/sqlite.ts';
import type { Spec, TaskRecord } from '../../store/tasks.ts';
import { dropWorktree, saveWorktree, storedWorktrees, type WorktreeRecord } from '../../store/worktrees.ts';
import { isWithin } from '../../text/paths.ts';
import { someOf } from '../../text/some-of.ts';

const printCheckout = `git rev-parse --show-toplevel && printf '\\0' && git symbolic-ref --quiet --short HEAD`;

/** The worktrees that seatmux made, in its home on each machine. None is removed automatically. */
export class Worktrees implements WorkFolders {
  /** What the store has. It changes only after a write has succeeded. */
  readonly all = new Map<string, WorktreeRecord>();
  private readonly locks = new Map<string | undefined, LimitFunction>();

  constructor(
    private readonly home: string,
    private readonly database: Database,
    private readonly settings: SettingsFile,
  ) {}

  /** On one machine, making, merging and removing happen one at a time. */
  exclusively<Result>(machine: string | undefined, act: () => Promise<Result>): Promise<Result> {
    const lock = this.locks.get(machine) ?? pLimit(1);
    this.locks.set(machine, lock);
    return lock(act);
  }

  async load(): Promise<void> {
    for (const worktree of await storedWorktrees(this.database)) this.all.set(worktree.id, worktree);
  }

  async place(
    { cwd, worktree: isWanted, session_id }: Pick<Spec, 'cwd' | 'worktree' | 'session_id'>,
    previous: TaskRecord | undefined,
    machine: Machine | undefined,
    env: Environment,
  ): Promise<Place> {
    if (previous?.worktree) {
      const { id, path } = await this.existing(previous.worktree, machine);
      const warnings = isWithin(path, cwd)
        ? []
        : [`This thread works in its worktree, ${previous.cwd}, whatever cwd says.`];
      const assign = (task: TaskRecord): Writes => this.changing(id, { task_id: task.id });
      return { cwd: previous.cwd, worktree: previous.worktree, warnings, assign };
    }
    if (machine) await checkFolder(cwd, machine);
    else checkAbsolute(cwd);
    if (isWanted && session_id !== undefined) {
      throw new Refusal(
        'invalid_argument',
        'This thread began outside a worktree, and a thread cannot move into one.',
        {
          next: 'Omit session_id, and forward what the new seat needs to know.',
        },
      );
    }
    return isWanted && machine ? this.plan(cwd, machine, machine.inherited(env)) : { cwd: resolve(cwd), warnings: [] };
  }

  private async plan(cwd: string, machine: Machine, env: Environment): Promise<Required<Place>> {
    const home = machine.homeBeside(this.home);
    const { root, prefix, base, base_branch, uncommitted } = await startingPoint(new Repository(machine, cwd, env));
    const id = newId();
    const path = join(worktreesIn((await machine.realPath(home)) ?? home), `${basename(root)}-${id}`);
    const { copy } = await this.setUpFor(cwd, root, env, machine);
    const left = uncommitted.filter((name) => !copy.some((copied) => isWithin(copied, name)));
    const worktree = { id, path, branch: `seatmux-${id}`, base };
    const planned = { ...worktree, machine: machine.name, repository: root, base_branch, copied: [] };
    return {
      cwd: resolve(path, prefix),
      worktree,
      warnings: left[0]
        ? [`The worktree starts from the last commit, without the uncommitted work in: ${someOf(left)}.`]
        : [],
      assign: ({ id: task_id, workspace_id, title }) =>
        this.saving({ ...planned, task_id, workspace_id, title, stage: 'planned' }),
    };
  }

  async prepare(task: LiveTask, env: Environment, checkSetUp: (command: string) => Promise<void>): Promise<void> {
    const { machine } = task;
    // A task that was accepted before its machine could be asked has no plan yet.
    if (!task.record.worktree) {
      const { assign, warnings, ...place } = await this.plan(task.record.cwd, machine, env);
      const { statements, onStored } = assign(task.record);
      await task.commit(place, statements);
      onStored?.();
      task.addWarnings(warnings);
    }
    const { cwd } = task.record;
    const named = task.record.worktree!;
    const { id } = named;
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
      else task.addWarnings([notCopied(name)]);
    }
    await this.update(id, { copied });
    // A folder with no tracked file in it is not checked out.
    await machine.run({ argv: ['mkdir', '-p', '--', cwd], cwd: worktree.path, env });
    if (setup !== undefined) {
      await checkSetUp(setup);
      const step = { name: 'setup', command: setup, cwd: join(worktree.path, prefix), env } as const;
      const { exit_code, output } = await runShellStep(task, step);
      if (exit_code !== 0) {
        throw new Refusal(
          'git_failed',
          `The worktree's setup command failed with exit code ${exit_code}:\n${output.slice(-1500)}`,
          {
            next: "The person can fix the project's worktree.setup. The worktree stays until it is discarded.",
          },
        );
      }
    }
    await this.update(id, { stage: 'ready' });
  }

  async forget(id: string): Promise<void> {
    await this.database.write([dropWorktree(id)]);
    this.all.delete(id);
  }

  /** A worktree counts as the repository that it was made from. */
  async checkoutOf({ record: { cwd, worktree }, machine, caller }: LiveTask): Promise<TaskRecord['checkout']> {
    const own = worktree && this.all.get(worktree.id);
    if (own) return { repository: await this.originOf(own.repository, machine), branch: own.branch };
    if (!(await machine.mayFindAbove(cwd, '.git'))) return undefined;
    const env = gitEnvironment(machine.inherited(caller.env));
    const { stdout } = await machine.run({ argv: ['/bin/sh', '-c', printCheckout], cwd, env });
    const [root, branch] = stdout.split(/\n\0|\n$/);
    return root ? { repository: await this.originOf(root, machine), branch: branch || undefined } : undefined;
  }

  /** The same folder in the checkout that a worktree was made from. Any other folder is its own origin. */
  async originOf(folder: string, machine: Machine): Promise<string> {
    const hasAny = [...this.all.values()].some((each) => each.machine === machine.name);
    const real = hasAny ? await machine.realPath(folder) : undefined;
    if (real === undefined) return folder;
    const worktree = this.containing(real, machine.name);
    return worktree ? this.originOf(join(worktree.repository, relative(worktree.path, real)), machine) : folder;
  }

  containing(realPath: string, machine: string | undefined): WorktreeRecord | undefined {
    return [...this.all.values()].find((each) => each.machine === machine && isWithin(each.path, realPath));
  }

  /** Without `machine`, trusts the record and does not check the folder. */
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
    const { statements, onStored } = this.changing(id, change);
    await this.database.write(statements);
    onStored?.();
    return this.all.get(id)!;
  }

  /** A worktree that was removed meanwhile stays removed. */
  private changing(id: string, change: Partial<WorktreeRecord>): Writes {
    const worktree = this.all.get(id);
    return worktree ? this.saving({ ...worktree, ...change }) : { statements: [] };
  }

  private saving(worktree: WorktreeRecord): Writes {
    return { statements: [saveWorktree(worktree)], onStored: () => this.all.set(worktree.id, worktree) };
  }

  /** The innermost project's worktree settings. `copy` and `prefix` are relative to the repository's top. */
  private async setUpFor(
    cwd: string,
    root: string,
    env: Environment,
    machine: Machine,
  ): Promise<{ copy: string[]; setup?: string; prefix: string }> {
    const projects = await projectsAround(
      await this.originOf(cwd, machine),
      this.settings.current(),
      env.HOME,
      machine,
    );
    const project = projects.find(({ worktree }) => worktree.copy.length > 0 || worktree.setup !== undefined);
    if (!project) return { copy: [], prefix: '' };
    const top = await this.originOf(root, machine);
    const prefix = isWithin(top, project.root) ? relative(top, project.root) : '';
    return { copy: project.worktree.copy.map((name) => join(prefix, name)), setup: project.worktree.setup, prefix };
  }
}

function notCopied(name: string): string {
  const hint = /[*?[{]/.test(name) ? ' Patterns are not expanded: name each file or folder.' : '';
  return `${name} is in the project's worktree.copy, and does not exist.${hint}`;
}
