import type { SeatResults } from '../../protocol/seat-requests.ts';
import { t } from '../../text/words.ts';
import { Panel } from '../components/panel.tsx';
import { bind, horizontal, scrolling, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';
import { usageRows } from './usage-rows.ts';

const periods = [
  { name: 'today', days: 1 },
  { name: '7 days', days: 7 },
  { name: '30 days', days: 30 },
  { name: 'all time', days: undefined },
] as const;

/** Tokens and cost as the CLIs reported them, by provider, workspace and seat. */
export class Usage implements Sheet {
  readonly area = new ScrollArea();
  private period = 0;
  private shown?: { period: number; usage: SeatResults['usage'] };

  constructor(private readonly room: Room) {
    this.step(0);
  }

  keys(): LiveBinding[] {
    return bind(usageKeys, this);
  }

  step(by: number): void {
    const period = (this.period = (this.period + by + periods.length) % periods.length);
    const days = periods[period]?.days;
    const today = new Date();
    const since = days ? new Date(today.getFullYear(), today.getMonth(), today.getDate() - days + 1).getTime() : 0;
    this.room.attempt(this.room.link.request('usage', { since }), (usage) => {
      if (period !== this.period) return;
      this.shown = { period, usage };
      this.area.rewind();
    });
  }

  close(): void {
    this.room.close(this);
  }

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const { width, height } = inside(area);
    const { rows, moreBelow } = this.area.visible(
      this.shown ? usageRows(this.shown.usage, width, palette) : [],
      height,
    );
    const tabs = periods.map(({ name }, index) =>
      index === (this.shown?.period ?? 0) ? palette.accent(`● ${t(name)}`) : palette.quiet(t(name)),
    );
    const top: [string, string] = [palette.strong(t('Usage')), tabs.join('  ')];
    const bottom: [string, string] = ['', moreBelow ? palette.quiet(t('↓ more below')) : ''];
    return {
      element: <Panel area={area} palette={palette} top={top} bottom={bottom} rows={rows} />,
      targets: [{ area, wheel: (by) => this.area.scroll(by, 'rows') }],
    };
  }
}

export const usageKeys: KeyTable<Usage> = {
  title: 'Usage',
  bindings: [
    { keys: ['esc', 'u'], does: 'Go back to all seats', hint: ['esc', 'back'], run: (usage) => usage.close() },
    {
      keys: horizontal,
      does: 'Show a longer or shorter time',
      hint: ['←→', 'period'],
      run: (usage, key) => usage.step(way(key)),
    },
    ...scrolling<Usage>((usage) => usage.area),
  ],
};
