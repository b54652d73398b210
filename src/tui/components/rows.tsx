import { Box, Text, Transform } from 'ink';
import type { ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { wrapParagraph } from '../../render/rows.ts';
import { widthOf } from '../../text/width.ts';
import type { Rect } from '../layout.ts';
import type { Drawing } from '../room.ts';

/**
 * Places rows that are already laid out. They go in through a transform because Ink caches every string that it
 * measures forever. This way Ink only measures the placeholder.
 */
export function Rows({ area, rows }: { area: Rect; rows: string[] }): ReactElement {
  const { left, top, width, height } = area;
  const placeholder = Array<string>(Math.min(height, rows.length)).fill('.').join('\n');
  return (
    <Box position="absolute" marginLeft={left} marginTop={top} width={width} height={height}>
      <Transform transform={(_placeholder, index) => rows[index] ?? ''}>
        <Text>{placeholder}</Text>
      </Transform>
    </Box>
  );
}

/** Rows as one block, a little above the middle of an area. */
export function CenteredRows({ area, rows }: { area: Rect; rows: string[] }): ReactElement {
  const width = Math.max(...rows.map(widthOf));
  const left = area.left + Math.floor((area.width - width) / 2);
  const top = area.top + Math.max(0, Math.floor((area.height - rows.length) * 0.4));
  return <Rows area={{ left, top, width, height: Math.min(area.height, rows.length) }} rows={rows} />;
}

/** A centred title and explanation for an empty view. */
export function welcome(area: Rect, title: string, paragraphs: string[], palette: Palette): Drawing {
  const columns = Math.min(54, area.width - 4);
  const rows = [palette.strong(title), ...paragraphs.flatMap((text) => ['', ...wrapParagraph(text, columns)])];
  return { element: <CenteredRows area={area} rows={rows} /> };
}
