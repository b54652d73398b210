// A snapshot of a seat's whole transcript. It does not update while the seat keeps working.
import type { TaskDetails } from '../../protocol/history.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import { Pane } from '../../render/pane.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { safeText } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import type { Room, SeatTarget } from '../room.ts';
import { Reader } from './reader.ts';

const bounds = { entries: 200_000, characters: 16 * 1024 * 1024 };

/** Opens the reader before the text has loaded, so that keys typed meanwhile go to the search box. */
export function openScrollback(target: SeatTarget, mode: 'search' | 'copy'): void {
  const { room, task } = target;
  let events: TranscriptEvent[] | undefined;
  let pane: Pane | undefined;
  const reader: Reader = new Reader(room, {
    title: `${task.title} · ${t('scrollback')}`,
    start: 'end',
    placeFromEnd: target.placeFromEnd(),
    mode,
    content(columns): Scrollable | undefined {
      if (!events) return undefined;
      if (!pane) {
        const made = new Pane(task.cwd, room.palette, () => pane === made && reader.refresh(), bounds);
        made.apply({ reset: true, events });
        pane = made;
      }
      return pane.content({ columns, zoomed: true });
    },
    onHide() {
      pane?.dispose();
      pane = undefined;
    },
  });
  room.open(reader);
  const loading = eventsOfSeat(target);
  loading.catch(() => reader.close());
  room.attempt(loading, (loaded) => {
    events = loaded;
    reader.refresh();
  });
}

/** Copies the task's answer. For a running task, copies the latest text so far. */
export function copyAnswer({ room, shown }: SeatTarget): void {
  room.attempt(detailsOf(room, shown.invocation_id), ({ invocation, transcript }) => {
    const answer = invocation.output ?? transcript.findLast((event) => event.type === 'text')?.text ?? '';
    if (answer.trim()) room.copy(safeText(answer));
    else room.say({ glyph: '–', word: t('There is no answer to copy yet.'), tone: 'quiet' });
  });
}

async function detailsOf({ link }: Room, id: string): Promise<TaskDetails> {
  return (await link.request('show', { id })) as TaskDetails;
}

/**
 * The ids of the seat's tasks, oldest first, including old tasks of the thread that the room has no card for. For a
 * pipeline, the reviews and landings are included too.
 */
function tasksOfSeat({ room: { state }, task: latest, shown }: SeatTarget): string[] {
  const parts = state.lineup.partsOf(latest);
  const known = [...state.tasks.values()].filter((task) => task.seat_id === shown.seat_id || parts.includes(task));
  known.sort((one, other) => one.created_at - other.created_at);
  const older = known.flatMap(({ earlier = [] }) => earlier).filter((id) => !state.tasks.has(id));
  const ids = known.map(({ invocation_id }) => invocation_id);
  // Use the thread's own order, unless its tasks are mixed with a pipeline's other parts.
  const thread = [...(shown.earlier ?? []), shown.invocation_id];
  return ids.every((id) => thread.includes(id)) ? thread : [...new Set([...older, ...ids])];
}

/** Loads transcripts from the latest task backwards, until they exceed `bounds`. */
async function eventsOfSeat(target: SeatTarget): Promise<TranscriptEvent[]> {
  const transcripts: TranscriptEvent[][] = [];
  let characters = 0;
  for (const id of tasksOfSeat(target).reverse()) {
    const details = characters > bounds.characters ? undefined : await unlessPruned(target, id);
    if (!details) {
      transcripts.unshift([{ type: 'notice', text: t('… earlier output is not shown') }]);
      break;
    }
    transcripts.unshift(details.transcript);
    characters += JSON.stringify(details.transcript).length;
  }
  return transcripts.flat();
}

/** An earlier task may have been pruned since the card named it. */
function unlessPruned({ room, shown }: SeatTarget, id: string): Promise<TaskDetails | undefined> {
  return detailsOf(room, id).catch((error: unknown) => {
    if (id === shown.invocation_id || !(error instanceof Refusal) || error.code !== 'not_found') throw error;
    return undefined;
  });
}
