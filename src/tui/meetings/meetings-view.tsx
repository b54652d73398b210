import type { Timeline } from '../../protocol/timeline.ts';
import { wrapParagraph } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import { combined } from '../components/combined.tsx';
import { CenteredRows, Rows, welcome } from '../components/rows.tsx';
import { bind, keyFor, type LiveBinding } from '../input/key-table.ts';
import { above, bottomOf, splitOffList, type Rect } from '../layout.ts';
import type { Drawing, Need, Room, Stage, View } from '../room.ts';
import { Answers } from './answers.ts';
import { Chair } from './chair.ts';
import { meetingsKeys } from './keys.ts';
import { meetingList } from './meeting-list.ts';
import { Place } from './place.ts';
import { headRows, remarkRows } from './round-text.ts';
import { Openings } from './texts.ts';
import { TimelinePanel } from './timeline.ts';
import { toReview } from './turns.ts';

/** In a narrower room the list is hidden, and the answers take its space. */
const columnsForList = 110;
/** The timeline's borders and its row of rounds. */
const timelineFrame = 3;
const smallestTile = 3;

/** The meetings, and for the selected one its timeline and the entries of one round. */
export class MeetingsView implements View {
  readonly title = 'Meetings';
  readonly hasList = true;
  private readonly place: Place;
  private readonly openings: Openings;
  private readonly timeline: TimelinePanel;
  private readonly answers: Answers;

  constructor(private readonly room: Room) {
    this.place = new Place(room);
    this.openings = new Openings(room);
    this.timeline = new TimelinePanel(room, this.place);
    this.answers = new Answers(room, this.place, this.openings);
  }

  /** Each meeting with answers to review. Revealing one selects the first of those answers. */
  get needs(): Need[] {
    return [...this.room.state.meetings.values()].flatMap(({ group_id, title, last_round, updated_at }) => {
      const count = toReview(last_round).length;
      const word = t('{count} answer to review|{count} answers to review', { count });
      return count > 0 ? { id: group_id, title, look: { glyph: '◆', word, tone: 'urgent' }, since: updated_at } : [];
    });
  }

  keys(): LiveBinding[] {
    const { room, place, answers } = this;
    return bind(meetingsKeys, { place, answers, chair: new Chair(room, place) });
  }

  reveal(id: string): void {
    this.place.reveal(id);
  }

  hide(): void {
    this.answers.hide();
    this.openings.sweep();
  }

  draw({ area, body, docked, now }: Stage): Drawing {
    const { room, place } = this;
    place.keepUp();
    const { items, selected } = place.list;
    const columns = body.width >= columnsForList && items.length > 0 ? splitOffList(body) : undefined;
    const list = columns && meetingList(room, place, above(columns.list, docked), now);
    const rest = columns ? above(columns.rest, docked) : area;
    const parts = [
      ...(list ? [list] : []),
      ...(place.timeline ? this.meeting(rest, place.timeline, now) : [this.nothing(rest)]),
    ];
    this.openings.sweep();
    const position = { number: items.indexOf(selected!) + 1, all: items.length };
    return {
      ...combined(parts),
      place: !list && items.length > 1 ? t('meeting {number}/{all}', position) : undefined,
    };
  }

  /** When the area is too short, the remarks are dropped first, then the answers, then the task. */
  private meeting(area: Rect, timeline: Timeline, now: number): Drawing[] {
    const { openings } = this;
    const { round, notes } = this.place;
    const lanes = Math.min(timeline.members.length, Math.max(2, Math.floor(area.height * 0.47) - timelineFrame));
    const top = { ...area, height: Math.min(area.height, lanes + timelineFrame) };
    const free = area.height - top.height;
    const shape = {
      columns: area.width - 4,
      most: Math.max(1, Math.min(4, Math.floor(free / 7))),
      palette: this.room.palette,
    };
    const head = headRows(round, notes, openings, shape).slice(0, free);
    const remarks = free - head.length > smallestTile + shape.most ? remarkRows(notes, openings, shape) : [];
    const tiles = { ...area, top: top.top + top.height + head.length, height: free - head.length - remarks.length };
    const text = (place: Rect, rows: string[]): Drawing => ({
      element: <Rows area={{ ...place, left: place.left + 2, width: shape.columns }} rows={rows} />,
    });
    const hasTiles = round && tiles.height >= smallestTile;
    if (!hasTiles) this.answers.hide();
    return [
      this.timeline.draw(top, timeline, now),
      text(bottomOf(area, free), round ? head : remarks),
      ...(hasTiles ? [...this.answers.draw(tiles, round), text(bottomOf(area, remarks.length), remarks)] : []),
    ];
  }

  private nothing(area: Rect): Drawing {
    const { palette, state } = this.room;
    const { followed } = this.place;
    this.answers.hide();
    if (followed || !state.hasSnapshot) {
      const rows = wrapParagraph(followed?.error ?? '', Math.min(54, area.width - 4)).map(palette.attention);
      return { element: <CenteredRows area={area} rows={rows} /> };
    }
    const paragraphs = [
      t('In a meeting, several CLIs answer one question, then read and answer each other.'),
      t('Press {key} to start one, or ask a boss to hold one.', { key: keyFor('meeting.new') }),
    ];
    return welcome(area, t('No meetings yet.'), paragraphs, palette);
  }
}
