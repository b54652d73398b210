import type { Round } from '../../protocol/meeting.ts';
import type { Timeline } from '../../protocol/timeline.ts';
import { label, spread } from '../../render/rows.ts';
import { ownerOf } from '../../render/wording.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { panel } from '../components/panel.tsx';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import type { Place } from './place.ts';
import { lookOfTurn, turnIn } from './turns.ts';

type Member = Timeline['members'][number];

/** A round's column has words, or where not all have room for them, only marks. */
const [wordColumns, markColumns] = [14, 5];
const columnsForProvider = 70;

/** A lane for each member, and a column for each round. */
export class TimelinePanel {
  private readonly lanes = new ListCursor<Member>(({ id }) => id);
  private readonly columns = new ListCursor<Round>(({ round_id }) => round_id);

  constructor(
    private readonly room: Room,
    private readonly place: Place,
  ) {}

  draw(area: Rect, { card, review, members, rounds }: Timeline): Drawing {
    const { place } = this;
    const { palette } = this.room;
    const { member: selected, round: current } = place;
    const inner = inside(area);
    this.lanes.setItems(members);
    this.lanes.select(selected?.id ?? '');
    const lanes = this.lanes.window(inner.height - 1);

    const idColumns = Math.min(Math.floor(inner.width / 4), Math.max(...members.map(({ id }) => id.length)));
    const asides = members.map(({ id, provider }) =>
      inner.width < columnsForProvider || id.startsWith(provider) ? '' : label(provider, 12),
    );
    const nameColumns = idColumns + Math.max(...asides.map((aside) => (aside ? widthOf(aside) + 1 : 0))) + 4;
    const room = inner.width - nameColumns;
    const hasWords = rounds.length * wordColumns <= room;
    this.columns.setItems(rounds);
    this.columns.select(current?.round_id ?? '');
    const shown = this.columns.window(hasWords ? rounds.length : 1 + Math.floor((room - wordColumns) / markColumns));
    const columns = shown.items.map((round) => ({
      round,
      width: hasWords || round === current ? wordColumns : markColumns,
    }));

    const heads = columns.map(({ round, width }) => {
      const name = width === wordColumns ? t('Round {round}', { round: round.round }) : `${round.round}`;
      const text = fitToWidth(`${name}${round.order === 'serial' ? '↓' : ''}`, width);
      return palette[round === current ? 'heading' : 'quiet'](text);
    });
    const rows = lanes.items.map((member) => {
      const name = fitToWidth(`${member === selected ? '▸' : ' '} ${member.id}`, idColumns + 2);
      const aside = fitToWidth(` ${asides[members.indexOf(member)]}`, nameColumns - idColumns - 2);
      const cells = columns.map(({ round, width }) =>
        this.cell(round, member, width, member === selected && round === current),
      );
      return palette[member === selected ? 'accent' : 'plain'](name) + palette.quiet(aside) + cells.join('');
    });

    const { host } = card.workspace;
    const owner = ownerOf(host && label(host, 12));
    const terms = palette.quiet(review ? `${t('with review')} · ${owner}` : owner);
    const hidden = Object.entries({ '↑': lanes.above, '↓': lanes.below, '←': shown.above, '→': shown.below });
    const more = hidden.flatMap(([arrow, count]) => (count > 0 ? `${arrow} ${count}` : [])).join('  ');
    const roundAt = (column: number): Round | undefined => {
      let end = nameColumns;
      return column < end ? undefined : columns.find(({ width }) => (end += width) > column)?.round;
    };
    const grid = [' '.repeat(nameColumns) + (heads.join('') || palette.quiet(t('No rounds yet.'))), ...rows];
    return panel({
      area,
      palette,
      title: card.title,
      state: terms,
      corner: palette.quiet(more),
      // Ink is slow on hundreds of styled cells.
      patch: () => grid,
      targets: [
        {
          area: inner,
          click: ({ row, column }) => place.select(lanes.items[row - 1]?.id, roundAt(column)?.round),
          wheel: (by) => place.stepRound(Math.sign(by)),
        },
      ],
    });
  }

  private cell(round: Round, member: Member, width: number, isSelected: boolean): string {
    const { palette, state } = this.room;
    const turn = turnIn(round, member.id);
    const { glyph, word, tone } = turn ? lookOfTurn(turn, state) : ({ glyph: '·', word: '', tone: 'quiet' } as const);
    const text = width === wordColumns ? label(`${glyph} ${word}`, width - 1) : glyph;
    return spread(palette[isSelected ? 'selected' : tone](text), '', width);
  }
}
