import { isPerson, type Caller } from '../../core/caller.ts';
import { promptForViewer, type PendingPrompt } from '../../core/tasks/pending-prompt.ts';
import { findMeeting } from '../../features/meetings/entries.ts';
import type { Decision } from '../../protocol/prompt.ts';
import type { RoomUpdate } from '../../protocol/room.ts';
import { historyWarning } from '../../settings/history-warning.ts';
import type { FlowRecord } from '../../store/flows.ts';
import { newestMeetings } from '../../store/meetings.ts';
import { tasksById, type TaskRecord } from '../../store/tasks.ts';
import type { Supervisor } from '../supervisor.ts';
import { coalesce } from './coalesce.ts';
import { Progress, tickMs } from './progress.ts';

const recentLimit = 100;
const backlogLimit = 2000;

type Parts = Pick<
  Supervisor,
  | 'home'
  | 'database'
  | 'settings'
  | 'events'
  | 'tasks'
  | 'prompts'
  | 'takenOver'
  | 'seatMessages'
  | 'rounds'
  | 'cards'
  | 'screens'
  | 'workStates'
>;

interface Viewer {
  caller: Caller;
  /** Limits the feed to these tasks and meetings. */
  only?: string[];
  send: (update: RoomUpdate) => Promise<void>;
}

type Subject = Pick<TaskRecord, 'id' | 'owner'>;

/** Sends a snapshot of the room, then changes. A slow viewer gets a new snapshot. Call the result to stop. */
export function feedRoom(parts: Parts, { caller, only, send }: Viewer): () => void {
  const { home, database, settings, events, tasks, prompts, takenOver, seatMessages, rounds, cards } = parts;
  const { screens, workStates } = parts;
  let needsSnapshot = true;
  const changed = new Map<string, TaskRecord>();
  const meetingIds = new Set<string>();
  /** The seats whose held message has changed. */
  const seatIds = new Set<string>();
  /** The tasks whose worktree has a new work state. */
  const workIds = new Set<string>();
  const opened: PendingPrompt[] = [];
  const closed: RoomUpdate['closed'] = [];
  const progress = only ? undefined : new Progress(database, tasks);
  const caresFor = ({ id, owner }: Subject): boolean =>
    only?.some((prefix) => id.startsWith(prefix) || owner?.part_of?.startsWith(prefix)) ?? true;

  const wake = coalesce(async () => {
    const reset = needsSnapshot;
    needsSnapshot = false;
    const news = { tasks: [...changed.values()], opened: opened.splice(0), closed: closed.splice(0) };
    const due = { meetings: [...meetingIds], seats: [...seatIds], work: [...workIds] };
    for (const each of [changed, meetingIds, seatIds, workIds]) each.clear();
    if (reset) {
      news.opened = [...prompts.open.values()].filter(({ task }) => caresFor(task.record));
      news.closed = [];
      news.tasks = only ? (await cards.recentTasks(0)).filter(caresFor) : await cards.tasksForRoom(recentLimit);
      // Always list a seat that has a held message or is taken over, however old it is.
      due.seats = only ? [] : [...seatMessages.seatsWithMessages, ...takenOver.seatIds];
    }
    const others = [
      ...(await Promise.all(due.seats.map((id) => tasks.lastOnSeat(id)))),
      ...(due.work.length > 0 ? await tasksById(database, due.work) : []).map((task) => tasks.latest(task)),
    ];
    const meetings = reset
      ? (await newestMeetings(database, recentLimit)).filter(caresFor).reverse()
      : await Promise.all(due.meetings.map((id) => findMeeting(database, id)));
    const records = [...new Map([...news.tasks, ...others].map((task) => [task.id, task])).values()];
    if (reset || others.length > 0) records.sort((one, other) => one.created_at - other.created_at);
    const listed = await (only ? cards.ofTasks(records) : cards.ofSeats(records));
    await send({
      reset,
      tasks: listed,
      ...(await progress?.addTo(listed, records, reset)),
      meetings: await cards.ofMeetings(meetings),
      opened: news.opened.map((prompt) => promptForViewer(prompt, isPerson(caller))),
      closed: news.closed,
      screens: isPerson(caller) ? screens.cards : [],
      settings_error: settings.reload(),
      history_warning: historyWarning(home)?.split('\n')[0],
      max_running: settings.current().max_running,
    });
  });

  const note = (task: Subject, add: () => void): void => {
    if (!caresFor(task)) return;
    if (changed.size + opened.length + closed.length > backlogLimit) needsSnapshot = true;
    if (!needsSnapshot) add();
    wake();
  };
  const noteTask = (task: TaskRecord): void => note(task, () => changed.set(task.id, task));
  const onTask = (task: TaskRecord): void => void (progress?.putsOff(task) || noteTask(task));
  const onTick = (due: ReturnType<Progress['tick']>): void => {
    due.tasks.forEach(noteTask);
    if (due.isTodayDue) wake();
  };
  const onOpened = (prompt: PendingPrompt): void => note(prompt.task.record, () => opened.push(prompt));
  const onClosed = ({ task }: PendingPrompt, { prompt_id, decision, by }: Decision): void =>
    note(task.record, () => closed.push({ prompt_id, decision, by }));

  const onFlow = (flow: FlowRecord): void => {
    const seatId = seatMessages.seatOf(flow);
    if (seatId) note(flow, () => seatIds.add(seatId));
    if (flow.kind === rounds.name) note(flow, () => meetingIds.add(flow.id));
  };
  const onWork = (ids: string[]): void => {
    for (const id of ids) workIds.add(id);
    wake();
  };
  const startOver = (): void => {
    needsSnapshot = true;
    wake();
  };

  const listen = (method: 'on' | 'off'): void => {
    events[method]('task', onTask)[method]('flow', onFlow)[method]('handed_over', startOver);
    events[method]('prompt_opened', onOpened)[method]('prompt_closed', onClosed)[method]('settings', wake);
    events[method]('screens', wake)[method]('pruned', startOver);
    if (!only) workStates[method]('changed', onWork);
  };
  listen('on');
  const ticker = progress && setInterval(() => onTick(progress.tick()), tickMs).unref();
  const stopLooking = !only && isPerson(caller) ? workStates.watch(caller) : undefined;
  wake();
  return () => {
    listen('off');
    clearInterval(ticker);
    stopLooking?.();
  };
}
