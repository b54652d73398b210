import { isDeepStrictEqual } from 'node:util';
import { limits } from '../../protocol/limits.ts';
import { differsVisibly, type TranscriptEvent } from '../../protocol/transcript.ts';
import type { Statement } from '../../store/sqlite.ts';
import { dropBatch, saveBatch, type Batch } from '../../store/transcripts.ts';
import { jsonBytes } from '../../text/bytes.ts';

const batchBytes = 32 * 1024;
// A piece is at most this long, so no batch is much over `batchBytes`.
const piecePattern = /[^]{1,8192}/gu;

type SizedBatch = Batch & { bytes: number };

/** Events that describe current state. A viewer needs the latest of each type, however old it is. */
type Standing = Extract<TranscriptEvent, { type: 'brief' | 'plan' | 'context' }>;

/** Adds an event to a list, joining it to the last where both are pieces of one stream. */
export function appendEvent(events: TranscriptEvent[], event: TranscriptEvent): void {
  const at = isStream(event) ? events.findLastIndex(({ type }) => type !== 'plan' && type !== 'context') : -1;
  const last = events[at];
  if (last && isStream(last) && isStream(event) && last.type === event.type) {
    events[at] = { type: last.type, text: last.text + event.text };
  } else events.push(event);
}

function isStanding(event: TranscriptEvent): event is Standing {
  return event.type === 'brief' || event.type === 'plan' || event.type === 'context';
}

export function isStream(
  event: TranscriptEvent,
): event is Extract<TranscriptEvent, { type: 'text' | 'thinking' | 'terminal' }> {
  return event.type === 'text' || event.type === 'thinking' || event.type === 'terminal';
}

/** Joins batches into one list, with a notice at each gap. Repeats of a standing event are dropped. */
export function eventsOf(batches: Batch[]): TranscriptEvent[] {
  const events: TranscriptEvent[] = [];
  const standing = new Map<Standing['type'], Standing>();
  let expected = 0;
  for (const batch of batches) {
    if (batch.firstSeq !== expected)
      events.push({ type: 'notice', text: 'Part of this long transcript is left out here.' });
    for (const event of batch.events) {
      if (isStanding(event)) {
        if (isDeepStrictEqual(event, standing.get(event.type))) continue;
        standing.set(event.type, event);
      }
      if (event.type === 'brief') events.unshift(event);
      else appendEvent(events, event);
    }
    expected = batch.nextSeq;
  }
  return events;
}

/** A live task's numbered events. Past the stored limit the middle is dropped, so the start and the end both stay. */
export class Transcript {
  private open: SizedBatch = { firstSeq: 0, nextSeq: 0, events: [], bytes: 0 };
  private readonly recent: SizedBatch[] = [];
  private recentBytes = 0;
  private headBytes = 0;
  private readonly tail: { firstSeq: number; bytes: number }[] = [];
  private tailBytes = 0;
  private readonly unsaved = new Map<number, Batch>();
  private dropped: number[] = [];
  /** The latest standing event of each type, with the latest batch that contains it. */
  private readonly standing = new Map<Standing['type'], { event: Standing; batch: SizedBatch }>();

  constructor(
    private readonly taskId: string,
    private readonly publish: (seq: number, event: TranscriptEvent) => void,
  ) {}

  add(event: TranscriptEvent): void {
    if (isStanding(event) && !this.replaceStanding(event)) return;
    const pieces = isStream(event)
      ? (event.text.match(piecePattern) ?? []).map((text) => ({ ...event, text }))
      : [event];
    for (const piece of pieces) {
      appendEvent(this.open.events, piece);
      this.open.bytes += jsonBytes(piece);
      const seq = this.open.nextSeq++;
      if (this.open.bytes >= batchBytes) this.seal();
      this.publish(seq, piece);
    }
  }

  /** For a transcript that an earlier supervisor began. Call it before `add`. */
  continueAt(seq: number): void {
    this.open.firstSeq = this.open.nextSeq = seq;
  }

  /** The end of the transcript, for a viewer. */
  snapshot(): Batch[] {
    return [...this.recent, this.open];
  }

  /** The writes that the store still needs. Each is returned once. */
  takeWrites(): Statement[] {
    this.seal();
    const writes = [
      ...this.dropped.map((firstSeq) => dropBatch(this.taskId, firstSeq)),
      ...[...this.unsaved.values()].map((batch) => saveBatch(this.taskId, batch)),
    ];
    this.dropped = [];
    this.unsaved.clear();
    return writes;
  }

  /**
   * Returns whether the event is a change. A batch keeps only the last event of each type, however often a CLI reports.
   */
  private replaceStanding(event: Standing): boolean {
    const { event: known, batch } = this.standing.get(event.type) ?? {};
    if (known?.type === 'context' && event.type === 'context' && !differsVisibly(known, event)) return false;
    if (isDeepStrictEqual(known, event)) return false;
    if (known && batch === this.open) {
      batch.events.splice(batch.events.lastIndexOf(known), 1);
      batch.bytes -= jsonBytes(known);
    }
    this.standing.set(event.type, { event, batch: this.open });
    return true;
  }

  /**
   * A snapshot has only the last batches, both here and in the store. So a standing event whose batch drops out of the
   * snapshot is repeated in the newest batch.
   */
  private keepRecent(batch: SizedBatch): void {
    this.recent.push(batch);
    this.recentBytes += batch.bytes;
    while (this.recentBytes > limits.snapshotBytes && this.recent.length > 1) {
      const oldest = this.recent.shift()!;
      this.recentBytes -= oldest.bytes;
      for (const held of this.standing.values()) {
        if (held.batch !== oldest) continue;
        const bytes = jsonBytes(held.event);
        held.batch = batch;
        batch.events.unshift(held.event);
        batch.bytes += bytes;
        this.recentBytes += bytes;
      }
    }
  }

  private seal(): void {
    const batch = this.open;
    if (batch.events.length === 0) return;
    this.open = { firstSeq: batch.nextSeq, nextSeq: batch.nextSeq, events: [], bytes: 0 };
    this.unsaved.set(batch.firstSeq, batch);
    this.keepRecent(batch);

    if (this.headBytes < limits.transcriptBytes / 2) {
      this.headBytes += batch.bytes;
      return;
    }
    this.tail.push({ firstSeq: batch.firstSeq, bytes: batch.bytes });
    this.tailBytes += batch.bytes;
    while (this.tail.length > 0 && this.headBytes + this.tailBytes > limits.transcriptBytes) {
      const { firstSeq, bytes } = this.tail.shift()!;
      this.tailBytes -= bytes;
      if (!this.unsaved.delete(firstSeq)) this.dropped.push(firstSeq);
    }
  }
}
