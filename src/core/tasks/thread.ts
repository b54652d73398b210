import { newId } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { thisMachine } from '../../protocol/task.ts';
import { machineSettings, type Settings } from '../../settings/schema.ts';
import type { Database } from '../../store/sqlite.ts';
import { lastTaskOn, type TaskRecord } from '../../store/tasks.ts';
import type { Caller } from '../caller.ts';
import { checkRoleSuits, postMachine, postInRole, type PostRequest } from '../roster/post-choice.ts';
import type { LiveTask } from './live-task.ts';

export type Placement = Pick<TaskRecord, 'seat_id' | 'cwd' | 'role' | 'session_id' | 'defaults_applied'> & {
  who: PostRequest;
  previous?: TaskRecord;
  /** The last task that this caller may take what it leaves out from. */
  source?: TaskRecord;
};

/** Says which seat a task goes to, filling in from the thread's last task what a follow-up leaves out. */
export async function placeTask(
  request: Params<'start'>,
  caller: Caller,
  workspaceId: string,
  database: Database,
): Promise<Placement> {
  const { session_id } = request;
  const [provider, seat] = [request.provider, request.seat].map((name) => name?.trim().toLowerCase());
  const asked = { provider, cwd: request.cwd, role: request.role, post: seat };
  const last = session_id === undefined ? undefined : await lastTaskOn(database, session_id);
  if (last) checkSameProvider(last, provider);

  // A boss that takes up another's thread has to say where and with what.
  const isOwn = caller.kind !== 'boss' || last?.workspace_id === workspaceId;
  const source = last && (isOwn ? last : await lastTaskOn(database, last.session_id ?? '', workspaceId));
  // A new role alone drops the old post.
  const keepsPost = request.role === undefined || request.role === source?.role;
  // A new post drops a role that named the old one.
  const namedPost = postInRole(source?.role);
  const keepsRole = seat === undefined || namedPost === undefined || seat === namedPost || seat === source?.post;
  const keeps = { provider: true, cwd: true, role: keepsRole, post: keepsPost };
  const inherited = (['provider', 'cwd', 'role', 'post'] as const).filter(
    (key) => asked[key] === undefined && source?.[key] !== undefined && keeps[key],
  );
  for (const key of inherited) asked[key] = source?.[key];

  const { cwd, role, post = postInRole(role) } = asked;
  checkRoleSuits(role, post);
  if (asked.provider === undefined && (post === undefined || session_id !== undefined))
    throw incomplete('provider', session_id, last);
  if (cwd === undefined) throw incomplete('cwd', session_id, last);
  return {
    seat_id: last?.seat_id ?? newId(),
    session_id: last?.session_id,
    previous: last,
    source,
    who: { provider: asked.provider, post, postIsImplied: seat === undefined },
    cwd,
    role,
    defaults_applied: inherited.map((key) => `${key === 'post' ? 'seat' : key}=${asked[key]} (from the session)`),
  };
}

/** A thread stays on its machine. A new one goes where it is told to, or else where its post says. */
export function machineFor(
  { machine, cwd_is_local }: Params<'start'>,
  { who, previous, cwd }: Placement,
  settings: Settings,
): string | undefined {
  const own = previous && (previous.machine ?? thisMachine);
  if (own && machine !== undefined && machine !== own) {
    throw new Refusal('machine_mismatch', `This session is on the machine ${own}, and a thread cannot move.`, {
      next: `Name no machine, or omit session_id to open a new seat on ${machine}.`,
    });
  }
  const name = own ?? machine ?? postMachine(who, settings) ?? thisMachine;
  if (name === thisMachine) return undefined;
  if (!cwd_is_local || !machineSettings(settings, name)) return name;
  throw new Refusal('invalid_cwd', `This task is to run on ${name}, and ${cwd} is a folder of this machine.`, {
    next: `Give --cwd as a whole path on ${name}.`,
  });
}

/** A seat keeps the model and effort that its last task asked for, until others are given or a new post has its own. */
export function carriedOptions(
  last: TaskRecord | undefined,
  { post, options }: { post?: string; options: Record<string, unknown> },
  settings: Settings,
): Record<string, string> {
  if (!last) return {};
  if (post !== undefined && post !== last.post && settings.posts[post]?.provider === last.provider) return {};
  // An effort is chosen for a model, and another may not have it.
  if (options.model !== undefined && options.model !== last.options.model) return {};
  return Object.fromEntries(
    ['model', 'effort'].flatMap((name) => {
      const value = last.options[name];
      return options[name] === undefined && typeof value === 'string' ? [[name, value]] : [];
    }),
  );
}

function incomplete(missing: 'provider' | 'cwd', sessionId: string | undefined, last: TaskRecord | undefined): Refusal {
  if (sessionId === undefined) {
    return new Refusal(missing === 'cwd' ? 'invalid_cwd' : 'invalid_argument', `A new seat needs ${missing}.`, {
      next: 'Give provider (or a post as seat) and an absolute cwd, or session_id to continue a thread.',
    });
  }
  if (last) {
    return new Refusal(
      'invalid_argument',
      `Session ${sessionId} is another chat's, so its ${missing} is not filled in.`,
      {
        next: `To continue it, give provider ${JSON.stringify(last.provider)} and cwd ${JSON.stringify(last.cwd)}.`,
      },
    );
  }
  return new Refusal('not_found', `No task has run on the session ${JSON.stringify(sessionId)}.`, {
    next: 'Check the id. To continue a thread that was made outside seatmux, also give provider and cwd.',
  });
}

/** A native session cannot move between CLIs: its history lives in the CLI that made it. */
function checkSameProvider(last: TaskRecord, requested: string | undefined): void {
  if (requested === undefined || requested === last.provider) return;
  throw new Refusal('provider_mismatch', `This session belongs to ${last.provider}.`, {
    next: `Name ${last.provider}, or omit session_id to open a new ${requested} seat.`,
  });
}

/** A queued task reserves its seat too. */
export function checkSeatIsFree(sessionId: string | undefined, live: Iterable<LiveTask>): void {
  if (sessionId === undefined) return;
  for (const { record, resume } of live) {
    if ((record.session_id ?? resume) !== sessionId) continue;
    throw new Refusal('seat_busy', `This seat has task ${record.id} ${record.status}.`, {
      next: 'Wait for that task to end, or cancel it, then send the follow-up. For a new requirement, use steer.',
    });
  }
}
