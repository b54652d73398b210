// Completes a `start` request: finds the thread, and fills in omitted arguments from its last task.
import { uniqueMatch } from '../../protocol/ids.ts';
import { Refusal } from '../../protocol/refusal.ts';
import { thisMachine } from '../../protocol/task.ts';
import { machineSettings, type Settings } from '../../settings/schema.ts';
import type { Database } from '../../store/sqlite.ts';
import { sessionsByPrefix, tasksByPrefix, type Spec, type TaskRecord } from '../../store/tasks.ts';
import { checkRoleSuits, postInRole, postMachine } from '../roster/post-choice.ts';
import type { Tasks } from './tasks.ts';

export type Asked = Omit<Spec, 'cwd'> & { cwd?: string };

/** Resolves a prefix or a task id to a thread. An unknown id is kept: the thread may have begun elsewhere. */
export async function fullSessionId(id: string, database: Database, tasks: Tasks): Promise<string> {
  const asTyped = await sessionsByPrefix(database, id);
  if (asTyped.includes(id)) return id;
  const prefix = id.toLowerCase();
  const named = (await tasksByPrefix(database, prefix)).map((task) => tasks.latest(task));
  const sessions = asTyped.length > 0 ? asTyped : await sessionsByPrefix(database, prefix);
  if (sessions.length + named.length === 0) return id;
  const found = uniqueMatch([...sessions, ...named], 'thread or task', id);
  if (typeof found === 'string') return found;
  if (found.session_id !== undefined) return found.session_id;
  const otherwise = found.ended_at === undefined ? 'Wait for it to end.' : 'Omit session_id to start a new one.';
  throw new Refusal('not_found', `Task ${found.id} (${found.status}) has no thread to continue.`, {
    next: found.candidates ? 'Name one of its candidates.' : otherwise,
  });
}

/** `last` is the seat's last task. `source` is the last task that this caller may inherit arguments from. */
export function completeSpec(
  asked: Asked,
  last: TaskRecord | undefined,
  source: TaskRecord | undefined,
  settings: Settings,
): { spec: Spec } & Pick<TaskRecord, 'post' | 'defaults_applied'> {
  const { session_id, provider_options: options = {} } = asked;
  const [named, seat] = [asked.provider, asked.seat].map((name) => name?.trim().toLowerCase());
  if (last) checkSameProvider(last, named);

  const filled = { provider: named, cwd: asked.cwd, role: asked.role, post: seat };
  // A new role alone drops the old post, and a new post drops a role that named the old one.
  const namedPost = postInRole(source?.role);
  const keeps = {
    provider: true,
    cwd: true,
    role: seat === undefined || namedPost === undefined || seat === namedPost || seat === source?.post,
    post: asked.role === undefined || asked.role === source?.role,
  };
  const inherited = (['provider', 'cwd', 'role', 'post'] as const).filter(
    (key) => filled[key] === undefined && source?.[key] !== undefined && keeps[key],
  );
  for (const key of inherited) filled[key] = source?.[key];

  const { provider, cwd, role, post = postInRole(role) } = filled;
  checkRoleSuits(role, post);
  if (provider === undefined && (post === undefined || session_id !== undefined))
    throw incomplete('provider', session_id, last);
  if (cwd === undefined) throw incomplete('cwd', session_id, last);

  const carried = source ? carriedOptions(source, post, options, settings) : {};
  const machine = machineFor({ ...asked, cwd }, post, last, settings);
  const fromSession = [
    ...inherited.map((key) => [key === 'post' ? 'seat' : key, filled[key]]),
    ...Object.entries(carried),
  ];
  const defaults_applied = fromSession.map(([name, value]) => `${name}=${value} (from the session)`);
  if (machine && !asked.machine)
    defaults_applied.push(`machine=${machine} (from ${last ? 'the session' : `the post ${post}`})`);
  const provider_options = { ...options, ...carried };
  return { spec: { ...asked, provider, cwd, role, seat, machine, provider_options }, post, defaults_applied };
}

/** A thread stays on its machine. A new thread uses the requested machine, or else its post's. */
function machineFor(
  { machine, cwd, cwd_is_local }: Spec,
  post: string | undefined,
  last: TaskRecord | undefined,
  settings: Settings,
): string | undefined {
  const own = last && (last.machine ?? thisMachine);
  if (own && machine !== undefined && machine !== own) {
    throw new Refusal('machine_mismatch', `This session is on the machine ${own}, and a thread cannot move.`, {
      next: `Name no machine, or omit session_id to open a new seat on ${machine}.`,
    });
  }
  const name = own ?? machine ?? postMachine({ post }, settings) ?? thisMachine;
  if (name === thisMachine) return undefined;
  if (!cwd_is_local || !machineSettings(settings, name)) return name;
  throw new Refusal('invalid_cwd', `This task is to run on ${name}, and ${cwd} is a folder of this machine.`, {
    next: `Give --cwd as an absolute path on ${name}.`,
  });
}

/** A seat keeps its last requested model and effort, unless the request or a new post sets others. */
function carriedOptions(
  last: TaskRecord,
  post: string | undefined,
  options: Record<string, unknown>,
  settings: Settings,
): Record<string, string> {
  if (post !== undefined && post !== last.post && settings.posts[post]?.provider === last.provider) return {};
  // An effort is chosen for a model, and another model may not have it.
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
    const message = `Session ${sessionId} is another chat's, so its ${missing} is not filled in.`;
    return new Refusal('invalid_argument', message, {
      next: `To continue it, give provider ${JSON.stringify(last.provider)} and cwd ${JSON.stringify(last.cwd)}.`,
    });
  }
  return new Refusal('not_found', `No task has run on the session ${JSON.stringify(sessionId)}.`, {
    next: 'Check the id. To continue a thread that was made outside seatmux, also give provider and cwd.',
  });
}

/** A native session cannot move between CLIs: its history lives in the CLI that made it. */
export function checkSameProvider(last: TaskRecord, requested: string | undefined): void {
  if (requested === undefined || requested === last.provider) return;
  throw new Refusal('provider_mismatch', `This session belongs to ${last.provider}.`, {
    next: `Name ${last.provider}, or omit session_id to open a new ${requested} seat.`,
  });
}
