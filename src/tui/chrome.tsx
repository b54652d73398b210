import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Palette } from '../render/palette.ts';
import { wrapProse } from '../render/rows.ts';
import { t } from '../text/words.ts';
import { Footer } from './components/footer.tsx';
import { Header } from './components/header.tsx';
import { Rows } from './components/rows.tsx';
import { isTooSmall, smallestRoom, type Size } from './layout.ts';
import { PromptDialog } from './prompts/prompt-dialog.tsx';
import type { Scene } from './scene.ts';

/** Everything on screen except the inside of panes, which the painter draws as patches. */
export function Chrome({ scene, palette, banner }: { scene: Scene; palette: Palette; banner?: string }): ReactElement {
  const { size, tabs, totals, strip, drawing, dialog, hints, note } = scene;
  if (isTooSmall(size)) {
    return (
      <Box width={size.columns} height={size.rows}>
        <TooSmall size={size} prompts={totals?.prompts ?? 0} palette={palette} />
      </Box>
    );
  }
  return (
    <Box width={size.columns} height={size.rows}>
      <Header columns={size.columns} palette={palette} banner={banner} tabs={tabs} totals={totals} />
      <Rows area={{ left: 1, top: 1, width: size.columns - 2, height: strip.length }} rows={strip} />
      {drawing.element}
      {dialog && <PromptDialog dialog={dialog} palette={palette} />}
      <Footer size={size} palette={palette} hints={hints} note={note} place={drawing.place} />
    </Box>
  );
}

const written = ({ columns, rows }: Size): string => `${columns}×${rows}`;

function TooSmall({ size, prompts, palette }: { size: Size; prompts: number; palette: Palette }): ReactElement {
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
