import { afterAll, onTestFailed } from 'vitest';

/** Registers a clean-up. The last one registered runs first. */
export type OnEnd = (cleanUp: () => unknown) => void;

/**
 * Lets the tests of one `describe` share something that is slow to start, such as a real CLI. The first test that calls
 * the returned function opens it, so each test can also run alone. After a test fails, the shared thing is closed, and
 * the next test opens a new one.
 */
export function shared<Thing>(open: (onEnd: OnEnd) => Promise<Thing>): () => Promise<Thing> {
  const cleanUps: Parameters<OnEnd>[0][] = [];
  let opened: Promise<Thing> | undefined;
  async function close() {
    opened = undefined;
    for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
  }
  afterAll(close);
  return () => {
    onTestFailed(close);
    return (opened ??= open((cleanUp) => cleanUps.push(cleanUp)));
  };
}
