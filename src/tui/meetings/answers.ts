import type { Round, SeatRun } from '../../protocol/meeting.ts';
import { markdownContent } from '../../render/markdown.ts';
import { wrapParagraph } from '../../render/rows.ts';
import type { Scrollable } from '../../render/viewport.ts';
import { t } from '../../text/words.ts';
import { panel } from '../components/panel.tsx';
import { keyFor, type Scroller } from '../input/key-table.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room } from '../room.ts';
import { LivePanes } from '../sheets/live-panes.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import type { Place } from './place.ts';
import type { Opening, Openings } from './texts.ts';
import { causeOf, lookOfTurn } from './turns.ts';

const smallest = { width: 38, height: 6 };

interface ShownAnswer {
  scroll: ScrollArea;
  laid?: { opening: Opening; columns: number; content: Scrollable };
}

/** A round's answers: side by side for a parallel round, and stacked for a serial one. */
export class Answers implements Scroller {
  private readonly panes: LivePanes;
  /** The answers that are in view, by message id. */
  private byMessage = new Map<string | undefined, ShownAnswer>();

  constructor(
    private readonly room: Room,
    private readonly place: Place,
    private readonly openings: Openings,
  ) {
    // Omit the brief from the panes: the round's task is already shown above the tiles.
    this.panes = new LivePanes(room, 'brief');
  }

  scroll(by: number, unit: 'rows' | 'pages'): void {
    this.byMessage.get(this.place.turn?.message_id)?.scroll.scroll(by, unit);
  }

  hide(): void {
    this.panes.keepOnly([]);
    for (const answer of this.byMessage.values()) answer.laid = undefined;
  }

  draw(area: Rect, round: Round): Drawing[] {
    const { place } = this;
    const isAcross = round.order === 'parallel';
    const lanes = place.timeline?.members.map(({ id }) => id) ?? [];
    const turns = isAcross
      ? round.seats.toSorted((a, b) => lanes.indexOf(a.seat_id) - lanes.indexOf(b.seat_id))
      : round.seats;
    const fit = Math.max(1, Math.floor(isAcross ? area.width / smallest.width : area.height / smallest.height));
    const at = Math.max(0, turns.indexOf(place.turn!));
    const first = Math.max(0, Math.min(at - (at % fit), turns.length - fit));
    const shown = turns.slice(first, first + fit);

    this.panes.keepOnly(shown.flatMap(({ status, invocation_id = '' }) => (status === 'running' ? invocation_id : [])));
    this.byMessage = new Map(
      shown.map(({ message_id }) => [message_id, this.byMessage.get(message_id) ?? { scroll: new ScrollArea() }]),
    );
    const edge = (index: number): number => Math.round(((isAcross ? area.width : area.height) * index) / shown.length);
    return shown.map((turn, index) => {
      const [start, length] = [edge(index), edge(index + 1) - edge(index)];
      const share = isAcross ? { left: area.left + start, width: length } : { top: area.top + start, height: length };
      const count = turns.length > fit ? `${first + index + 1}/${turns.length}` : '';
      return this.tile({ ...area, ...share }, turn, count);
    });
  }

  private tile(area: Rect, turn: SeatRun, count: string): Drawing {
    const { place } = this;
    const { palette, state } = this.room;
    const inner = inside(area);
    const isSelected = turn === place.turn;
    const { glyph, word, tone } = lookOfTurn(turn, state);
    const task = turn.status === 'running' ? state.tasks.get(turn.invocation_id ?? '') : undefined;
    const pane = task && this.panes.of(task);
    const { rows, more } = this.inside(turn, inner);
    return panel({
      area,
      palette,
      tone: isSelected ? 'accent' : 'border',
      title: `${isSelected ? '▸ ' : ''}${turn.seat_id}`,
      titleTone: isSelected ? 'accent' : 'strong',
      state: palette[tone](`${glyph} ${word}`),
      foot: count,
      corner: palette.quiet(more),
      patch: () => pane?.visible({ columns: inner.width, rows: inner.height, zoomed: false }).rows ?? rows,
      targets: [
        {
          area,
          click: () => place.select(turn.seat_id),
          wheel: (by) => this.byMessage.get(turn.message_id)?.scroll.scroll(by, 'rows'),
        },
      ],
    });
  }

  /** For a member that is not speaking: its answer, or why there is none. */
  private inside({ message_id, error, status }: SeatRun, { width, height }: Rect): { rows: string[]; more: string } {
    const { palette } = this.room;
    const opening = message_id === undefined ? undefined : this.openings.of(message_id);
    const answer = this.byMessage.get(message_id);
    if (!opening || !answer) {
      const why = status === 'pending' ? t('Speaks after the earlier answers are recorded.') : causeOf(error?.message);
      return { rows: wrapParagraph(why, width).map(palette.quiet), more: '' };
    }
    if (answer.laid?.opening !== opening || answer.laid.columns !== width)
      answer.laid = { opening, columns: width, content: markdownContent(opening.text, width, palette) };
    const { rows, moreBelow } = answer.scroll.visible(answer.laid.content, height);
    return {
      rows,
      more: moreBelow
        ? t('↓ more below')
        : opening.isCut
          ? t('{key} reads the rest', { key: keyFor('meeting.read') })
          : '',
    };
  }
}
