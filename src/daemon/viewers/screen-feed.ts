import { setTimeout as delay } from 'node:timers/promises';
import type { LiveScreen } from '../../features/screens/live-screen.ts';
import type { Params } from '../../protocol/requests.ts';
import type { ScreenUpdate } from '../../protocol/screen.ts';
import { coalesce } from './coalesce.ts';

const frameMs = 25;

/** Sends the whole screen, then the rows that change. A slow viewer skips frames. Call the result to stop. */
export function feedScreen(
  screen: LiveScreen,
  { screen_id, size, coloured, back }: Params<'view_screen'>,
  send: (update: ScreenUpdate) => Promise<void>,
): () => void {
  const { emulator } = screen;
  let sent = { rows: [] as string[], rest: '' };
  let isStopped = false;

  const wake = coalesce(async () => {
    await emulator.frameFinished();
    if (isStopped) return;
    const { rows, ...facts } = { ...emulator.frame(size.columns, coloured, back), ended: screen.ended };
    const changed = rows.map((row, index) => (row === sent.rows[index] ? null : row));
    const rest = JSON.stringify([facts, rows.length]);
    if (rest === sent.rest && changed.every((row) => row === null)) return;
    sent = { rows, rest };
    await Promise.all([send({ screen_id, rows: changed, ...facts }), delay(frameMs)]);
  });

  emulator.on('change', wake);
  wake();
  return () => {
    isStopped = true;
    emulator.off('change', wake);
  };
}
