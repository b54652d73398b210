import { label, spread } from '../../render/rows.ts';
import { taskLook, workerOf, type Look } from '../../render/wording.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { ageOf, nextAgeChange } from '../ages.ts';
import { countBelow, panel } from '../components/panel.tsx';
import { bind, selecting, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import type { Away } from './away.ts';

interface AwayEvent {
  at: number;
  taskId: string;
  look: Look;
  text: string;
}

/** What ended and what the boss allowed while the person was away, in the order in which it happened. */
export class AwayList implements Sheet {
  readonly list = new ListCursor<AwayEvent>(({ at, taskId }) => `${at} ${taskId}`);

  constructor(
    readonly room: Room,
    { ended, allowed }: Away,
  ) {
    const allowedLook: Look = { glyph: '›', word: t('allowed by {who}', { who: t('the boss') }), tone: 'attention' };
    const events = [
      ...ended.map((task) => ({
        at: task.ended_at ?? 0,
        taskId: task.invocation_id,
        look: taskLook(task),
        text: `${workerOf(task)} · ${task.title}`,
      })),
      ...allowed.map(({ decided_at, invocation_id: taskId, summary: text }) => ({
        at: Date.parse(decided_at),
        taskId,
        look: allowedLook,
        text,
      })),
    ];
    this.list.setItems(events.sort((one, other) => one.at - other.at));
  }

  keys(): LiveBinding[] {
    return bind(awayKeys, this);
  }

  draw({ area, now }: Stage): Drawing {
    const { list } = this;
    const { palette } = this.room;
    const { width, height } = inside(area);
    const { items, below } = list.window(height);
    const rows = items.map((item) => {
      const { glyph, word, tone } = item.look;
      const isHere = item === list.selected;
      const lead = `${isHere ? palette.accent('▸') : ' '} ${palette[tone](`${glyph} ${word}`)}  `;
      const text = palette[isHere ? 'accent' : 'plain'](label(item.text, width - widthOf(lead) - 6));
      return spread(lead + text, palette.quiet(ageOf(item, now)), width);
    });

    return panel({
      area,
      palette,
      title: t('While you were away'),
      corner: palette.quiet(countBelow(below)),
      rows,
      targets: [
        { area: inside(area), click: ({ row }) => list.selectRow(row), wheel: (by) => list.scroll(by, 'rows') },
      ],
      staleAt: nextAgeChange(items, now),
    });
  }
}

export const awayKeys: KeyTable<AwayList> = {
  title: 'While you were away',
  bindings: [
    {
      name: 'away.close',
      keys: ['esc', 'W'],
      does: 'Close the list',
      hint: 'back',
      run: (sheet) => sheet.room.close(sheet),
    },
    {
      name: 'away.show',
      keys: ['enter'],
      does: 'Show its seat',
      hint: 'show',
      run: ({ room, list }) => room.show('seats', list.selected?.taskId),
    },
    ...selecting<AwayList>('away', ({ list }) => list),
  ],
};
