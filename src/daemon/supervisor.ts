import { EventEmitter } from 'node:events';
import { Flows } from '../core/flows/flows.ts';
import { Delays } from '../core/inbox/delays.ts';
import { Inbox } from '../core/inbox/inbox.ts';
import { Machines } from '../core/machines.ts';
import { Confinement } from '../core/policy/confinement.ts';
import { Policy } from '../core/policy/policy.ts';
import { Cooldowns } from '../core/roster/cooldowns.ts';
import { Quotas } from '../core/roster/quotas.ts';
import { Roster } from '../core/roster/roster.ts';
import { SeatPool } from '../core/seats/seat-pool.ts';
import { TakenOver } from '../core/seats/taken-over.ts';
import { Checks } from '../core/tasks/checks.ts';
import { DailyBudget } from '../core/tasks/daily-budget.ts';
import { Dispatcher } from '../core/tasks/dispatcher.ts';
import type { Events } from '../core/tasks/events.ts';
import { Forwards } from '../core/tasks/forwards.ts';
import { Invocations } from '../core/tasks/invocations.ts';
import { Lifecycle } from '../core/tasks/lifecycle.ts';
import { Messages } from '../core/tasks/messages.ts';
import { OpenThreads } from '../core/tasks/open-threads.ts';
import { Prompts } from '../core/tasks/prompts.ts';
import { Scheduler } from '../core/tasks/scheduler.ts';
import { Tasks } from '../core/tasks/tasks.ts';
import { Turns } from '../core/tasks/turns.ts';
import { Waits } from '../core/waits/waits.ts';
import { Workspaces } from '../core/workspaces.ts';
import { Handover } from '../features/handover/handover.ts';
import { Cards } from '../features/history/cards.ts';
import { Finder } from '../features/history/finder.ts';
import { History } from '../features/history/history.ts';
import { Pruner } from '../features/history/prune.ts';
import { LandingJob } from '../features/landing/job.ts';
import { Landings } from '../features/landing/landings.ts';
import { forwardableEntry } from '../features/meetings/entries.ts';
import { Meetings } from '../features/meetings/meetings.ts';
import { RoundViews } from '../features/meetings/round-views.ts';
import { Rounds } from '../features/meetings/rounds.ts';
import { Unread } from '../features/messages/unread.ts';
import { CliModels } from '../features/members/cli-models.ts';
import { SeatMessages } from '../features/messages/seat-messages.ts';
import { Advance } from '../features/pipelines/advance.ts';
import { Briefs } from '../features/pipelines/briefs.ts';
import { Dependencies } from '../features/pipelines/dependencies.ts';
import { Opening } from '../features/pipelines/opening.ts';
import { Parts } from '../features/pipelines/parts.ts';
import { Pipelines } from '../features/pipelines/pipelines.ts';
import { Bosses } from '../features/screens/bosses.ts';
import { Screens } from '../features/screens/screens.ts';
import { TakeOver } from '../features/screens/take-over.ts';
import { Assignments } from '../features/teams/assignments.ts';
import { DepartmentSeats } from '../features/teams/department-seats.ts';
import { Errands } from '../features/teams/errands.ts';
import { TeamRegistry } from '../features/teams/registry.ts';
import { TeamFlow } from '../features/teams/team-flow.ts';
import { Teams } from '../features/teams/teams.ts';
import { WorktreeActions } from '../features/worktrees/actions.ts';
import { WorktreeGuard } from '../features/worktrees/guard.ts';
import { WorktreeList } from '../features/worktrees/list.ts';
import { WorkStates } from '../features/worktrees/work-states.ts';
import { Worktrees } from '../features/worktrees/worktrees.ts';
import type { LocalMachine } from '../process/local-machine.ts';
import type { Environment } from '../process/machine.ts';
import { capOf } from '../settings/schema.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Database } from '../store/sqlite.ts';
import { Alerts } from './alerts/alerts.ts';
import { Notifier } from './alerts/notifier.ts';

/** `machine` and `env` are the supervisor's own. A task has its own of each. */
interface Ground {
  home: string;
  database: Database;
  settings: SettingsFile;
  machine: LocalMachine;
  env: Environment;
}

export type Supervisor = ReturnType<typeof wireSupervisor>;

/** Wiring only: the rules are in the parts. Each part receives the earlier parts that it uses. */
// eslint-disable-next-line @typescript-eslint/explicit-function-return-type -- The type would only list the parts again.
export function wireSupervisor({ home, database, settings, machine, env }: Ground) {
  const events: Events = new EventEmitter();
  events.setMaxListeners(0);
  const machines = new Machines(machine, () => settings.current());
  const workspaces = new Workspaces(database);
  const worktrees = new Worktrees(home, database, settings);
  const confinement = new Confinement(home, settings, worktrees);
  const policy = new Policy(home, settings, (folder, machine) => worktrees.originOf(folder, machine), confinement);
  const cooldowns = new Cooldowns(database, Date.now);
  const quotas = new Quotas(database, Date.now);
  events.on('quota', (task, meters) => quotas.note(task, meters));
  const roster = new Roster(machines, cooldowns);
  const cliModels = new CliModels(home, roster);
  const pool = new SeatPool(() => settings.current());
  const takenOver = new TakenOver();

  const scheduler = new Scheduler((name) => capOf(settings.current(), name));
  const messages = new Messages(database);
  const tasks = new Tasks(database, messages, events);
  const prompts = new Prompts(database, settings, workspaces, policy, tasks, events);
  const invocations = new Invocations(tasks, prompts, messages, takenOver);
  const forwards = new Forwards(workspaces, tasks, messages, (id, task) => forwardableEntry(database, id, task));
  const turns = new Turns(settings, confinement, pool, messages, forwards, prompts, events);
  const checks = new Checks(settings, confinement, roster, worktrees, prompts);
  const openThreads = new OpenThreads(database, machine, pool);
  const lifecycle = new Lifecycle(
    database,
    settings,
    machines,
    roster,
    cooldowns,
    takenOver,
    scheduler,
    worktrees,
    messages,
    tasks,
    prompts,
    openThreads,
    turns,
    checks,
    new DailyBudget(database, settings, scheduler, prompts, events),
    events,
  );
  const dispatcher = new Dispatcher(
    database,
    settings,
    workspaces,
    machines,
    roster,
    worktrees,
    forwards,
    tasks,
    openThreads,
    lifecycle,
  );
  const inbox = new Inbox(database, events);
  new Delays(tasks, prompts, inbox, events);
  const flows = new Flows(database, workspaces, tasks, lifecycle, inbox, events);
  const waits = new Waits(database, workspaces, tasks, invocations, inbox, flows, events);

  const seatMessages = flows.define(new SeatMessages(settings, messages, forwards, tasks, dispatcher, flows));

  const roundViews = new RoundViews(database, messages, tasks, invocations, flows);
  const rounds = flows.define(new Rounds(database, settings, messages, tasks, dispatcher, roundViews));
  const venue = { home, machines, roster, folders: worktrees };
  const meetings = new Meetings(
    database,
    settings,
    workspaces,
    takenOver,
    forwards,
    tasks,
    flows,
    rounds,
    roundViews,
    venue,
  );

  const registry = new TeamRegistry(database, machine, workspaces);
  const departmentSeats = new DepartmentSeats(database, settings, roster, tasks, dispatcher);
  const assignments = new Assignments(machine, env, messages, departmentSeats);
  const errands = new Errands(messages, departmentSeats);
  const teamFlow = flows.define(new TeamFlow(database, messages, registry, assignments, errands));
  const teams = new Teams(settings, tasks, flows, registry, teamFlow, assignments, errands);

  const guard = new WorktreeGuard(machines, workspaces, worktrees, tasks, pool, takenOver);
  const worktreeList = new WorktreeList(database, machines, workspaces, worktrees, tasks, guard);
  const worktreeActions = new WorktreeActions(database, machines, worktrees, tasks, pool, guard, worktreeList);
  const workStates = new WorkStates(worktrees, guard, tasks, takenOver, events);
  lifecycle.define(new LandingJob(worktrees, checks));
  const landings = flows.define(
    new Landings(database, settings, workspaces, worktrees, guard, tasks, invocations, dispatcher, flows),
  );
  const dependencies = new Dependencies(database, tasks, flows, waits);
  const briefs = new Briefs(database, settings, messages, worktreeActions);
  const parts = new Parts(settings, forwards, dispatcher, worktrees, guard, landings, dependencies, briefs);
  const advance = new Advance(database, settings, tasks, worktrees, worktreeList, dependencies, briefs, parts, events);
  const opening = new Opening(settings, roster, tasks, dispatcher, dependencies, briefs);
  const pipelines = flows.define(
    new Pipelines(database, settings, workspaces, tasks, invocations, flows, dependencies, opening, advance, events),
  );
  const handover = new Handover(database, workspaces, prompts, flows, waits, events);

  const unread = new Unread(home, database, events);
  const cards = new Cards(database, tasks, roundViews, seatMessages, workStates, unread);
  const history = new History(database, workspaces, tasks, prompts, messages, invocations, roundViews);
  const finder = new Finder(database, tasks, cards, events);
  const pruner = new Pruner(home, database, tasks, takenOver, flows, events);

  const screens = new Screens(tasks, events);
  const bosses = new Bosses(settings, machine, roster, screens);
  const takeOver = new TakeOver(settings, machine, workspaces, roster, tasks, pool, takenOver, screens, events);

  const notifier = new Notifier(settings);
  const alerts = new Alerts(database, settings, tasks, events, registry).on('alert', (alert) => notifier.tell(alert));

  async function recover(): Promise<void> {
    await Promise.all([cooldowns.load(), quotas.load(), worktrees.load(), registry.load(), pipelines.load()]);
    await flows.recover(() => lifecycle.recover(env));
    unread.countSoon();
    settings.reload();
    settings.onChange(() => {
      scheduler.advance();
      events.emit('settings');
    });
  }

  return {
    ...{ home, database, settings, machine, events, machines, workspaces, cooldowns, roster, pool, takenOver },
    ...{ quotas, scheduler, policy, tasks, prompts, invocations, lifecycle, dispatcher, inbox, flows, waits },
    ...{ seatMessages, roundViews, rounds, meetings, registry, teams, worktrees, worktreeActions, handover },
    ...{ cliModels, guard, pipelines, workStates, unread },
    ...{ landings, cards, history, finder, pruner, screens, bosses, takeOver, notifier, alerts, recover },
  };
}
