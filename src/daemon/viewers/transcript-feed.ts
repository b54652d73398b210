import { nextStreamTick } from '../../core/seats/stream-pace.ts';
import type { Events } from '../../core/tasks/events.ts';
import { withOutcome } from '../../core/tasks/outcome.ts';
import type { Tasks } from '../../core/tasks/tasks.ts';
import { appendEvent, eventsOf, isStream } from '../../core/tasks/transcript.ts';
import { limits } from '../../protocol/limits.ts';
import type { TranscriptUpdate } from '../../protocol/room.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import type { Database } from '../../store/sqlite.ts';
import { lastBatches } from '../../store/transcripts.ts';
import { jsonBytes } from '../../text/bytes.ts';
import { coalesce } from './coalesce.ts';

/** A larger backlog is sent at once, or a fast stream would look like a slow viewer. */
const eagerBytes = 16 * 1024;

interface Parts {
  database: Database;
  tasks: Tasks;
  events: Events;
}

/** Sends a transcript's tail, then new events. A slow viewer gets a new snapshot. Call the result to stop. */
export function feedTranscript(
  { database, tasks, events }: Parts,
  taskId: string,
  send: (update: TranscriptUpdate) => Promise<void>,
): () => void {
  let backlog: { events: TranscriptEvent[]; bytes: number; nextSeq: number } | undefined;
  let isStopped = false;
  let awaitsTick = false;

  const wake = coalesce(async () => {
    if (isStopped) return;
    const due = backlog;
    backlog = { events: [], bytes: 0, nextSeq: 0 };
    if (due) {
      if (due.events.length > 0)
        await send({ invocation_id: taskId, reset: false, next_seq: due.nextSeq, events: due.events });
      return;
    }
    const live = tasks.live.get(taskId);
    const batches = live?.transcript.snapshot() ?? (await lastBatches(database, taskId, limits.snapshotBytes));
    const ended = !live && batches.length > 0 ? await tasks.find(taskId) : undefined;
    await send({
      invocation_id: taskId,
      reset: true,
      next_seq: batches.at(-1)?.nextSeq ?? 0,
      events: ended ? withOutcome(eventsOf(batches), ended) : eventsOf(batches),
    });
  });

  const onEvent = (id: string, seq: number, event: TranscriptEvent): void => {
    if (id !== taskId) return;
    if (backlog) {
      appendEvent(backlog.events, event);
      backlog.bytes += jsonBytes(event);
      backlog.nextSeq = seq + 1;
      if (backlog.bytes > limits.snapshotBytes) backlog = undefined;
    }
    // Stream pieces are batched. Any other event is sent at once, with the waiting pieces.
    if (!isStream(event) || !backlog || backlog.bytes > eagerBytes) return wake();
    if (awaitsTick) return;
    awaitsTick = true;
    void nextStreamTick().then(() => {
      awaitsTick = false;
      wake();
    });
  };

  events.on('transcript', onEvent);
  wake();
  return () => {
    isStopped = true;
    events.off('transcript', onEvent);
  };
}
