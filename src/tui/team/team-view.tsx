import type { Board } from '../../protocol/team.ts';
import { wrapParagraph } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import { combined } from '../components/combined.tsx';
import { Rows, welcome } from '../components/rows.tsx';
import { bind, keyFor, type LiveBinding } from '../input/key-table.ts';
import { bottomOf, splitAt, type Rect } from '../layout.ts';
import type { Drawing, Need, Room, Stage, View } from '../room.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import { teamKeys } from './keys.ts';
import { Lead } from './lead.ts';
import { cardPanel, departmentsPanel, nodesPanel } from './panels.ts';
import { Place } from './place.ts';
import { lookOf, topicWords } from './wording.ts';

/** From this width on, the card is beside the nodes and departments. Below it, the nodes need the whole width. */
const wideColumns = 140;
const smallestPanel = 3;

type Areas = Partial<Record<'nodes' | 'departments', Rect>> & { card: Rect };

/** When the area is too short, only the card is shown. */
function layOut(area: Rect, nodes: number, departments: number): Areas {
  const { width, height } = area;
  if (height < 3 * smallestPanel) return { card: area };
  if (width >= wideColumns) {
    const [side, card] = splitAt(area, Math.min(84, Math.max(76, Math.round(width * 0.5))));
    const lower = bottomOf(side, Math.min(Math.max(1, departments) + 2, height >> 1));
    return { nodes: { ...side, height: height - lower.height }, departments: lower, card };
  }
  const band = { ...area, height: Math.min(Math.max(1, nodes) + 2, Math.round(height * 0.42)) };
  return { nodes: band, card: bottomOf(area, height - band.height) };
}

/** One team's nodes and departments, and the card of the selected node. */
export class TeamView implements View {
  readonly title = 'Team';
  private readonly place: Place;
  private readonly card = new ScrollArea();
  private readonly departments = new ScrollArea();
  private shownCard?: string;
  private isShown = false;

  constructor(private readonly room: Room) {
    this.place = new Place(room);
  }

  get needs(): Need[] {
    return this.place.stopped.map((item) => {
      const { id, node, gate } = item;
      const { glyph, word, tone } = lookOf(item);
      return {
        id: gate?.gate_id ?? id,
        title: node?.title ?? t('A change to the team'),
        look: { glyph, word: gate ? topicWords(gate.topic) : word, tone },
        since: gate?.opened_at ?? node?.updated_at,
      };
    });
  }

  keys(): LiveBinding[] {
    const { room, place, card } = this;
    const { board } = place;
    return board ? bind(teamKeys, { room, place, board, card, lead: new Lead(room, place, board) }) : [];
  }

  reveal(id: string): void {
    this.place.reveal(id);
  }

  hide(): void {
    this.isShown = false;
  }

  draw({ area }: Stage): Drawing {
    const { place } = this;
    if (!this.isShown) place.refresh();
    this.isShown = true;
    const { board, teams } = place;
    if (!board) {
      const paragraphs = [
        t('A team runs a long project as departments, with audits, and gates that only you can pass.'),
        t('Run `seatmux team init` in your project, or ask a boss to propose a team.'),
      ];
      return welcome(area, t('No team yet.'), paragraphs, this.room.palette);
    }
    return {
      ...combined(this.team(area, board)),
      place:
        teams.length > 1
          ? t('team {number}/{all}', { number: teams.indexOf(board) + 1, all: teams.length })
          : undefined,
    };
  }

  private team(area: Rect, board: Board): Drawing[] {
    const { place } = this;
    const { palette } = this.room;
    const { items, selected } = place.list;
    const fault = (board.fault ? [board.fault] : (board.warnings ?? []))
      .flatMap((text) => wrapParagraph(`△ ${text}`, area.width - 2))
      .slice(0, Math.min(6, area.height - smallestPanel));
    const { nodes, departments, card } = layOut(
      bottomOf(area, area.height - fault.length),
      items.length,
      board.departments.length,
    );
    const cardId = `${selected?.id} ${selected?.gate?.gate_id}`;
    if (cardId !== this.shownCard) this.card.rewind();
    this.shownCard = cardId;
    const start = t('Ask a boss to lead the team, or lead it yourself: {key} dispatches a node.', {
      key: keyFor('team.new'),
    });
    return [
      {
        element: (
          <Rows
            area={{ ...area, left: area.left + 1, width: area.width - 2, height: fault.length }}
            rows={fault.map(palette.attention)}
          />
        ),
      },
      nodes && nodesPanel(nodes, place, board, this.room, !departments),
      departments && departmentsPanel(departments, board, this.departments, palette),
      selected
        ? cardPanel(card, selected, this.card, palette)
        : !board.fault && welcome(card, t('The team is ready.'), [start], palette),
    ].flatMap((part) => part || []);
  }
}
