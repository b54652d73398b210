// Compiling takes most of the start-up time, so V8's compiled form of each script is cached in a file.
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { cachedDataVersionTag } from 'node:v8';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

type Body = (exported: object, require: NodeJS.Require, url: string) => void;

interface ScriptOptions {
  /** The install folder, which has the native modules. */
  root: string;
  /** Where to keep the cache if the script's own folder cannot be used. */
  home?: string;
  /** The cache's key, such as a command's name. Each cache holds the functions that its first successful run called. */
  use: string;
}

/** Runs a script that `bin/build.js` made, and returns its exports. */
export function runScript(path: string, { root, home, use }: ScriptOptions): object {
  // The build writes only ASCII, and begins with a comment that holds the script's hash.
  const source = readFileSync(path, 'latin1');
  // V8 accepts a cache for any source of the same length, and rejects one from another release or with other flags. So
  // the file's name includes both the script's hash and V8's tag.
  const [hash, tag] = [source.slice(2, source.indexOf('\n')), cachedDataVersionTag()];
  const folder = [dirname(path), home].find((each) => each && isOwnFolder(each));
  const file = folder && join(folder, 'compiled', `${basename(path)}-${hash}-${tag}-${use}`);
  const cachedData = file ? readCache(file) : undefined;

  const script = new Script(source, { filename: path, cachedData });
  if (file && !cachedData)
    process.on('exit', (code) => code === 0 && cachedDataVersionTag() === tag && writeCache(file, script));

  const exported = {};
  (script.runInThisContext() as Body)(exported, createRequire(join(root, 'package.json')), pathToFileURL(path).href);
  return exported;
}

/** A cache is code, so never read one from another user's folder. This also keeps root from leaving files there. */
function isOwnFolder(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return statSync(folder).uid === process.getuid?.();
  } catch {
    return false;
  }
}

/** The file ends with a checksum. V8 makes no such check, and would crash on a damaged cache. */
function readCache(file: string): Buffer | undefined {
  try {
    const bytes = readFileSync(file);
    const data = bytes.subarray(0, -4);
    return data.length > 0 && crc32(data) === bytes.readUInt32LE(data.length) ? data : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(file: string, script: Script): void {
  const [folder, draft] = [dirname(file), `${file}.${process.pid}`];
  try {
    // Not recursive, so that a parent folder that an upgrade or the person removed is not created again.
    if (!statSync(folder, { throwIfNoEntry: false })) mkdirSync(folder, { mode: 0o700 });
    const [name, hash] = basename(file).split('-');
    const isOutdated = (other: string): boolean => other.startsWith(`${name}-`) && other.split('-')[1] !== hash;
    for (const other of readdirSync(folder).filter(isOutdated)) rmSync(join(folder, other), { force: true });

    const [data, sum] = [script.createCachedData(), Buffer.alloc(4)];
    sum.writeUInt32LE(crc32(data));
    try {
      writeFileSync(draft, Buffer.concat([data, sum]), { mode: 0o600 });
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
  } catch {
    // The disk may be full. The next start compiles again.
  }
}
