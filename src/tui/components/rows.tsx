import { Box, Text, Transform } from 'ink';
import type { ReactElement } from 'react';
import type { Rect } from '../layout.ts';

/**
 * Finished rows at a place on the screen. They go in through a transform: Ink keeps every string that it measures
 * for good, and this way it only ever measures the placeholder.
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
