import { EventEmitter } from 'node:events';
import { Snapshots } from '../git/snapshot.ts';
import type { LocalMachine } from '../process/local-machine.ts';
import type { Environment } from '../process/machine.ts';
import { capOf, type Settings } from '../settings/schema.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Database } from '../store/sqlite.ts';
import { Alerts } from './alerts/alerts.ts';
import { Notifier } from './alerts/notifier.ts';
import type { Events } from './events.ts';
import { Finder } from './history/finder.ts';
import { History } from './history/history.ts';
import { Inbox } from './inbox/inbox.ts';
import { Waits } from './inbox/waits.ts';
import { Machines } from './machines/machines.ts';
import { Meetings } from './meetings/meetings.ts';
import { RoundViews } from './meetings/round-views.ts';
import { Rounds } from './meetings/rounds.ts';
import { Prompts } from './prompts/prompts.ts';
import { Cooldowns } from './roster/cooldowns.ts';
import { Roster } from './roster/roster.ts';
import { Scheduler } from './scheduler/scheduler.ts';
import { Bosses } from './screens/bosses.ts';
import { Holds } from './screens/holds.ts';
import { Screens } from './screens/screens.ts';
import { TakeOver } from './screens/take-over.ts';
import { Dispatcher } from './tasks/dispatcher.ts';
import { Forwards } from './tasks/forwards.ts';
import { Invocations } from './tasks/invocations.ts';
import { Messages } from './tasks/messages.ts';
import { Runner } from './tasks/runner.ts';
import { SeatMessages } from './tasks/seat-messages.ts';
import { SeatPool } from './tasks/seat-pool.ts';
import { Tasks } from './tasks/tasks.ts';
import { Handover } from './workspaces/handover.ts';
import { Workspaces } from './workspaces/workspaces.ts';
import { WorktreeActions } from './worktrees/actions.ts';
import { Worktrees } from './worktrees/worktrees.ts';

interface Ground {
  home: string;
  database: Database;
  settings: SettingsFile;
  /** The one that it runs on. A task has its own. */
  machine: LocalMachine;
}

export interface Supervisor extends Ground {
  events: Events;
  machines: Machines;
  alerts: Alerts;
  notifier: Notifier;
  workspaces: Workspaces;
  worktrees: Worktrees;
  tasks: Tasks;
  messages: Messages;
  prompts: Prompts;
  pool: SeatPool;
  inbox: Inbox;
  invocations: Invocations;
  cooldowns: Cooldowns;
  roster: Roster;
  runner: Runner;
  dispatcher: Dispatcher;
  seatMessages: SeatMessages;
  rounds: Rounds;
  roundViews: RoundViews;
  meetings: Meetings;
  waits: Waits;
  history: History;
  finder: Finder;
  handover: Handover;
  worktreeActions: WorktreeActions;
  holds: Holds;
  screens: Screens;
  takeOver: TakeOver;
  bosses: Bosses;
}

/** Wiring only: the rules are in the parts. Each part is given those that were made before it. */
export async function openSupervisor(ground: Ground): Promise<Supervisor> {
  const { database, settings, machine } = ground;
  const current = (): Settings => settings.current();
  const events: Events = new EventEmitter();
  events.setMaxListeners(0);

  const messages = new Messages(database);
  const tasks = new Tasks(database, messages, events);
  const cooldowns = new Cooldowns(database, Date.now);
  const machines = new Machines(machine, current);
  const state = {
    ...ground,
    events,
    messages,
    tasks,
    cooldowns,
    machines,
    workspaces: new Workspaces(database),
    worktrees: new Worktrees({ ...ground, settings: current }),
    inbox: new Inbox(database, events),
    pool: new SeatPool(current),
    scheduler: new Scheduler((name) => capOf(current(), name)),
    roster: new Roster(machines, cooldowns),
    holds: new Holds(),
    screens: new Screens(tasks, events),
  };
  const prompts = new Prompts({ ...state, settings: current, settingsPath: settings.path });
  const rules = {
    ...state,
    prompts,
    invocations: new Invocations(tasks, prompts, messages, state.holds),
    forwards: new Forwards(state),
  };
  const runner = new Runner({ ...rules, snapshots: new Snapshots(), liveTasks: () => tasks.live.values() });
  const parts = { ...rules, runner, rounds: new Rounds({ ...rules, runner }), roundViews: new RoundViews(rules) };
  const waits = new Waits(parts);
  const dispatcher = new Dispatcher(parts);
  const notifier = new Notifier(settings);
  const alerts = new Alerts(parts).on('alert', (alert) => notifier.tell(alert));

  alerts.afterCrash(await tasks.interruptLeftovers(machine, process.env as Environment));
  await Promise.all([state.inbox.load(), cooldowns.load(), state.worktrees.load()]);
  await parts.rounds.recover();
  settings.reload();
  settings.onChange(() => {
    state.scheduler.advance();
    events.emit('settings');
  });
  return {
    ...parts,
    notifier,
    alerts,
    waits,
    dispatcher,
    seatMessages: new SeatMessages({ ...parts, dispatcher }),
    meetings: new Meetings(parts),
    history: new History(parts),
    finder: new Finder(parts),
    handover: new Handover({ ...parts, waits }),
    worktreeActions: new WorktreeActions(parts),
    takeOver: new TakeOver(parts),
    bosses: new Bosses(parts),
  };
}
