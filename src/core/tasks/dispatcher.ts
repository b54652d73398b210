import type { Params } from '../../protocol/requests.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import type { Database } from '../../store/sqlite.ts';
import { taskByRequest, type TaskRecord } from '../../store/tasks.ts';
import type { Caller } from '../caller.ts';
import { logFailure } from '../log.ts';
import { whereToAnswer } from './connect-for.ts';
import type { Machines } from '../machines.ts';
import type { Roster, RosterRequest } from '../roster/roster.ts';
import type { Workspaces } from '../workspaces.ts';
import type { Worktrees } from '../../features/worktrees/worktrees.ts';
import { noteCheckout } from './checkout.ts';
import { checkBriefSize, type Forwards } from './forwards.ts';
import type { Runner } from './runner.ts';
import { fullSessionId } from './session-id.ts';
import type { Tasks } from './tasks.ts';
import { carriedOptions, machineFor, placeTask } from './thread.ts';

interface Parts {
  database: Database;
  machines: Machines;
  settings: SettingsFile;
  workspaces: Workspaces;
  worktrees: Worktrees;
  forwards: Forwards;
  roster: Roster;
  tasks: Tasks;
  runner: Runner;
}

/** `start_agent`: checks a request, and turns it into an order. */
export class Dispatcher {
  private readonly accepting = new Map<string, Promise<TaskRecord>>();

  constructor(private readonly parts: Parts) {}

  /** The same request, sent again after a reconnect, gets the same task. `after` is the last task of the seat to use. */
  start(caller: Caller, request: Params<'start'>, after?: TaskRecord): Promise<TaskRecord> {
    const { request_id } = request;
    const accepted =
      this.accepting.get(request_id) ??
      this.accept(caller, request, after).finally(() => this.accepting.delete(request_id));
    this.accepting.set(request_id, accepted);
    return accepted;
  }

  private async accept(caller: Caller, request: Params<'start'>, after?: TaskRecord): Promise<TaskRecord> {
    const { database, machines, workspaces, worktrees, forwards, tasks, roster, runner } = this.parts;
    const { request_id, prompt, title, access, tier, manager_model, expected_seconds, check } = request;
    const earlier = await taskByRequest(database, request_id);
    if (earlier) return tasks.latest(earlier);

    const settings = this.parts.settings.strict();
    const own = await workspaces.of(caller);
    const { id: workspace_id } = await workspaces.find(caller, request.conversation_id);
    await workspaces.checkMayActOn(caller, { id: `Conversation ${workspace_id}`, workspace_id });
    const forward =
      request.forward && (await forwards.check(caller, prompt, request.forward)).map((each) => each.messageId);
    checkBriefSize(Buffer.byteLength(prompt));

    const resume = request.session_id && (await fullSessionId(request.session_id, database, tasks));
    const placement = await placeTask({ ...request, session_id: resume }, caller, own.id, database);
    const { who, previous: onThread, source, ...place } = placement;
    const previous = after ?? onThread;
    // The boss hears of what the person adds to one of its seats.
    const isSteppingIn = caller.kind !== 'boss' && previous !== undefined && previous.workspace_id !== own.id;
    const workspace = isSteppingIn ? await workspaces.find(caller, previous.workspace_id) : own;
    const given = request.provider_options ?? {};
    const carried = carriedOptions(after ?? source, { post: who.post, options: given }, settings);
    for (const [name, value] of Object.entries(carried))
      place.defaults_applied?.push(`${name}=${value} (from the session)`);
    const machine = machines.named(machineFor(request, placement, settings));
    if (machine.name && !request.machine)
      place.defaults_applied?.push(
        `machine=${machine.name} (from ${previous ? 'the session' : `the post ${who.post}`})`,
      );
    // If the link asks a question, the task is accepted unchecked, so that there is a pane to answer in.
    const question = await machine.connect(caller.env);
    const wish: RosterRequest = {
      ...who,
      mode: 'task',
      cwd: place.cwd,
      machine: machine.name,
      access,
      tier,
      options: { ...given, ...carried },
    };
    const [choice, { worktree, ...folder }] = await Promise.all([
      roster.choose(wish, caller, settings),
      worktrees.place({ cwd: place.cwd, wanted: request.worktree, resume, previous }, machine, caller.env),
    ]);
    folder.warnings.push(...(request.warnings ?? []));
    if (question) folder.warnings.push(`The link to ${machine.name} needs the person to open it. ${whereToAnswer}`);
    // A handover meanwhile gave the caller another workspace.
    if ((await workspaces.of(caller)) !== own) return this.accept(caller, request, after);
    const sent_by = isSteppingIn ? caller.kind : undefined;
    const ofSeat = previous && { seat_id: previous.seat_id, name: previous.name, held: previous.held };
    const checkout = previous?.cwd === folder.cwd ? previous.checkout : undefined;
    const fields = {
      ...place,
      ...folder,
      ...ofSeat,
      checkout,
      request_id,
      forward,
      manager_model,
      expected_seconds,
      sent_by,
    };
    const order = { caller, workspace, wish, choice, fields, title, brief: prompt, previous, worktree, check };
    const task = await runner.submit({ ...order, resume, mayQueue: request.queue ?? false });
    const { record } = task;
    // It has gone out, or waits on the new task.
    if (previous && (previous.held ?? onThread?.held))
      await tasks.amend(previous.id, { held: undefined }).catch(logFailure);
    if (!choice.isProvisional) noteCheckout(task, caller.env, this.parts);
    return record;
  }
}
