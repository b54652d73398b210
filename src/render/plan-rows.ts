import type { PlanStep } from '../protocol/transcript.ts';
import { cutToWidth, widthOf } from '../text/width.ts';
import { t } from '../text/words.ts';
import type { Palette, Tone } from './palette.ts';
import { label } from './rows.ts';

interface Room {
  columns: number;
  /** The most rows that the plan may take, including its heading. */
  rows: number;
  palette: Palette;
}

const looks: Record<PlanStep['state'], { glyph: string; tone: Tone; textTone: Tone }> = {
  done: { glyph: '✓', tone: 'good', textTone: 'quiet' },
  current: { glyph: '●', tone: 'accent', textTone: 'strong' },
  pending: { glyph: '○', tone: 'quiet', textTone: 'plain' },
};

/**
 * A heading with the count of finished steps, then the steps around the current one.
 * With a single row, the heading and the current step share it.
 */
export function planRows(steps: PlanStep[], { columns, rows, palette }: Room): string[] {
  if (steps.length === 0 || rows < 1) return [];
  const done = steps.filter(({ state }) => state === 'done').length;
  const heading = cutToWidth(t('Plan {done}/{count}', { done, count: steps.length }), columns);
  const next = steps.find(({ state }) => state === 'current') ?? steps.find(({ state }) => state === 'pending');
  const stepText = ({ state, text }: PlanStep, room: number): string => {
    const { glyph, tone, textTone } = looks[state];
    return room < 4 ? '' : `${palette[tone](glyph)} ${palette[textTone](label(text, room - 2))}`;
  };
  if (rows === 1) return [palette.quiet(heading) + (next ? `  ${stepText(next, columns - widthOf(heading) - 2)}` : '')];

  const count = rows - 1;
  const from = next ? steps.indexOf(next) - (count > 2 ? 1 : 0) : steps.length;
  const first = Math.max(0, Math.min(from, steps.length - count));
  return [
    palette.quiet(heading),
    ...steps.slice(first, first + count).map((step) => `  ${stepText(step, columns - 2)}`),
  ];
}
