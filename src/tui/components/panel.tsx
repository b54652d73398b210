import type { ReactElement } from 'react';
import type { Palette, Tone } from '../../render/palette.ts';
import { widthOf } from '../../text/width.ts';
import { inside, type Rect } from '../layout.ts';
import { Rows } from './rows.tsx';

/** Styled words in a border, at its left and its right end. */
type Captions = [left: string, right: string];

interface PanelProps {
  area: Rect;
  palette: Palette;
  tone?: Tone;
  top?: Captions;
  bottom?: Captions;
  rows?: string[];
}

/** The columns that a border has for its left caption, next to this right one. */
export function captionRoom(area: Rect, right: string): number {
  return area.width - 5 - (right ? widthOf(right) + 2 : 0);
}

export function Panel({ area, palette, tone = 'border', top, bottom, rows = [] }: PanelProps): ReactElement {
  const line = palette[tone];
  const edge = (start: string, end: string, captions: Captions = ['', '']): string => {
    const [left = '', right = ''] = captions.map((caption) => caption && ` ${caption} `);
    const rule = '─'.repeat(Math.max(0, area.width - 2 - widthOf(left) - widthOf(right)));
    return line(start) + left + line(rule) + right + line(end);
  };
  const side = Array<string>(area.height - 2).fill(line('│'));
  return (
    <>
      <Rows area={area} rows={[edge('╭', '╮', top), ...side, edge('╰', '╯', bottom)]} />
      <Rows area={{ ...inside(area), left: area.left + area.width - 1, width: 1 }} rows={side} />
      <Rows area={inside(area)} rows={rows} />
    </>
  );
}
