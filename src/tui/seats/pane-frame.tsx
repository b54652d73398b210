import type { ReactElement } from 'react';
import type { TaskCard } from '../../protocol/room.ts';
import type { Palette } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import { workerOf } from '../../render/wording.ts';
import { dollars } from '../../text/dollars.ts';
import { shortDuration } from '../../text/duration.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { ageOf } from '../ages.ts';
import { Panel } from '../components/panel.tsx';
import { branchOf, heldLook, lookOf, sinceOf, type Tile } from './seat.ts';

interface PaneFrameProps {
  tile: Tile;
  selected: boolean;
  /** The pane is scrolled back, so new output is out of sight. */
  scrolledBack: boolean;
  now: number;
  palette: Palette;
}

const columnsForDetails = 70;
const shortestCut = 10;

/** A pane's border and captions. The painter fills its inside. */
export function PaneFrame({
  tile: { seat, area },
  selected,
  scrolledBack,
  now,
  palette,
}: PaneFrameProps): ReactElement {
  const { task, shown } = seat;
  const { glyph, word, tone } = lookOf(seat);
  const roomy = area.width >= columnsForDetails;
  const atWork = task.status === 'running' && shown.status !== 'queued' && !seat.asking;
  const state = [palette[tone](atWork ? glyph : `${glyph} ${word}`), palette.quiet(timeOf(task, now))]
    .concat(task.unread ? palette.accent(t('new')) : '')
    .filter(Boolean)
    .join(' ');

  const role = shown.role ?? (shown.part_of?.step === 'review' ? t('review') : undefined);
  const seatFacts = [role, roomy ? shown.model : undefined, shown.access === 'read' ? 'read' : shown.tier];
  const facts = [...(shown.landing || shown.pipeline?.candidates ? [] : seatFacts), branchOf(task)].filter(Boolean);
  const title = (columns: number): string => {
    const name = label(`${selected ? '▸ ' : ''}${workerOf(shown)}`, columns);
    return palette[selected ? 'accent' : 'strong'](name) + palette.quiet(fitting(facts, columns - widthOf(name)));
  };

  const held = heldLook(shown);
  const heldWords = [held && `${held.glyph} ${held.word}:`, shown.held?.refusal ?? shown.held?.message].join(' ');
  return (
    <Panel
      area={area}
      palette={palette}
      tone={selected ? 'accent' : 'border'}
      title={title}
      state={state}
      foot={(columns) => palette[held?.tone ?? 'quiet'](label(held ? heldWords : task.title, columns))}
      corner={scrolledBack ? palette.urgent(t('↓ more below')) : palette.quiet(usageOf(task, roomy))}
    />
  );
}

/** A fact that has no room is left out, and only a long one is cut. */
function fitting(facts: (string | undefined)[], columns: number): string {
  return facts.reduce<string>((row, fact = '') => {
    const [whole, room] = [label(fact, columns), columns - widthOf(row) - 3];
    return widthOf(whole) <= room || room >= shortestCut ? `${row} · ${label(fact, room)}` : row;
  }, '');
}

/** How long it has run, or how long it took. */
function timeOf(task: TaskCard, now: number): string {
  if (task.status === 'running') return ageOf(sinceOf(task), now);
  return task.started_at && task.ended_at ? shortDuration(task.ended_at - task.started_at) : '';
}

function usageOf({ usage }: TaskCard, roomy: boolean): string {
  if (!usage) return '';
  const total = usage.input_tokens + usage.output_tokens;
  const tokens = t('{count} tokens', { count: total < 1000 ? total : `${Math.round(total / 1000)}k` });
  if (!usage.cost_usd) return roomy ? tokens : '';
  return roomy ? `${tokens} · ${dollars(usage.cost_usd)}` : dollars(usage.cost_usd);
}
