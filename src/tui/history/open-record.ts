import type { Hit, TaskDetails } from '../../protocol/history-requests.ts';
import type { Minutes } from '../../protocol/meeting.ts';
import { Pane } from '../../render/pane.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { Reader } from '../reader/reader.tsx';
import type { Room } from '../room.ts';
import { factRows } from './facts.ts';
import { joined } from './joined.ts';
import { answerParts, minutesParts } from './record-content.ts';

/** The store has bounded it already. */
const whole = { entries: 1_000_000, characters: Infinity };

/** A reader of a whole transcript, or of a meeting's minutes, that opens at the hit's match. */
export function recordReader(room: Room, hit: Hit, record: TaskDetails | Minutes): Reader {
  const { palette } = room;
  let pane: Pane | undefined;

  function ofTask({ invocation, transcript }: TaskDetails, columns: number): Scrollable {
    if (!pane) {
      const opened = new Pane(invocation.cwd, palette, () => pane && room.streamed(), whole);
      opened.apply({ reset: true, events: transcript });
      pane = opened;
    }
    // A CLI can give an answer that it never streamed, and a long transcript has lost its middle.
    const answer = invocation.output?.trim() ?? '';
    const isTold = transcript.some((event) => event.type === 'text' && event.text.includes(answer));
    return joined([
      [''],
      pane.content({ columns, zoomed: true }),
      ...(isTold ? [] : answerParts(answer, columns, palette)),
    ]);
  }

  const { text = '', marks = [] } = hit.snippet ?? {};
  return new Reader(room, {
    title: hit.title,
    query: marks[0] && text.slice(...marks[0]),
    content: (columns) =>
      'messages' in record
        ? joined([factRows(hit, {}, columns, palette), ...minutesParts(record, columns, palette)])
        : joined([factRows(hit, record, columns, palette), ofTask(record, columns)]),
    onHide() {
      pane?.dispose();
      pane = undefined;
    },
  });
}
