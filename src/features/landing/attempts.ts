// Builds the task record for each attempt of a landing, and chooses its check.
import { join } from 'node:path';
import { isPerson, type Caller } from '../../core/caller.ts';
import { newFence } from '../../core/tasks/brief.ts';
import { outcomeOf, unreviewedIn } from '../../core/tasks/outcome.ts';
import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { fellShort } from '../../protocol/status.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { preambles, type Language } from '../../text/preamble.ts';
import type { ProjectIn } from '../worktrees/set-up.ts';
import { landingName } from './job.ts';

export type LandRequest = Omit<Params<'worktree'>, 'action'>;

export interface Ground {
  id: string;
  workspace_id: string;
  worktree: WorktreeRecord;
  /** The seat's tasks in the worktree, oldest first, and the id of the task that the request named. */
  tasks: TaskRecord[];
  namedId: string;
  projects: ProjectIn[];
}

type Check = Pick<TaskRecord, 'cwd' | 'granted'> & Pick<TaskRecord['spec'], 'check' | 'author'>;

/**
 * The check to run: the `check` argument, else the project's, else the task's own. For a task's own check, the
 * permissions that the person granted to that task still apply.
 */
function checkFor(caller: Caller, { check, unchecked }: LandRequest, ground: Ground, last: TaskRecord): Check {
  const { worktree, tasks, namedId, projects } = ground;
  if (unchecked && !isPerson(caller))
    throw new Refusal('user_approval_required', 'Only the person can allow a landing with no check.', { next: '' });
  if (unchecked) return { author: caller.kind, cwd: last.cwd };
  if (check !== undefined) return { check, author: caller.kind, cwd: last.cwd };
  const project = projects.find((each) => each.check !== undefined);
  if (project) return { check: project.check, author: 'user', cwd: join(worktree.path, project.prefix) };
  const checked = tasks.filter(({ spec }) => spec.check !== undefined);
  const own = checked.find(({ id }) => id === namedId) ?? checked.at(-1);
  if (!own) return { author: caller.kind, cwd: last.cwd };
  return { check: own.spec.check, author: own.spec.author, cwd: own.cwd, granted: own.granted };
}

/** The attempt copies the tier and options of the seat that did the work, so its check is sandboxed if the seat was. */
export function firstAttempt(caller: Caller, request: LandRequest, ground: Ground): TaskRecord {
  const { id: flow, workspace_id, worktree, tasks, projects } = ground;
  const last = tasks.findLast(({ access }) => access === 'write') ?? tasks.at(-1)!;
  const { check, author, cwd, granted } = checkFor(caller, request, ground, last);
  const outcome = outcomeOf(last);
  const rejected = unreviewedIn(tasks);
  // A follow-up may have fixed the findings, but not if it changed nothing.
  const isFixed = tasks.some(
    ({ created_at, files_changed }) => rejected && created_at > rejected.created_at && files_changed?.[0],
  );
  if (rejected && !isFixed && !request.force) {
    throw new Refusal(
      'unfinished_work',
      `Task ${rejected.id} has not passed its review, and a check does not replace a review.`,
      { next: 'Have its seat fix any findings, or land it with force.' },
    );
  }
  if (check === undefined && fellShort(outcome) && !request.force) {
    throw new Refusal('unfinished_work', `Task ${last.id} has the outcome ${outcome}, and no check would run.`, {
      next: 'Have its seat finish the work, give a check, or land it with force.',
    });
  }
  const {
    message,
    attempts = 1,
    squash = projects.find(({ land }) => land.squash !== undefined)?.land.squash,
  } = request;
  const { provider, machine, tier, options, spec, checkout } = last;
  const id = newId();
  const isWhole = last.status === 'succeeded' && outcome !== 'incomplete';
  return {
    ...{ id, request_id: request.request_id ?? id, workspace_id, seat_id: flow, title: worktree.title },
    ...{ provider, machine, tier, options, access: 'write', cwd, granted, checkout, worktree: last.worktree },
    origin: { repository: worktree.repository, base_branch: worktree.base_branch },
    job: landingName,
    role: landingName,
    owner: { kind: landingName, flow, step: 'land', part_of: flow },
    spec: {
      ...{ provider, machine, tier: spec.tier, provider_options: spec.provider_options, cwd: last.cwd },
      ...{ check, author, session_id: tasks.findLast((task) => task.session_id)?.session_id },
      landing: { message, squash: squash ?? false, retries: attempts > 1 },
    },
    status: 'queued',
    stage: 'admit',
    files_changed: [],
    warnings: [
      ...(isWhole ? [] : [`Task ${last.id}, which did the work, has the outcome ${outcome}.`]),
      ...(rejected ? [`Task ${rejected.id} has not passed its review.`] : []),
    ],
    created_at: Date.now(),
    unread: false,
  };
}

/** A copy of the last attempt's record, with its results cleared. */
export function nextAttempt(last: TaskRecord, retries: boolean): TaskRecord {
  const id = newId();
  const { spec } = last;
  return {
    ...last,
    ...{ id, request_id: id, status: 'queued', stage: 'admit', files_changed: [], warnings: [], unread: false },
    ...{ error: undefined, check: undefined, conflicts: undefined, candidate: undefined, to_fix: undefined },
    ...{ created_at: Date.now(), started_at: undefined, ended_at: undefined },
    spec: { ...spec, landing: spec.landing && { ...spec.landing, retries } },
  };
}

export const briefOfAttempt = ({ title, origin }: TaskRecord): string => `Land "${title}" on ${origin?.base_branch}.`;

/** The brief that asks the seat to fix a failed attempt. */
export function briefToFix({ to_fix = '', origin }: TaskRecord, language: Language): string {
  const fence = newFence('report');
  return `${preambles[language].notLanded(origin?.base_branch ?? '', fence.tag)}\n\n${fence.around(to_fix, {})}`;
}
