// A seat's whole transcript, as it stood when it was asked for. It does not move while the seat works on.
import type { TaskDetails } from '../../protocol/history.ts';
import type { TaskCard } from '../../protocol/room.ts';
import type { TranscriptEvent } from '../../protocol/transcript.ts';
import { Pane } from '../../render/pane.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { safeText } from '../../text/safe-text.ts';
import { t } from '../../text/words.ts';
import type { Room, SeatTarget } from '../room.ts';
import { Reader } from './reader.ts';

const bounds = { entries: 200_000, characters: 16 * 1024 * 1024 };

/** It opens at once, so that what is typed while the text loads goes to the search box. */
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
  const loading = eventsOfSeat(room, target);
  loading.catch(() => reader.close());
  room.attempt(loading, (loaded) => {
    events = loaded;
    reader.refresh();
  });
}

/** A task at work has only the start of its answer. */
export function copyAnswer({ room, shown }: SeatTarget): void {
  room.attempt(detailsOf(room, shown), ({ invocation, transcript }) => {
    const answer = invocation.output ?? transcript.findLast((event) => event.type === 'text')?.text ?? '';
    if (answer.trim()) room.copy(safeText(answer));
    else room.say({ glyph: '–', word: t('There is no answer to copy yet.'), tone: 'quiet' });
  });
}

async function detailsOf({ link }: Room, { invocation_id: id }: TaskCard): Promise<TaskDetails> {
  return (await link.request('show', { id })) as TaskDetails;
}

/** Reads from the latest task back, until there is more than is kept. A pipeline has its reviews and landings too. */
async function eventsOfSeat(room: Room, { task: latest, shown }: SeatTarget): Promise<TranscriptEvent[]> {
  const parts = room.state.lineup.partsOf(latest);
  const tasks = [...room.state.tasks.values()].filter((task) => task.seat_id === shown.seat_id || parts.includes(task));
  const transcripts: TranscriptEvent[][] = [];
  let characters = 0;
  for (const task of tasks.sort((one, other) => one.created_at - other.created_at).reverse()) {
    if (characters > bounds.characters) {
      transcripts.unshift([{ type: 'notice', text: t('… earlier output is not shown') }]);
      break;
    }
    const { transcript } = await detailsOf(room, task);
    transcripts.unshift(transcript);
    characters += JSON.stringify(transcript).length;
  }
  return transcripts.flat();
}
