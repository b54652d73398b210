import { logFailure } from '../../core/log.ts';

/**
 * Returns a function that schedules `send`, which never runs twice at once. While a viewer reads slowly, changes
 * collect in the caller, which can merge or drop them. So a slow viewer never slows a seat.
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
