import { troubleOf } from '../../protocol/refusal.ts';
import type { OutsideThread, SessionsReply } from '../../protocol/sessions.ts';
import { label, spread, wrapProse } from '../../render/rows.ts';
import { safeLine } from '../../text/safe-text.ts';
import { fitToWidth, widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { shortFolder } from '../actions/folders.ts';
import { ageOf, nextAgeChange } from '../ages.ts';
import { countBelow, listPanel } from '../components/panel.tsx';
import { bind, selecting, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ListCursor } from '../sheets/list-cursor.ts';
import { openAdoption } from './forms.ts';

const mostThreads = 200;

/** The threads of the room's folder that began outside seatmux. */
export class ThreadList implements Sheet {
  readonly list = new ListCursor<OutsideThread>(({ provider, session_id }) => `${provider} ${session_id}`);
  private reply?: SessionsReply;
  private refusal?: string;
  private isLoading = false;

  constructor(readonly room: Room) {
    void this.load();
  }

  async load(): Promise<void> {
    if (this.isLoading) return;
    this.isLoading = true;
    this.refusal = undefined;
    try {
      this.reply = await this.room.link.request('sessions', { cwd: this.room.cwd, limit: mostThreads });
      this.list.setItems(this.reply.sessions);
    } catch (error) {
      this.refusal = troubleOf(error);
    }
    this.isLoading = false;
    this.room.changed();
  }

  /**
   * What enter does. For a thread that is open elsewhere and cannot be forked, `continue` is refused with the reason.
   */
  get usual(): 'continue' | 'fork' {
    const { selected } = this.list;
    return selected?.can_fork && selected.open !== 'no' ? 'fork' : 'continue';
  }

  adopt(how: 'continue' | 'fork'): void {
    const { selected } = this.list;
    if (selected) openAdoption(this.room, selected, how);
  }

  keys(): LiveBinding[] {
    return bind(threadKeys, this);
  }

  draw({ area, now }: Stage): Drawing {
    const { list, room, reply } = this;
    const { palette } = room;
    const { width, height } = inside(area);
    const troubles = this.troubles(width).slice(0, Math.floor(height / 2));
    const { items, below } = list.window(height - troubles.length);
    const providerColumns = Math.max(0, ...list.items.map(({ provider }) => widthOf(provider)));
    const rows = items.map((thread) => {
      const isHere = thread === list.selected;
      const lead = `${isHere ? palette.accent('▸') : ' '} ${palette.quiet(fitToWidth(thread.provider, providerColumns))}  `;
      const [moment] = momentOf(thread);
      const age = fitToWidth(moment ? ageOf(moment, now) : '?', 4);
      const end = `${palette[thread.open === 'no' ? 'quiet' : 'attention'](stateOf(thread))}  ${palette.quiet(age)}`;
      const words = label(thread.first_words || thread.session_id, width - widthOf(lead) - widthOf(end) - 2);
      return spread(lead + palette[isHere ? 'accent' : 'plain'](words), end, width);
    });
    const none = reply && rows.length === 0 ? wrapProse(emptyWords(reply), width).map(palette.quiet) : [];

    return listPanel({
      area,
      palette,
      title: t('Threads from outside seatmux · {folder}', { folder: shortFolder(room.cwd, room) }),
      state: this.isLoading ? palette.quiet(t('asking each CLI…')) : '',
      foot: reply?.more ? t('Only the newest {count} are listed.', { count: mostThreads }) : '',
      corner: palette.quiet(countBelow(below)),
      rows: [...rows, ...none, ...troubles.map(palette.attention)],
      selectRow: (row) => row < items.length && list.selectRow(row),
      step: (way) => list.scroll(way, 'rows'),
      staleAt: nextAgeChange(items.flatMap(momentOf), now),
    });
  }

  private troubles(width: number): string[] {
    const failures = (this.reply?.failed ?? []).map(({ provider, message }) =>
      t('{provider} could not list its threads: {cause}', { provider, cause: safeLine(message) }),
    );
    return [this.refusal ?? [], failures].flat().map((text) => label(`△ ${text}`, width));
  }
}

function momentOf({ updated_at }: OutsideThread): { at: number }[] {
  return updated_at === undefined ? [] : [{ at: Date.parse(updated_at) }];
}

function stateOf({ open, invocation_id }: OutsideThread): string {
  if (open !== 'no') return t(open === 'yes' ? 'open elsewhere' : 'may be open elsewhere');
  return invocation_id ? t('has a seat') : '';
}

function emptyWords({ listed, failed }: SessionsReply): string {
  if (listed.length > 0) return t('{providers} listed none in this folder.', { providers: listed.join(', ') });
  return failed.length > 0 ? '' : t('No CLI that can list its threads is installed.');
}

export const threadKeys: KeyTable<ThreadList> = {
  title: 'Threads from outside',
  bindings: [
    {
      name: 'threads.close',
      keys: ['esc', 'I'],
      does: 'Close the list',
      hint: 'back',
      run: (sheet) => sheet.room.close(sheet),
    },
    {
      name: 'threads.continue',
      keys: ['enter'],
      does: 'Continue the thread, or fork it if it is open elsewhere',
      hint: ({ usual }) => usual,
      when: ({ list }) => list.selected !== undefined,
      run: (sheet) => sheet.adopt(sheet.usual),
    },
    {
      name: 'threads.fork',
      keys: ['b'],
      does: 'Fork the thread: a new seat starts from a copy',
      hint: ({ usual }) => (usual === 'fork' ? undefined : 'fork'),
      when: ({ list }) => list.selected?.can_fork === true,
      run: (sheet) => sheet.adopt('fork'),
    },
    {
      name: 'threads.reload',
      keys: ['R'],
      does: 'Ask the CLIs again',
      hint: 'reload',
      run: (sheet) => void sheet.load(),
    },
    ...selecting<ThreadList>('threads', ({ list }) => list),
  ],
};
