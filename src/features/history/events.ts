import { maskedRecord } from '../../core/secrets.ts';
import { outcomeOf } from '../../core/tasks/outcome.ts';
import { fromNow, type EventPage, type HistoryEvent } from '../../protocol/events.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { eventsFrom, lastPlace, type EventRow, type Place } from '../../store/events.ts';
import type { Database } from '../../store/sqlite.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import { abridged } from '../../text/bytes.ts';

const pageSize = 200;
const next = `Leave out --since to read all that is kept, or give --since ${fromNow} for new events only.`;

/** The next page of events. With `follow`, waits until there is an event or `signal` aborts. */
export async function readEvents(
  database: Database,
  { since, follow }: Params<'events'>,
  signal: AbortSignal,
): Promise<EventPage> {
  // Return at once, so that a follower has a real cursor before it can lose its connection.
  if (since === fromNow) return { events: [], cursor: cursorOf(await lastPlace(database)) };
  let wake = (): void => {};
  const onChange = (): void => wake();
  database.commitListeners.add(onChange);
  signal.addEventListener('abort', onChange);
  try {
    for (;;) {
      const changed = new Promise<void>((resolve) => (wake = resolve));
      const page = await pageAfter(database, since);
      if (page.events.length > 0 || !follow || since === undefined || signal.aborted) return page;
      await changed;
    }
  } finally {
    database.commitListeners.delete(onChange);
  }
}

async function pageAfter(database: Database, cursor: string | undefined): Promise<EventPage> {
  const place = cursor === undefined ? undefined : parseCursor(cursor);
  const [first, ...rows] = await eventsFrom(database, place?.seq ?? 0, pageSize + 1);
  if (first && place && first.seq > place.seq)
    throw new Refusal('cursor_expired', `Events after ${cursor} have been pruned, or it is from another history.`, {
      next,
    });
  if (!first || (place && first.mark !== place.mark)) {
    const message = `The cursor ${cursor} is not from this history. It is another home's, or the history was deleted or put back from a copy.`;
    throw new Refusal('cursor_expired', message, { next });
  }
  return { events: rows.map(eventOf), cursor: cursorOf(rows.at(-1) ?? first) };
}

const cursorOf = ({ seq, mark }: Place): string => `${seq}-${mark}`;

function parseCursor(cursor: string): Place {
  const [, seq, mark] = /^([1-9]\d{0,14})-([\da-f]{8})$/.exec(cursor) ?? [];
  if (mark) return { seq: Number(seq), mark };
  throw new Refusal('invalid_argument', `${JSON.stringify(abridged(cursor, 100))} is not a cursor.`, {
    next: `Give the "cursor" of the last event that you have read, such as 42-9f3c01ab. ${next}`,
  });
}

function eventOf(row: EventRow): HistoryEvent {
  const { type, work_id, facts, task } = row;
  const { waiting, review, prompt, closed, round } = facts ?? {};
  const details = maskedRecord({
    ...(task && namesOf(task)),
    // A review is added to a task after it has ended, so use the review as it was at the time of the event.
    ...(task && type === 'task_ended' && endOf({ ...task, review: review ?? undefined })),
    ...(waiting && { waiting: { on: waiting.on, until: waiting.until ? isoTime(waiting.until) : undefined } }),
    ...prompt,
    ...closed,
    ...(round && { ...round, group_id: work_id! }),
  });
  return { cursor: cursorOf(row), at: isoTime(row.at), type: type!, ...details };
}

function namesOf({ id, job, owner, workspace_id, title, provider, machine, cwd }: TaskRecord): Partial<HistoryEvent> {
  const part = owner?.part_of !== undefined && owner.part_of !== id && { part_of: owner.part_of, step: owner.step };
  return {
    invocation_id: id,
    kind: job ?? 'task',
    ...part,
    conversation_id: workspace_id,
    title,
    provider,
    machine,
    cwd,
  };
}

function endOf(task: TaskRecord): Partial<HistoryEvent> {
  const { status, error, usage, landed, cancelled_by } = task;
  return { status, outcome: outcomeOf(task), error, usage, landed, cancelled_by };
}

const isoTime = (ms: number): string => new Date(ms).toISOString();
