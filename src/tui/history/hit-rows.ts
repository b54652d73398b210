import type { Hit, Snippet } from '../../protocol/history.ts';
import { lookOfMeeting } from '../../render/meeting-wording.ts';
import type { Palette } from '../../render/palette.ts';
import { label, readable, spread } from '../../render/rows.ts';
import { statusLooks, taskLook, type Look } from '../../render/wording.ts';
import { partPrefixOf } from '../../text/pipeline-text.ts';
import { cutToWidth, fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';
import { ageOf } from '../ages.ts';
import type { RoomState } from '../room-state.ts';
import type { Room } from '../room.ts';

const kindColumns = 9;
const ageColumns = 5;

const places: Record<Snippet['in'], Phrase> = {
  title: 'title',
  brief: 'brief',
  answer: 'answer',
  tools: 'tool',
  entry: 'entry',
  private: 'private',
};

export function lookOf(hit: Hit, state: RoomState): Look {
  if (!('group_id' in hit)) return state.isAsking(hit.invocation_id) ? statusLooks.asking : taskLook(hit);
  return lookOfMeeting(hit);
}

/** The selection mark is drawn in the panel's padding, so `columns` includes the padding on both sides. */
export function hitRow(hit: Hit, { state, palette }: Room, isSelected: boolean, columns: number, now: number): string {
  const { glyph, tone } = lookOf(hit, state);
  const kind = fitToWidth(label(kindOf(hit), kindColumns - 1), kindColumns);
  const part = 'group_id' in hit ? undefined : partPrefixOf(hit);
  const member = part ? `${part} · ` : '';
  const title = label(member + hit.title, columns - kindColumns - ageColumns - 4);
  const emphasis = palette[isSelected ? 'accent' : part || ('part_of' in hit && hit.part_of) ? 'quiet' : 'plain'];
  const start = `${isSelected ? palette.accent('▸') : ' '}${palette[tone](glyph)} ${palette.quiet(kind)}`;
  return spread(start + emphasis(title), `${palette.quiet(ageOf({ at: hit.created_at }, now))} `, columns);
}

function kindOf(hit: Hit): string {
  if ('group_id' in hit) return t('meeting');
  return hit.pipeline?.candidates ? t('best of') : hit.provider;
}

export function snippetRow(snippet: Snippet | undefined, columns: number, palette: Palette): string {
  if (!snippet) return '';
  const { text, marks } = snippet;
  let row = `   ${palette.quiet(fitToWidth(t(places[snippet.in]), kindColumns))}`;
  let room = columns - kindColumns - 4;
  const edges = [0, ...marks.flat(), text.length];
  for (const [index, end] of edges.slice(1).entries()) {
    const piece = readable(text.slice(edges[index], end));
    // In a narrow list, cut the text before the match so that the match stays visible.
    const isLongLead = index === 0 && marks.length > 0 && widthOf(piece) > room / 2;
    const wanted = isLongLead ? `…${[...piece].slice(-Math.floor(room / 5)).join('')}` : piece;
    const shown = cutToWidth(wanted, room);
    row += palette[index % 2 ? 'mark' : 'quiet'](shown);
    room = shown === wanted ? room - widthOf(shown) : 0;
  }
  return row;
}
