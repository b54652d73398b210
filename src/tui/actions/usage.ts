import type { Result } from '../../protocol/requests.ts';
import { sumOfRows, type UsageRow } from '../../protocol/seat.ts';
import type { Palette } from '../../render/palette.ts';
import { label, spread, wrapProse } from '../../render/rows.ts';
import { costOf } from '../../text/dollars.ts';
import { t } from '../../text/words.ts';
import { bind, horizontal, scrolling, way, type KeyTable, type LiveBinding } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { Drawing, Room, Sheet, Stage } from '../room.ts';
import { ScrollArea } from '../sheets/scroll-area.ts';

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
  private shown?: { period: number; usage: Result<'usage'> };

  constructor(readonly room: Room) {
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

  draw({ area }: Stage): Drawing {
    const { palette } = this.room;
    const content = this.shown ? usageRows(this.shown.usage, inside(area).width, palette) : [];
    const tabs = periods.map(({ name }, index) =>
      index === (this.shown?.period ?? 0) ? palette.accent(`[${t(name)}]`) : palette.quiet(t(name)),
    );
    return this.area.panel({ area, palette, title: t('Usage'), state: tabs.join('  '), content });
  }
}

export const usageKeys: KeyTable<Usage> = {
  title: 'Usage',
  bindings: [
    {
      name: 'usage.close',
      keys: ['esc', 'u'],
      does: 'Go back to all seats',
      hint: 'back',
      run: (usage) => usage.room.close(usage),
    },
    {
      name: 'usage.period',
      keys: horizontal,
      does: 'Show a longer or shorter time',
      hint: 'period',
      run: (usage, key) => usage.step(way(key)),
    },
    ...scrolling<Usage>('usage', (usage) => usage.area),
  ],
};

const widestTable = 100;
const cellColumns = 8;
const compact = (count: number): string =>
  count.toLocaleString('en', { notation: 'compact', maximumSignificantDigits: 3 });

/** A figure that no task reported is shown as a dash, never as zero. A figure that only some reported gets a plus. */
function usageRows(usage: Result<'usage'>, columns: number, palette: Palette): string[] {
  if (usage.providers.length === 0) return [palette.quiet(t('No task ended in this time.'))];
  const width = Math.min(columns, widestTable);
  const line = (name: string, cells: string[]): string => {
    const figures = cells.map((cell, index) => spread('', cell, index === 3 ? cellColumns + 2 : cellColumns)).join('');
    return spread(label(name, width - cells.length * cellColumns - 3), figures, width);
  };
  const heading = (name: string): string => palette.strong(line(name, [t('tasks'), t('in'), t('out'), t('cost')]));
  const rowOf = (row: UsageRow): string => line(row.name ?? t('yours'), figuresOf(row));
  const total = { ...sumOfRows(usage.providers), name: t('Total') };
  const silent = usage.providers.filter(({ tasks, with_cost }) => with_cost < tasks).map(({ name }) => name);
  const legend = t('{providers} gave no cost for some or all tasks: – is unknown, + is at least that.', {
    providers: label(silent.join(', '), 400),
  });
  return [
    heading(t('By provider')),
    ...usage.providers.map(rowOf),
    ...(usage.providers.length > 1 ? [palette.accent(rowOf(total))] : []),
    ...(silent.length > 0 ? wrapProse(legend, width).map(palette.quiet) : []),
    '',
    heading(t('By workspace')),
    ...usage.workspaces.map(rowOf),
    '',
    heading(t('By seat')),
    ...usage.seats.map(rowOf),
  ];
}

function figuresOf(row: UsageRow): string[] {
  const { tasks, with_tokens, input_tokens, output_tokens } = row;
  const figure = (text: string, reported: number): string =>
    reported === 0 ? '–' : reported < tasks ? `${text}+` : text;
  return [
    String(tasks),
    figure(compact(input_tokens), with_tokens),
    figure(compact(output_tokens), with_tokens),
    costOf(row) ?? '–',
  ];
}
