import { label, longestPiece, wrapProse } from '../render/rows.ts';
import { t } from '../text/words.ts';
import type { RoomState } from './room-state.ts';

type Troubles = Pick<RoomState, 'link' | 'settingsError' | 'historyWarning' | 'themeError'>;

/** The rows under the header that say what is wrong, if anything is. */
export function warningRows(state: Troubles, columns: number, most: number): string[] {
  const text = warningOf(state);
  if (text === undefined) return [];
  const rows = wrapProse(label(text, longestPiece), columns - 2);
  const shown =
    rows.length > most ? [...rows.slice(0, most - 1), label(rows.slice(most - 1).join(' '), columns - 2)] : rows;
  return shown.map((row, index) => `${index === 0 ? '!' : ' '} ${row}`);
}

function warningOf({ link, settingsError, historyWarning, themeError }: Troubles): string | undefined {
  if (link.state === 'lost') return `${t('The supervisor was lost. Reconnecting…')} ${link.cause ?? ''}`;
  if (link.state === 'silent') return link.cause;
  if (link.state === 'stopped') return t('The supervisor was stopped. The next task starts it again.');
  if (settingsError) return `${t('Broken settings, so no new work starts.')} ${settingsError}`;
  if (historyWarning)
    return `${historyWarning} ${t('`seatmux doctor` names the worktrees on disk, and how to end this warning.')}`;
  return themeError && `${t('The default theme is used.')} ${themeError}`;
}
