#!/usr/bin/env node
// The `seatmux` command for a checkout or a git install. The packed release has its own: see package.js.
import { ensureBundle, root } from './bundle.js';

const entry = await ensureBundle().catch(({ message }) => {
  console.error(
    `seatmux: ${message}\nMake that folder writable, or install the packed release, which comes with its bundle (npm run package).`,
  );
  process.exit(1);
});
await process
  .getBuiltinModule('module')
  .createRequire(import.meta.url)(entry)
  .start(root);
