import type { ReactElement } from 'react';
import type { Palette } from '../../render/palette.ts';
import { label, longestPiece } from '../../render/rows.ts';
import { endOfPath } from '../../text/paths.ts';
import { revealed } from '../../text/safe-text.ts';
import { widthOf } from '../../text/width.ts';
import { t } from '../../text/words.ts';
import { hintRow } from '../components/footer.tsx';
import { Panel } from '../components/panel.tsx';
import { keyFor, type Hint } from '../input/key-table.ts';
import { inside } from '../layout.ts';
import type { PromptLayout } from './shown-prompt.ts';

export interface DialogScene extends PromptLayout {
  title: string;
  taskTitle: string;
  /** How many other prompts wait. */
  waiting: number;
  /** Hints are shown only while the keys are live. */
  keys: Hint[] | 'settling' | 'sending' | 'outlived' | 'busy';
}

const shortestTitle = 8;

const words = {
  settling: 'one moment…',
  sending: 'sending…',
  outlived: 'This prompt has closed. Press {send} or {close}.',
  busy: 'The prompt waits until you finish here.',
} as const;

export function PromptDialog({ dialog, palette }: { dialog: DialogScene; palette: Palette }): ReactElement {
  const { area, rows, title, taskTitle, waiting, keys, alwaysIn } = dialog;
  const folderColumns = area.width - 8 - widthOf(t('here: {folder}', { folder: '' }));
  const here = alwaysIn ? palette.quiet(t('here: {folder}', { folder: endOfPath(alwaysIn, folderColumns) })) : '';
  const count = waiting > 0 ? palette.urgent(t('{count} more waiting', { count: waiting })) : '';
  const boxKeys = { send: keyFor('reply.send'), close: keyFor('reply.close') };
  const keyRow =
    typeof keys === 'string'
      ? palette[keys === 'outlived' ? 'attention' : 'quiet'](t(words[keys], boxKeys))
      : hintRow(keys, inside(area).width, palette);
  return (
    <Panel
      area={area}
      palette={palette}
      tone={keys === 'outlived' ? 'border' : 'attention'}
      title={revealed(title.slice(0, longestPiece))}
      titleTone="urgent"
      state={count}
      foot={(columns) => (columns < shortestTitle ? '' : palette.quiet(label(taskTitle, columns)))}
      corner={here}
      rows={[...rows, keyRow]}
    />
  );
}
