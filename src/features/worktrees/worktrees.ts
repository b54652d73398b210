import { EventEmitter } from 'node:events';
import { basename, join, relative, resolve } from 'node:path';
import { logFailure } from '../../core/log.ts';
import { projectsAround } from '../../core/policy/projects.ts';
import { checkAbsolute, checkFolder } from '../../core/seats/seat-plan.ts';
import type { LiveTask } from '../../core/tasks/live-task.ts';
import type { Place, RunSetUp, WorkFolders } from '../../core/tasks/work-folders.ts';
import { carryWork } from '../../git/carry.ts';
import { noteGiven } from '../../git/given.ts';
import { Locks } from '../../git/locks.ts';
import { gitEnvironment, Repository } from '../../git/repository.ts';
import { fillSubmodules } from '../../git/submodules.ts';
import { addCheckout, stagingPathOf, startingPoint } from '../../git/worktree.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { ChangedFile } from '../../protocol/worktree.ts';
import { worktreesIn } from '../../settings/home.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database, Writes } from '../../store/sqlite.ts';
import type { Spec, TaskRecord } from '../../store/tasks.ts';
import { dropWorktree, saveWorktree, storedWorktrees, type WorktreeRecord } from '../../store/worktrees.ts';
import { globMatcher } from '../../text/glob.ts';
import { isWithin } from '../../text/paths.ts';
import { someOf } from '../../text/some-of.ts';
import { linesIn } from './measure.ts';
import { copyFiles, missingPackages, preparing, setUp, type ProjectIn } from './set-up.ts';

const printCheckout = `git rev-parse --show-toplevel && printf '\\0' && git symbolic-ref --quiet --short HEAD`;

type Earlier = Pick<TaskRecord, 'cwd' | 'origin' | 'checkout'> & Required<Pick<TaskRecord, 'worktree'>>;

/** The worktrees that seatmux made, in its home on each machine. None is removed automatically. */
export class Worktrees implements WorkFolders {
  /** A copy of the stored records. It changes only after a write has succeeded. */
  readonly all = new Map<string, WorktreeRecord>();
  /** By id: one worktree is made, merged, updated or removed by one caller at a time. */
  readonly locks = new Locks();
  /** `touched`: its files may have changed, or it is gone. `landed`: its work has reached the base branch. */
  readonly changes = new EventEmitter<{ touched: [id: string]; landed: [id: string] }>();

  constructor(
    private readonly home: string,
    private readonly database: Database,
    private readonly settings: SettingsFile,
  ) {}

  async load(): Promise<void> {
    for (const worktree of await storedWorktrees(this.database)) this.all.set(worktree.id, worktree);
  }

  async place(
    spec: Spec,
    previous: TaskRecord | undefined,
    machine: Machine | undefined,
    env: Environment,
  ): Promise<Place> {
    const { worktree: isWanted, base, session_id } = spec;
    const cwd = this.startOf(spec);
    if (previous?.worktree) {
      const { worktree, origin } = previous;
      const isGone = !this.all.has(worktree.id);
      if (isGone && machine) return this.planAgain({ ...previous, worktree }, machine, machine.inherited(env), base);
      if (!isGone) await this.existing(worktree, machine);
      const warnings = [
        !isWithin(worktree.path, cwd) && `This thread works in its worktree, ${previous.cwd}, whatever cwd says.`,
        base !== undefined && !isGone && 'This thread keeps its worktree, so base has no effect.',
      ].filter((sentence) => sentence !== false);
      const assign = (task: TaskRecord): Writes => this.changing(worktree.id, { task_id: task.id });
      return { cwd: previous.cwd, worktree, origin, warnings, assign };
    }
    if (machine) await checkFolder(cwd, machine);
    else checkAbsolute(cwd);
    if (isWanted && session_id !== undefined) {
      throw new Refusal(
        'invalid_argument',
        'This thread began outside a worktree, and a thread cannot move into one.',
        {
          next: 'Add fork: true (--fork) to run a copy of the thread in a worktree, or omit session_id.',
        },
      );
    }
    if (base !== undefined && !isWanted) {
      throw new Refusal('invalid_argument', 'base names where a worktree starts, and this task has no worktree.', {
        next: 'Add worktree: true (--worktree), or leave base out.',
      });
    }
    if (!isWanted || !machine) return { cwd: resolve(cwd), warnings: [] };
    return this.plan(new Repository(machine, cwd, machine.inherited(env)), spec);
  }

  /**
   * The folder that a task starts from. A fork starts from its parent's worktree and ignores `cwd`, unless it asked for
   * no worktree. If the parent's worktree was removed or is not made yet, the fork starts from the checkout that the
   * worktree came from.
   */
  private startOf({ cwd, worktree, fork_of }: Spec): string {
    if (fork_of?.worktree_id === undefined) return cwd;
    const parent = this.all.get(fork_of.worktree_id);
    if (parent && parent.stage !== 'planned') return worktree === false ? cwd : fork_of.cwd;
    return cwd === fork_of.cwd ? (fork_of.origin ?? cwd) : cwd;
  }

  /** A fork's worktree gets the work of its parent's folder, unless it is given a base of its own. */
  private async plan(
    checkout: Repository,
    { base: asked, fork_of }: Pick<Spec, 'base' | 'fork_of'>,
    earlier?: Earlier['worktree'],
  ): Promise<Required<Place>> {
    const { machine } = checkout;
    const home = machine.homeBeside(this.home);
    const found = await startingPoint(checkout, asked);
    const carries_from = fork_of && asked === undefined ? found.root : undefined;
    // A fork of a task in a worktree has the same base branch as that worktree.
    const parent = fork_of && this.containing(found.root, machine.name);
    const { prefix, uncommitted } = found;
    const root = parent?.repository ?? found.root;
    const { base, base_branch } = parent && carries_from ? parent : found;
    const id = earlier?.id ?? newId();
    const path = earlier?.path ?? join(worktreesIn((await machine.realPath(home)) ?? home), `${basename(root)}-${id}`);
    const project = preparing(await this.projectsIn(checkout.at(root), checkout.folder));
    const copy = project?.worktree.copy.map((name) => join(project.prefix, name)) ?? [];
    const matches = globMatcher(copy.flatMap((entry) => [entry, `${entry}/**`]));
    const left = uncommitted.filter((name) => !matches(name) && !copy.some((entry) => isWithin(entry, name)));
    const worktree = { id, path, branch: `seatmux-${id}`, base };
    const origin = { repository: root, base_branch };
    const planned = { ...worktree, ...origin, machine: machine.name, copied: [], carries_from };
    const warnings = [
      left.length > 0 &&
        !carries_from &&
        `The worktree starts from the last commit, without the uncommitted work in: ${someOf(left)}.`,
      left.length > 0 &&
        carries_from !== undefined &&
        !parent &&
        `The worktree gets a copy of the uncommitted work in: ${someOf(left)}. It counts as this task's work, so commit or stash your own copy before you land it.`,
      asked !== undefined &&
        base_branch === undefined &&
        `${asked} is not a local branch, and the current branch does not contain it. The work can be pushed, but not landed.`,
    ].filter((sentence) => sentence !== false);
    const assign = ({ id: task_id, workspace_id, title }: TaskRecord): Writes =>
      this.saving({ ...planned, task_id, first_task_id: task_id, workspace_id, title, stage: 'planned' });
    return { cwd: resolve(path, prefix), worktree, origin, warnings, assign };
  }

  /**
   * Plans a replacement for a discarded worktree at the same path: some CLIs find a thread only in the folder where it
   * began.
   */
  private async planAgain(
    earlier: Earlier,
    machine: Machine,
    env: Environment,
    base?: string,
  ): Promise<Required<Place>> {
    const { cwd, worktree, checkout, origin = checkout && { repository: checkout.repository } } = earlier;
    const repository = new Repository(machine, origin?.repository ?? '', env);
    // Discarding a worktree on an unreachable machine only drops its record, so its folder may still hold work.
    const isLeft = (await machine.isFolder(worktree.path)) || (await repository.commitOf(worktree.branch));
    if (!origin || isLeft || !(await machine.isFolder(origin.repository))) {
      const cause = isLeft ? 'its folder or its branch is still there' : 'the checkout that it came from is gone';
      throw new Refusal('invalid_cwd', `The worktree ${worktree.path} was discarded, and ${cause}.`, {
        next: 'The thread cannot continue in another folder. Start a new seat, and forward what it needs to know.',
      });
    }
    const branch = origin.base_branch;
    const asked = base ?? (branch && (await repository.commitOf(`refs/heads/${branch}`)) ? branch : undefined);
    const place = await this.plan(repository, { base: asked }, worktree);
    const fresh = `This thread's worktree was discarded, so it has a fresh one from ${asked ?? 'the last commit'}.`;
    return { ...place, cwd, warnings: [fresh, ...place.warnings] };
  }

  async prepare(task: LiveTask, env: Environment, runSetUp: RunSetUp): Promise<void> {
    const { machine, stopper } = task;
    await this.planLate(task, env);
    const named = task.record.worktree!;
    const worktree = await this.locks.run(named.id, () => this.existing(named, machine));
    const origin = new Repository(machine, worktree.repository, env, stopper.signal);
    if (worktree.stage !== 'ready') await this.make(task, origin, worktree, runSetUp);
    // This comes after set-up, because all that set-up leaves counts as given, and never as work.
    if (worktree.carries_from !== undefined) await this.carry(task, origin, worktree.carries_from);
  }

  private async carry(task: LiveTask, origin: Repository, path: string): Promise<void> {
    const own = await this.existing(task.record.worktree!, task.machine);
    await checkFolder(path, task.machine);
    const parent = this.containing(path, own.machine);
    const source = parent ?? { ...own, path, prepared: undefined };
    task.addWarnings(await this.locks.run(source.id, () => carryWork(origin, source, own)));
    await this.update(own.id, { carries_from: undefined });
  }

  private async make(task: LiveTask, origin: Repository, worktree: WorktreeRecord, runSetUp: RunSetUp): Promise<void> {
    const { machine, env } = origin;
    const [{ id }, { cwd }] = [worktree, task.record];
    if (worktree.stage === 'planned') {
      task.addWarnings(await fillSubmodules(await addCheckout(origin, worktree), [origin]));
      await this.update(id, { stage: 'made' });
    }
    const project = preparing(await this.projectsIn(origin, cwd));
    const reach = async (stage: WorktreeRecord['stage']): Promise<void> =>
      this.update(id, { stage, ...(project && (await noteGiven(origin.unstoppable.at(worktree.path), worktree))) });
    try {
      task.addWarnings(await copyFiles(origin, worktree.path, project));
      // A folder with no tracked file in it is not checked out.
      await machine.run({ argv: ['mkdir', '-p', '--', cwd], cwd: worktree.path, env });
      await setUp(worktree.path, project, runSetUp);
    } catch (error) {
      // Record what a failed set-up left as given too, so that it does not count as work.
      await reach('made').catch(logFailure);
      throw error;
    }
    await reach('ready');
  }

  /** Plans the worktree of a task that was accepted while its machine was not connected. */
  private async planLate(task: LiveTask, env: Environment): Promise<void> {
    const { machine, record } = task;
    const { worktree, cwd, spec } = record;
    if (worktree && this.all.has(worktree.id)) return;
    const { assign, warnings, ...place } = worktree
      ? await this.planAgain({ ...record, worktree }, machine, env, spec.base)
      : await this.plan(new Repository(machine, cwd, env), spec);
    const { statements, onStored } = assign(record);
    await task.commit(place, statements);
    onStored?.();
    task.addWarnings(warnings);
  }

  async explainFailedCheck({ machine, caller }: LiveTask, cwd: string): Promise<string[]> {
    const worktree = this.containing(cwd, machine.name);
    if (!worktree) return [];
    const origin = await this.originOf(worktree.repository, machine);
    return missingPackages(new Repository(machine, origin, machine.inherited(caller.env)), worktree.path);
  }

  async forget(id: string): Promise<void> {
    await this.database.write([dropWorktree(id)]);
    this.all.delete(id);
    this.changes.emit('touched', id);
  }

  /** Stores the size of landed work, which git cannot always measure once the base branch has it. */
  async noteLanded({ id, task_id }: WorktreeRecord, files: ChangedFile[]): Promise<void> {
    await this.update(id, { landed: { task_id, ...linesIn(files) } });
    this.changes.emit('landed', id);
  }

  /**
   * The repository and branch that a task works in. For a worktree, the repository is the one that it was made from.
   */
  async checkoutOf({ record: { cwd, worktree }, machine, caller }: LiveTask): Promise<TaskRecord['checkout']> {
    const own = worktree && this.all.get(worktree.id);
    if (own) return { repository: await this.originOf(own.repository, machine), branch: own.branch };
    if (!(await machine.mayFindAbove(cwd, '.git'))) return undefined;
    const env = gitEnvironment(machine.inherited(caller.env));
    const { stdout } = await machine.run({ argv: ['/bin/sh', '-c', printCheckout], cwd, env });
    const [root, branch] = stdout.split(/\n\0|\n$/);
    return root ? { repository: await this.originOf(root, machine), branch: branch || undefined } : undefined;
  }

  /**
   * Maps a folder in a worktree to the same folder in the checkout that it was made from. Other folders are unchanged.
   */
  async originOf(folder: string, machine: Machine): Promise<string> {
    const hasAny = [...this.all.values()].some((each) => each.machine === machine.name);
    const real = hasAny ? await machine.realPath(folder) : undefined;
    if (real === undefined) return folder;
    const worktree = this.containing(real, machine.name);
    return worktree ? this.originOf(join(worktree.repository, relative(worktree.path, real)), machine) : folder;
  }

  /** The worktree that contains a path. In a landing's staging checkout, the record has that checkout's `path`. */
  containing(realPath: string, machine: string | undefined): WorktreeRecord | undefined {
    for (const each of this.all.values()) {
      const path = [each.path, stagingPathOf(each)].find((top) => isWithin(top, realPath));
      if (path !== undefined && each.machine === machine) return { ...each, path };
    }
    return undefined;
  }

  /** The projects whose settings apply in `cwd`, innermost first. */
  async projectsIn({ machine, folder: root, env }: Repository, cwd: string): Promise<ProjectIn[]> {
    const [folder = cwd, top = root] = await Promise.all([cwd, root].map((each) => this.originOf(each, machine)));
    const projects = await projectsAround(folder, this.settings.current(), env.HOME, machine);
    return projects.map((each) => ({ ...each, prefix: isWithin(top, each.root) ? relative(top, each.root) : '' }));
  }

  /** Without `machine`, trusts the record and does not check the folder. */
  private async existing({ id, path }: Earlier['worktree'], machine: Machine | undefined): Promise<WorktreeRecord> {
    const worktree = this.all.get(id);
    if (worktree && (worktree.stage === 'planned' || !machine || (await machine.isFolder(path)))) return worktree;
    throw new Refusal('invalid_cwd', `The worktree ${path} ${worktree ? 'no longer exists' : 'was removed'}.`, {
      next: `${worktree ? 'Discard it, then send' : 'Send'} the follow-up again, and its thread gets a fresh worktree.`,
    });
  }

  async update(id: string, change: Partial<WorktreeRecord>): Promise<void> {
    const { statements, onStored } = this.changing(id, change);
    await this.database.write(statements);
    onStored?.();
  }

  /** A worktree that was removed meanwhile stays removed. */
  private changing(id: string, change: Partial<WorktreeRecord>): Writes {
    const worktree = this.all.get(id);
    return worktree ? this.saving({ ...worktree, ...change }) : { statements: [] };
  }

  private saving(worktree: WorktreeRecord): Writes {
    return { statements: [saveWorktree(worktree)], onStored: () => this.all.set(worktree.id, worktree) };
  }
}
