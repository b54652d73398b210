import { hasEnded } from '../../protocol/status.ts';
import type { TaskCard } from '../../protocol/room.ts';
import type { Palette } from '../../render/palette.ts';
import type { Pane } from '../../render/pane.ts';
import { label } from '../../render/rows.ts';
import { ownerOf, workerOf } from '../../render/wording.ts';
import { dollars } from '../../text/dollars.ts';
import { shortDuration } from '../../text/duration.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { ageOf } from '../ages.ts';
import type { PanelProps } from '../components/panel.tsx';
import type { Rect } from '../layout.ts';
import { branchOf, liveTaskOf, type Seat } from './seat.ts';
import { heldLook, lookOf, sinceOf } from './standing.ts';

interface Framing {
  area: Rect;
  isSelected: boolean;
  /** The pane is scrolled back, so some of it is out of sight. */
  moreBelow: boolean;
  context?: Pane['context'];
  now: number;
  palette: Palette;
}

const columnsForDetails = 70;
const shortestCut = 10;

/** A pane's border: its name and state above, and who works where below. */
export function paneFrame(seat: Seat, { area, isSelected, moreBelow, context, now, palette }: Framing): PanelProps {
  const { task, shown, head } = seat;
  const { glyph, word, tone } = lookOf(seat);
  const roomy = area.width >= columnsForDetails;
  const state = [palette[tone](glyph === '●' ? glyph : `${glyph} ${word}`), palette.quiet(timeOf(seat, now))];

  const turns = (shown.earlier?.length ?? 0) + 1;
  const worker = workerOf(shown);
  function title(columns: number): string {
    // In a narrow pane the title is cut before the worker's name goes, so that seats on one task can be told apart.
    const kept = columns - widthOf(worker) - 3 >= shortestCut + 4 ? widthOf(worker) + 3 : 0;
    const name = label(`${isSelected ? '▸ ' : ''}${(head ?? task).title}`, columns - kept);
    const facts = [worker, turns > 1 && t('{count} turns', { count: turns })];
    return palette[isSelected ? 'accent' : 'strong'](name) + palette.quiet(fitting(facts, columns - widthOf(name)));
  }

  const role = shown.role ?? (shown.part_of?.step === 'review' ? t('review') : undefined);
  const terms = [role, roomy && shown.model, shown.access === 'read' ? t('read-only') : shown.tier];
  const { title: workspace, host } = task.workspace;
  // A boss's workspace is named after its first task.
  const owner = workspace && workspace !== task.title ? `${ownerOf(host)} (${workspace})` : ownerOf(host);
  const facts = [...(shown.landing || shown.pipeline ? [] : terms), branchOf(task), owner];
  const held = heldLook(shown);
  const heldWords = [held && `${held.glyph} ${held.word}:`, shown.held?.refusal ?? shown.held?.message].join(' ');
  const figures = [contextOf(context), usageOf(task, roomy)].filter(Boolean).join(' · ');

  return {
    area,
    palette,
    tone: isSelected ? 'accent' : 'border',
    title,
    state: state.filter(Boolean).join(' '),
    foot: (columns) =>
      held ? palette[held.tone](label(heldWords, columns)) : palette.quiet(fitting(facts, columns + 3).slice(3)),
    corner: moreBelow ? palette.accent(t('↓ more below')) : palette.quiet(figures),
  };
}

/**
 * Joins the facts, each after a dot. A fact that does not fit is cut if `shortestCut` columns remain, or else omitted.
 */
function fitting(facts: (string | false | undefined)[], columns: number): string {
  return facts.reduce<string>((row, fact) => {
    if (!fact) return row;
    const [whole, room] = [label(fact, columns), columns - widthOf(row) - 3];
    return widthOf(whole) <= room || room >= shortestCut ? `${row} · ${label(fact, room)}` : row;
  }, '');
}

/** How long it has run, or how long it took. */
function timeOf(seat: Seat, now: number): string {
  const task = liveTaskOf(seat) ?? seat.task;
  if (task.status === 'running') return ageOf(sinceOf(task), now);
  return hasEnded(task.status) ? durationOf(task) : '';
}

export function durationOf({ started_at, ended_at }: TaskCard): string {
  return started_at && ended_at ? shortDuration(ended_at - started_at) : '';
}

export const thousands = (count: number): string => (count < 1000 ? `${count}` : `${Math.round(count / 1000)}k`);

function contextOf(context: Pane['context']): string {
  if (!context) return '';
  const { used, size } = context;
  return t('context {amount}', { amount: size ? `${Math.round((100 * used) / size)}%` : thousands(used) });
}

function usageOf({ usage }: TaskCard, roomy: boolean): string {
  if (!usage) return '';
  const tokens = roomy && t('{count} tokens', { count: thousands(usage.input_tokens + usage.output_tokens) });
  return [tokens, usage.cost_usd && dollars(usage.cost_usd)].filter(Boolean).join(' · ');
}
