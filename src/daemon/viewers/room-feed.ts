import type { Decision } from '../../protocol/prompt.ts';
import type { RoomUpdate } from '../../protocol/room.ts';
import { historyWarning } from '../../settings/history-warning.ts';
import type { SettingsFile } from '../../settings/settings-file.ts';
import { newestMeetings, type MeetingRecord } from '../../store/meetings.ts';
import type { Database } from '../../store/sqlite.ts';
import { tasksWithHeldMessages, type TaskRecord } from '../../store/tasks.ts';
import type { Events } from '../../core/tasks/events.ts';
import type { Rounds } from '../../features/meetings/rounds.ts';
import { promptForViewer, type PendingPrompt } from '../../core/tasks/pending-prompt.ts';
import type { Prompts } from '../../core/tasks/prompts.ts';
import type { Holds } from '../../core/seats/taken-over.ts';
import type { Screens } from '../../features/screens/screens.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { cardsOf, meetingCardsOf, recentTasks } from '../../features/history/cards.ts';
import { coalesce } from './coalesce.ts';

const recentLimit = 100;
const backlogLimit = 2000;

interface Parts {
  home: string;
  database: Database;
  settings: SettingsFile;
  tasks: Tasks;
  rounds: Rounds;
  prompts: Prompts;
  screens: Screens;
  holds: Holds;
  events: Events;
}

interface Viewer {
  isPerson: boolean;
  /** The tasks and meetings that it cares for, if not all. */
  only?: string[];
  send: (update: RoomUpdate) => Promise<void>;
}

type Subject = Pick<TaskRecord, 'id' | 'meeting'>;

/** Sends a viewer a snapshot of the room, then its changes. One that lags gets a new snapshot. Call the result to stop. */
export function feedRoom(
  { home, database, settings, tasks, rounds, prompts, screens, holds, events }: Parts,
  { isPerson, only, send }: Viewer,
): () => void {
  let needsSnapshot = true;
  const changed = new Map<string, TaskRecord>();
  const meetings = new Map<string, MeetingRecord>();
  const opened: PendingPrompt[] = [];
  const closed: RoomUpdate['closed'] = [];
  const caresFor = ({ id, meeting }: Subject): boolean =>
    only?.some((prefix) => id.startsWith(prefix) || meeting?.round_id.startsWith(prefix)) ?? true;

  const wake = coalesce(async () => {
    const reset = needsSnapshot;
    needsSnapshot = false;
    const news = {
      tasks: [...changed.values()],
      meetings: [...meetings.values()],
      opened: opened.splice(0),
      closed: closed.splice(0),
    };
    changed.clear();
    meetings.clear();
    if (reset) {
      news.opened = [...prompts.open.values()].filter(({ task }) => caresFor(task.record));
      news.closed = [];
      news.meetings = (await newestMeetings(database, recentLimit)).filter(caresFor).reverse();
      // A message that was not sent stays in sight, however old its seat. So does a seat that the person holds.
      const holding = only
        ? []
        : [
            ...(await tasksWithHeldMessages(database)),
            ...(await Promise.all(holds.taskIds.map((id) => tasks.find(id)))),
          ];
      const recent = (await recentTasks(database, tasks, only ? 0 : recentLimit)).filter(caresFor);
      news.tasks = [...holding.filter(({ id }) => !recent.some((task) => task.id === id)), ...recent];
    }
    await send({
      reset,
      tasks: await cardsOf(database, news.tasks),
      meetings: await meetingCardsOf({ database, rounds, tasks }, news.meetings),
      opened: news.opened.map((prompt) => promptForViewer(prompt, isPerson)),
      closed: news.closed,
      screens: isPerson ? screens.cards : [],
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
  const onTask = (task: TaskRecord): void => note(task, () => changed.set(task.id, task));
  const onOpened = (prompt: PendingPrompt): void => note(prompt.task.record, () => opened.push(prompt));
  const onClosed = ({ task }: PendingPrompt, { prompt_id, decision, by }: Decision): void =>
    note(task.record, () => closed.push({ prompt_id, decision, by }));

  const onMeeting = (meeting: MeetingRecord): void => note(meeting, () => meetings.set(meeting.id, meeting));
  const startOver = (): void => {
    needsSnapshot = true;
    wake();
  };

  const listen = (method: 'on' | 'off'): void => {
    events[method]('task', onTask)[method]('meeting', onMeeting)[method]('handed_over', startOver);
    events[method]('prompt_opened', onOpened)[method]('prompt_closed', onClosed)[method]('settings', wake);
    events[method]('screens', wake)[method]('pruned', startOver);
  };
  listen('on');
  wake();
  return () => listen('off');
}
