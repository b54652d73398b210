import { Box } from 'ink';
import { Fragment, type ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { isTooSmall } from '../layout.ts';
import type { Scene } from '../scene.ts';
import { Footer } from './footer.tsx';
import { Header } from './header.tsx';
import { PromptDialog } from './prompt-dialog.tsx';
import { Rows } from './rows.tsx';
import { TooSmall } from './too-small.tsx';

/** All of the screen but the inside of panes. */
export function Chrome({ scene, palette, banner }: { scene: Scene; palette: Palette; banner?: string }): ReactElement {
  const { size, tabs, totals, strip, drawings, dialog, hints, note } = scene;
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
      {drawings.map(({ element }, index) => (
        <Fragment key={index}>{element}</Fragment>
      ))}
      {dialog && <PromptDialog dialog={dialog} palette={palette} />}
      <Footer size={size} palette={palette} hints={hints} note={note} place={drawings.at(-1)?.place} />
    </Box>
  );
}
