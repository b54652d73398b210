import type { Timeline, TimelineRound, Turn } from '../../protocol/timeline.ts';
import { costWords } from '../../render/meeting-wording.ts';
import { label, spread } from '../../render/rows.ts';
import { ownerOf } from '../../render/wording.ts';
import { dollars } from '../../text/dollars.ts';
import { shortDuration } from '../../text/duration.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { nextAgeChange } from '../ages.ts';
import { panel } from '../components/panel.tsx';
import { inside, type Rect } from '../layout.ts';
import type { Drawing, Room } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import type { Place } from './place.ts';
import { lookOfTurn, nameOfRound, turnIn } from './turns.ts';

type Member = Timeline['members'][number];

/**
 * A wide column shows a round's gists, times and costs. If not every round fits at that width, only the selected round
 * is wide, and the others show just a status mark.
 */
const [fewestForGists, markColumns] = [44, 5];
const columnsForProvider = 90;
const gap = 2;

/** A lane for each member, and a column for each round. */
export class TimelinePanel {
  private readonly lanes = new ListCursor<Member>(({ id }) => id);
  private readonly columns = new ListCursor<TimelineRound>(({ round_id }) => round_id);

  constructor(
    private readonly room: Room,
    private readonly place: Place,
  ) {}

  draw(area: Rect, timeline: Timeline, now: number): Drawing {
    const { place } = this;
    const { card, members, rounds } = timeline;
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
    // The gap after the last column may fall outside the panel.
    const room = inner.width - nameColumns + gap;
    const allHaveGists = rounds.length * fewestForGists <= room;
    this.columns.setItems(rounds);
    this.columns.select(current?.round_id ?? '');
    const forMarks = Math.max(0, room - Math.max(fewestForGists, room / 2));
    const shown = this.columns.window(allHaveGists ? rounds.length : 1 + Math.floor(forMarks / markColumns));
    const wide = allHaveGists ? Math.floor(room / rounds.length) : room - (shown.items.length - 1) * markColumns;
    const columns = shown.items.map((round) => {
      const isWide = allHaveGists || round === current;
      return {
        round,
        width: isWide ? wide : markColumns,
        cells: this.column(round, lanes.items, isWide && wide - gap, now),
      };
    });

    const rowOf = (index: number): string =>
      columns.map(({ cells, width }, at) => spread(cells[index]!, '', at < columns.length - 1 ? width : 0)).join('');
    const rows = lanes.items.map((member, index) => {
      const name = fitToWidth(`${member === selected ? '▸' : ' '} ${member.id}`, idColumns + 2);
      const aside = fitToWidth(` ${asides[members.indexOf(member)]}`, nameColumns - idColumns - 2);
      return palette[member === selected ? 'accent' : 'plain'](name) + palette.quiet(aside) + rowOf(index + 1);
    });

    const hidden = Object.entries({ '↑': lanes.above, '↓': lanes.below, '←': shown.above, '→': shown.below });
    const more = hidden.flatMap(([arrow, count]) => (count > 0 ? `${arrow} ${count}` : [])).join('  ');
    const roundAt = (column: number): TimelineRound | undefined => {
      let end = nameColumns;
      return column < end ? undefined : columns.find(({ width }) => (end += width) > column)?.round;
    };
    const grid = [' '.repeat(nameColumns) + (rowOf(0) || palette.quiet(t('No rounds yet.'))), ...rows];
    const { status, rounds_left: count } = rounds.at(-1) ?? {};
    const starts = rounds.at(-1)?.seats.flatMap((turn) => this.startOf(turn) ?? []) ?? [];
    return panel({
      area,
      palette,
      title: card.title,
      state: palette.quiet(termsOf(timeline)),
      foot: status === 'running' && count ? t('{count} more round follows|{count} more rounds follow', { count }) : '',
      corner: palette.quiet(more),
      // Draw the grid as a patch, because Ink is slow on hundreds of styled cells.
      patch: () => grid,
      staleAt: nextAgeChange(
        starts.map((at) => ({ at, isAtWork: true })),
        now,
      ),
      targets: [
        {
          area: inner,
          click: ({ row, column }) => place.select(lanes.items[row - 1]?.id, roundAt(column)?.round),
          wheel: (by) => place.stepRound(Math.sign(by)),
        },
      ],
    });
  }

  /** A round's heading, then a cell for each member. With `width` false, only the round's number and status marks. */
  private column(round: TimelineRound, members: Member[], width: number | false, now: number): string[] {
    const { palette, state } = this.room;
    const isCurrent = round === this.place.round;
    const turns = members.map(({ id }) => turnIn(round, id));
    const figures = alignedFigures([
      [
        round.status === 'running' ? undefined : round.elapsed_ms,
        round.cost?.usd === undefined ? '' : costWords(round.cost),
      ],
      ...turns.map((turn): Figures => {
        const start = turn && this.startOf(turn);
        return [start ? now - start : turn?.elapsed_ms, turn?.cost_usd === undefined ? '' : dollars(turn.cost_usd)];
      }),
    ]);
    const wordColumns = (width || 0) - widthOf(figures[0]!);
    const withFigures = (text: string, index: number): string =>
      width ? spread(text, palette.quiet(figures[index]!), width) : text;

    const short = round.is_summary ? 'Σ' : `${round.round}`;
    const name = `${width ? nameOfRound(round) : short}${round.order === 'serial' ? '↓' : ''}`;
    const cells = turns.map((turn, index) => {
      const isSelected = isCurrent && members[index] === this.place.member;
      if (!turn) return palette[isSelected ? 'selected' : 'quiet']('·');
      const { glyph, word, tone } = lookOfTurn(turn, state);
      // For a successful turn, show only the mark, which leaves more room for the answer's gist.
      const mark = !width || (glyph === '✓' && turn.gist) ? glyph : label(`${glyph} ${word}`, wordColumns);
      const gist = width && turn.gist ? label(turn.gist, wordColumns - widthOf(mark) - 1) : '';
      return withFigures(
        palette[isSelected ? 'selected' : tone](mark) + (gist && ` ${palette.plain(gist)}`),
        index + 1,
      );
    });
    return [withFigures(palette[isCurrent ? 'heading' : 'quiet'](name), 0), ...cells];
  }

  /** When the member's turn started, if it is still running. */
  private startOf({ status, invocation_id = '' }: Turn): number | undefined {
    return status === 'running' ? this.room.state.tasks.get(invocation_id)?.started_at : undefined;
  }
}

type Figures = [elapsedMs: number | undefined, cost: string];

/** Times and costs in two columns, all of one width. What is not known stays blank. */
function alignedFigures(all: Figures[]): string[] {
  const times = all.map(([ms]) => (ms === undefined ? '' : shortDuration(ms)));
  const [forTime = 0, forCost = 0] = [times, all.map(([, cost]) => cost)].map((texts) =>
    Math.max(...texts.map(({ length }) => length && length + 1)),
  );
  return all.map(([, cost], index) => times[index]!.padStart(forTime) + (cost && ` ${cost}`).padEnd(forCost));
}

function termsOf({ card, review, cost }: Timeline): string {
  const { host } = card.workspace;
  return [cost && costWords(cost), review && t('with review'), ownerOf(host && label(host, 12))]
    .filter(Boolean)
    .join(' · ');
}
