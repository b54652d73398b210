import type { ReactElement } from 'react';
import type { Palette, Tone } from '../../render/palette.ts';
import { label } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { inside, type Rect } from '../layout.ts';
import type { Drawing } from '../room.ts';
import { Rows } from './rows.tsx';

/** Untrusted text, which is cut to fit, or a function that returns styled text for the free columns. */
type Caption = string | ((columns: number) => string);

export interface PanelProps {
  area: Rect;
  palette: Palette;
  tone?: Tone;
  /** The top border has `title` at its left, and the styled words of `state` at its right. */
  title?: Caption;
  titleTone?: Tone;
  state?: string;
  /** The same for the bottom border. */
  foot?: Caption;
  corner?: string;
  rows?: string[];
  /** The rows of a list. They start in the padding, where the selection's mark stands. */
  listRows?: string[];
}

/** Captions for the items of a list that are out of sight. They are empty when there are none. */
export const countAbove = (count: number): string => (count > 0 ? t('↑ {count} more', { count }) : '');
export const countBelow = (count: number): string => (count > 0 ? t('↓ {count} more', { count }) : '');

export function Panel(props: PanelProps): ReactElement {
  const {
    area,
    palette,
    tone = 'border',
    title,
    titleTone = 'strong',
    state,
    foot,
    corner,
    rows = [],
    listRows,
  } = props;
  const line = palette[tone];
  const edge = (start: string, end: string, captionTone: Tone, caption: Caption = '', aside = ''): string => {
    const right = aside && ` ${aside} `;
    const columns = area.width - 5 - widthOf(right);
    const words = typeof caption === 'string' ? palette[captionTone](label(caption, columns)) : caption(columns);
    const left = words && ` ${words} `;
    const rule = '─'.repeat(Math.max(0, area.width - 2 - widthOf(left) - widthOf(right)));
    return line(start) + left + line(rule) + right + line(end);
  };
  const side = Array<string>(area.height - 2).fill(line('│'));
  return (
    <>
      <Rows
        area={area}
        rows={[edge('╭', '╮', titleTone, title, state), ...side, edge('╰', '╯', 'quiet', foot, corner)]}
      />
      <Rows area={{ ...inside(area), left: area.left + area.width - 1, width: 1 }} rows={side} />
      <Rows area={inside(area)} rows={rows} />
      {listRows && <Rows area={{ ...inside(area), left: area.left + 1, width: area.width - 2 }} rows={listRows} />}
    </>
  );
}

interface PanelDrawing extends PanelProps, Pick<Drawing, 'cursor' | 'targets' | 'staleAt'> {
  /** Returns rows that bypass React, in place of `rows`. Called for every frame. */
  patch?: () => string[];
}

export function panel({ patch, cursor, targets, staleAt, ...props }: PanelDrawing): Drawing {
  const patches = patch && (() => [{ area: inside(props.area), rows: patch() }]);
  return { element: <Panel {...props} />, patches, cursor, targets, staleAt };
}

interface ListPanelProps extends PanelDrawing {
  selectRow: (row: number) => void;
  /** Moves the selection by one item, forwards or backwards. */
  step: (way: number) => void;
}

/** A panel whose selection follows a click and the wheel. */
export function listPanel({ selectRow, step, ...props }: ListPanelProps): Drawing {
  return panel({
    ...props,
    targets: [{ area: inside(props.area), click: ({ row }) => selectRow(row), wheel: (by) => step(Math.sign(by)) }],
  });
}
