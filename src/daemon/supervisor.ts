import { EventEmitter } from 'node:events';
import { Snapshots } from '../git/snapshot.ts';
import type { LocalMachine } from '../process/local-machine.ts';
import type { Environment } from '../process/machine.ts';
import { capOf, type Settings } from '../settings/schema.ts';
import type { SettingsFile } from '../settings/settings-file.ts';
import type { Database } from '../store/sqlite.ts';
import { Alerts } from './alerts/alerts.ts';
import { Notifier } from './alerts/notifier.ts';
import type { Events } from '../core/tasks/events.ts';
import { Finder } from '../features/history/finder.ts';
import { History } from '../features/history/history.ts';
import { Inbox } from '../core/inbox/inbox.ts';
import { Waits } from '../core/waits/waits.ts';
import { Machines } from '../core/machines.ts';
import { Meetings } from '../features/meetings/meetings.ts';
import { RoundViews } from '../features/meetings/round-views.ts';
import { Rounds } from '../features/meetings/rounds.ts';
import { Prompts } from '../core/tasks/prompts.ts';
import { Cooldowns } from '../core/roster/cooldowns.ts';
import { Roster } from '../core/roster/roster.ts';
import { Scheduler } from '../core/tasks/scheduler.ts';
import { Bosses } from '../features/screens/bosses.ts';
import { Holds } from '../core/seats/taken-over.ts';
import { Screens } from '../features/screens/screens.ts';
import { TakeOver } from '../features/screens/take-over.ts';
import { Dispatcher } from '../core/tasks/dispatcher.ts';
import { Forwards } from '../core/tasks/forwards.ts';
import { Invocations } from '../core/tasks/invocations.ts';
import { Messages } from '../core/tasks/messages.ts';
import { Runner } from '../core/tasks/runner.ts';
import { SeatMessages } from '../features/messages/seat-messages.ts';
import { SeatPool } from '../core/seats/seat-pool.ts';
import { Tasks } from '../core/tasks/tasks.ts';
import { Handover } from '../features/handover/handover.ts';
import { Workspaces } from '../core/workspaces.ts';
import { WorktreeActions } from '../features/worktrees/actions.ts';
import { Worktrees } from '../features/worktrees/worktrees.ts';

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
