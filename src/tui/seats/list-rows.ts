// How the lines of the list are written.
import type { Palette, Tone } from '../../render/palette.ts';
import { label, spread } from '../../render/rows.ts';
import { statusLooks, type Look } from '../../render/wording.ts';
import { dollars } from '../../text/dollars.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t, type Phrase } from '../../text/words.ts';
import { ageOf, type Since } from '../ages.ts';
import { subjectOf } from '../prompts/subject.ts';
import { foldId } from './arrangement.ts';
import type { ListLine } from './list-window.ts';
import type { Row } from './pieces.ts';
import { linesOf, liveTaskOf } from './seat.ts';
import { lookOf, newsOf, sinceOf, type Section } from './standing.ts';
import type { Worklist } from './worklist.ts';

const headings: Record<Section, [Phrase, Tone]> = {
  needs: ['NEEDS YOU', 'urgent'],
  ready: ['READY TO LAND', 'good'],
  working: ['WORKING', 'accent'],
  waiting: ['WAITING', 'quiet'],
  done: ['DONE', 'quiet'],
};

/** From this width on, a row has room for its cost, and for the word before a prompt's age. */
const roomyColumns = 52;
const shortestTitles = 14;

/** Tones `urgent` down to `attention`. `urgent` has a filled background, which the list reserves for prompts. */
const calmed = (tone: Tone): Tone => (tone === 'urgent' ? 'attention' : tone);

interface Cells {
  look: Pick<Look, 'glyph' | 'tone'>;
  news: Omit<Look, 'glyph'>;
  figures: string;
}

/** `columns` includes the padding, where the marks for the selection and for unread rows stand. */
export function listRows(lines: ListLine[], list: Worklist, columns: number, now: number, palette: Palette): string[] {
  const { selected, arrangement } = list;
  const titles = lines.map((line) =>
    line && 'row' in line ? widthOf(label(`${line.row.title} ${line.row.tag ?? ''}`, columns)) : 0,
  );
  const titleColumns = Math.min(Math.floor((columns - 8) * 0.52), Math.max(shortestTitles, ...titles));

  function rowText(row: Row): string {
    const isHere = row === selected;
    const pointer = isHere ? palette.accent(list.isMarked(row) ? '*' : '▸') : list.isMarked(row) ? '*' : ' ';
    const emphasis = isHere ? 'selected' : row.isUnread ? 'strong' : row.section === 'done' ? 'quiet' : 'plain';
    if (row.id === foldId)
      return pointer + palette[emphasis](`${arrangement.isUnfolded(row) ? '−' : '+'} ${row.title}`);

    const { look, news, figures } = cellsOf(row, now, columns >= roomyColumns);
    const lead = `${pointer}${row.isStep ? '  ' : ''}${palette[row.prompts[0] ? look.tone : calmed(look.tone)](look.glyph)} `;
    const tail = palette.quiet(figures) + (row.isUnread ? palette.accent('•') : ' ');
    const free = columns - widthOf(lead + tail) - 1;
    const tag = row.tag ? ` ${row.tag}` : '';
    const said = label(news.word, free);
    // The status text starts in the same column on all rows. The title or the status may use space that the other
    // leaves.
    const column = titleColumns + 3 - widthOf(lead);
    const name = label(row.title, Math.max(column, free - widthOf(said) - 2) - widthOf(tag));
    const fitsEarlier = widthOf(name + tag + said) < free;
    const start = fitsEarlier ? Math.min(column + 2, free - widthOf(said)) : column + (columns >= roomyColumns ? 2 : 1);
    const gap = fitToWidth('', Math.max(1, start - widthOf(name + tag)));
    const title = palette[emphasis](name) + palette.quiet(tag) + gap;
    return spread(lead + title + palette[calmed(news.tone)](label(said, free - widthOf(title))), tail, columns);
  }

  return lines.map((line) => {
    if (!line) return '';
    if ('row' in line) return rowText(line.row);
    const { section, above, below } = line;
    const [phrase, tone] = headings[section];
    const hidden = [above > 0 && `↑ ${above}`, below > 0 && t('↓ {count} more', { count: below })].filter(Boolean);
    return spread(` ${palette[tone](t(phrase))}`, `${palette[calmed(tone)](hidden.join(' '))} `, columns);
  });
}

function cellsOf(row: Row, now: number, isRoomy: boolean): Cells {
  const { seat, need, prompts } = row;
  const age = ageOf(ageOfRow(row), now);
  if (prompts[0]) {
    const figures = isRoomy && age !== t('now') ? t('waited {time}', { time: age }) : age;
    return { look: statusLooks.asking, news: { word: subjectOf(prompts[0]), tone: 'strong' }, figures };
  }
  if (!seat) return { look: need!.look, news: need!.look, figures: need!.since ? age : '' };

  const { task } = seat;
  const cells = { look: lookOf(seat), news: newsOf(seat, now) };
  if (liveTaskOf(seat)) return { ...cells, figures: age };
  if (task.archived) return { ...cells, figures: t('archived') };
  const lines = linesOf(seat);
  const cost = isRoomy && task.usage?.cost_usd ? dollars(task.usage.cost_usd) : undefined;
  return { ...cells, figures: [lines?.replace(/ -0$/, '') ?? age, cost].filter(Boolean).join(' ') };
}

export function ageOfRow({ seat, prompts, since }: Row): Since {
  return seat && prompts.length === 0 ? sinceOf(liveTaskOf(seat) ?? seat.task) : { at: since };
}
