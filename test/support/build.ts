import { writeFileSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ensureBundle, root } from '../../bin/bundle.js';

/** Builds the command once, so that test files do not race to, and gives it an entry like the packed release's. */
export async function setup() {
  const entry = join(dirname(await ensureBundle()), 'seatmux.js');
  writeFileSync(`${entry}.${process.pid}`, `require('./start.cjs').start(${JSON.stringify(root)});\n`);
  renameSync(`${entry}.${process.pid}`, entry);
  process.env.BUILT_SEATMUX = entry;
}
