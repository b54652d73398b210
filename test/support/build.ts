import { ensureBundle } from '../../bin/bundle.js';

/** Builds the command once, so that test files do not race to. */
export async function setup() {
  await ensureBundle();
}
