// A checkout and an install from a git URL come with no bundle. It is built on first use, because a build script in
// package.json would break `npm install -g` from a git URL.
// Every command waits for this file, so it avoids `import`, which would also load the lazy parts of these modules, such
// as streams.
const { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } =
  process.getBuiltinModule('fs');
const { dirname, join } = process.getBuiltinModule('path');

export const root = dirname(import.meta.dirname);

const keepOldBundlesMs = 7 * 24 * 3600_000;

/** Returns the path of the bundle's entry, and builds it if the source has none yet. */
export async function ensureBundle() {
  const isCheckout = existsSync(join(root, 'package-lock.json'));
  const cache = isCheckout
    ? join(root, 'node_modules/.cache/seatmux')
    : (await import('env-paths')).default('seatmux', { suffix: '' }).cache;
  // An install changes only as a whole, so package.json is enough to identify it.
  const folder = join(cache, stampOf(['package.json', ...(isCheckout ? checkoutFiles() : [])]));
  const entry = join(folder, 'start.cjs');
  if (!existsSync(entry)) await build(cache, folder, entry);
  return entry;
}

function checkoutFiles() {
  return [...sourcesIn('src'), 'bin/build.js', 'bin/library-patches.js', 'themes/auto.json', 'package-lock.json'];
}

function sourcesIn(folder, found = []) {
  for (const entry of readdirSync(`${root}/${folder}`, { withFileTypes: true })) {
    if (entry.isDirectory()) sourcesIn(`${folder}/${entry.name}`, found);
    else if (/\.tsx?$/.test(entry.name)) found.push(`${folder}/${entry.name}`);
  }
  return found;
}

function stampOf(files) {
  const facts = files.map((file) => {
    const { size, ctimeMs } = statSync(`${root}/${file}`);
    return `${file} ${size} ${ctimeMs}`;
  });
  return process
    .getBuiltinModule('crypto')
    .hash('sha1', [root, ...facts].join('\n'))
    .slice(0, 16);
}

async function build(cache, folder, entry) {
  let draft;
  try {
    mkdirSync(cache, { recursive: true });
    draft = mkdtempSync(join(cache, 'draft-'));
    await (await import('./build.js')).buildBundle(draft);
    renameSync(draft, folder);
  } catch (error) {
    if (draft) rmSync(draft, { recursive: true, force: true });
    // Another process may have finished the same build first.
    if (!existsSync(entry)) throw new Error(`The bundle could not be built in ${cache}: ${error.message}`);
  }
  // Remove only old bundles: another install may share the cache, and be starting from its own bundle.
  for (const name of readdirSync(cache)) {
    const built = statSync(join(cache, name), { throwIfNoEntry: false })?.mtimeMs;
    if (Date.now() - built > keepOldBundlesMs) rmSync(join(cache, name), { recursive: true, force: true });
  }
}
