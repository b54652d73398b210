import type { Note, TimelineRound } from '../../protocol/timeline.ts';
import type { Palette } from '../../render/palette.ts';
import { label, wrapProse } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import type { Openings } from './texts.ts';
import { absenceOf, causeOf, headingOf, whyNoMore } from './turns.ts';

interface Shape {
  columns: number;
  /** The most rows that each part may take. */
  most: number;
  palette: Palette;
}

/** The rows above a round's answers: first who is absent, then the task. */
export function headRows(round: TimelineRound | undefined, notes: Note[], openings: Openings, shape: Shape): string[] {
  const { palette, most } = shape;
  const trouble = (round ? [whyNoMore(round), absenceOf(round), causeOf(round.error?.message)] : [])
    .filter(Boolean)
    .join(' ');
  const task = notes.find(({ kind }) => kind === 'task');
  const instructed = notes.flatMap(({ kind, seat = '' }) => (kind === 'instructions' ? seat : [])).join(', ');
  const count = notes.filter(({ kind }) => kind === 'forward').length;
  const extras = [
    round?.status === 'cancelled' && t('cancelled'),
    instructed && t('instructions for {who}', { who: instructed }),
    count > 0 && t('{count} forwarded', { count }),
  ].filter(Boolean);
  return [
    ...(trouble ? paragraph('△', trouble, { ...shape, most: Math.max(2, most) }).map(palette.attention) : []),
    ...(task ? paragraph('›', openings.of(task.message_id)?.text ?? '', shape).map(palette.strong) : []),
    ...(most > 1 && extras.length > 0 ? [palette.quiet(`  ${label(extras.join(' · '), shape.columns - 2)}`)] : []),
  ];
}

/** The rows below a round's answers: the last remarks. */
export function remarkRows(notes: Note[], openings: Openings, shape: Shape): string[] {
  const remarks = notes.filter(({ kind }) => kind === 'host');
  const shown = remarks.slice(-shape.most);
  return shown.flatMap((note, index) => {
    const earlier = index === 0 && remarks.length > shown.length ? ` (+${remarks.length - shown.length})` : '';
    const text = `${headingOf(note)}${earlier}: ${openings.of(note.message_id)?.text ?? ''}`;
    return paragraph('»', text, { ...shape, most: Math.floor(shape.most / shown.length) });
  });
}

function paragraph(mark: string, text: string, { columns, most }: Shape): string[] {
  const width = columns - 2;
  const rows = wrapProse(label(text, width * (most + 1)), width);
  const kept = [...rows.slice(0, most - 1), label(rows.slice(most - 1).join(' '), width)];
  return kept.slice(0, rows.length).map((row, index) => `${index === 0 ? mark : ' '} ${row}`);
}
