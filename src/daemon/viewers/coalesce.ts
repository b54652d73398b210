import { logFailure } from '../../core/log.ts';

/**
 * Calls `send` when woken, and never twice at once. What happens while a viewer reads slowly piles up
 * with the caller, which can join it or drop it, so a slow viewer never slows a seat.
 */
export function coalesce(send: () => Promise<void>): () => void {
  let isDue = false;
  let isRunning = false;
  const run = async (): Promise<void> => {
    while (isDue) {
      isDue = false;
      await send().catch(logFailure);
    }
    isRunning = false;
  };
  return () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    setImmediate(() => void run());
  };
}
