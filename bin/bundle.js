// A checkout, and an install from a git URL, have no bundle. Theirs is built on first use,
// since a build script in package.json would break `npm install -g` from a git URL.
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = dirname(dirname(fileURLToPath(import.meta.url)));

const keepOldBundlesMs = 7 * 24 * 3600_000;

/** Returns the path of the bundle's entry, and builds it if the source has none yet. */
export async function ensureBundle() {
  const isCheckout = existsSync(join(root, 'package-lock.json'));
  const cache = isCheckout
    ? join(root, 'node_modules/.cache/seatmux')
    : (await import('env-paths')).default('seatmux', { suffix: '' }).cache;
  // An install changes only as a whole.
  const folder = join(cache, stampOf(['package.json', ...(isCheckout ? checkoutFiles() : [])]));
  const entry = join(folder, 'start.cjs');
  if (!existsSync(entry)) await build(cache, folder, entry);
  return entry;
}

function checkoutFiles() {
  const sources = readdirSync(join(root, 'src'), { recursive: true }).filter((name) => /\.tsx?$/.test(name));
  return [...sources.map((name) => join('src', name)), 'bin/build.js', 'themes/auto.json', 'package-lock.json'];
}

function stampOf(files) {
  const hash = createHash('sha1').update(root);
  for (const file of files) {
    const { size, ctimeMs } = statSync(join(root, file));
    hash.update(`${file} ${size} ${ctimeMs}\n`);
  }
  return hash.digest('hex').slice(0, 16);
}

async function build(cache, folder, entry) {
  let draft;
  try {
    mkdirSync(cache, { recursive: true });
    draft = mkdtempSync(join(cache, 'draft-'));
    await (await import('./build.js')).buildBundle(draft, { isShipped: false });
    renameSync(draft, folder);
  } catch (error) {
    if (draft) rmSync(draft, { recursive: true, force: true });
    // Another process may have finished the same build first.
    if (!existsSync(entry)) throw new Error(`Its bundle could not be built in ${cache}: ${error.message}`);
  }
  // Another install may share the cache, and be starting from its own bundle.
  for (const name of readdirSync(cache)) {
    const built = statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs;
    if (Date.now() - built > keepOldBundlesMs) rmSync(join(cache, name), { recursive: true, force: true });
  }
}
