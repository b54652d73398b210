import type { ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { wrapProse } from '../../render/rows.ts';
import { t } from '../../text/words.ts';
import { smallestRoom, type Size } from '../layout.ts';
import { Rows } from './rows.tsx';

const written = ({ columns, rows }: Size): string => `${columns}×${rows}`;

export function TooSmall({ size, prompts, palette }: { size: Size; prompts: number; palette: Palette }): ReactElement {
  const wrap = (text: string): string[] => wrapProse(text, size.columns);
  const rows = [
    ...wrap(t('A little more room, please.')).map(palette.strong),
    ...wrap(t('seatmux needs {needs}, and has {has}.', { needs: written(smallestRoom), has: written(size) })),
    ...(prompts > 0
      ? wrap(t('{count} prompt waiting.|{count} prompts waiting.', { count: prompts })).map(palette.urgent)
      : []),
  ];
  const top = Math.max(0, Math.floor((size.rows - rows.length) / 2));
  return <Rows area={{ left: 0, top, width: size.columns, height: size.rows - top }} rows={rows} />;
}
