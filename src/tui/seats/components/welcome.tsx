import type { ReactElement } from 'react';
import type { Palette } from '../../../render/palette.ts';
import { widthOf } from '../../../text/width.ts';
import { t } from '../../../text/words.ts';
import type { Rect } from '../../layout.ts';
import { Rows } from '../../components/rows.tsx';

/** What an empty room says. */
export function Welcome({ area, palette, hasBoss }: { area: Rect; palette: Palette; hasBoss?: boolean }): ReactElement {
  const command = (text: string): string => `  ${palette.accent(text)}`;
  const connecting = [t('Connect a boss, and ask it to hand out work:'), command('seatmux setup')];
  const rows = [
    palette.strong(t('No seats yet.')),
    '',
    ...(hasBoss ? [t('Ask the boss to hand out work.')] : connecting),
    '',
    t('Or press {key} to start a task yourself.', { key: palette.accent('c') }),
  ];
  const width = Math.max(...rows.map(widthOf));
  const left = area.left + Math.floor((area.width - width) / 2);
  const top = area.top + Math.max(0, Math.floor((area.height - rows.length) * 0.4));
  return <Rows area={{ left, top, width, height: Math.min(area.height, rows.length) }} rows={rows} />;
}
