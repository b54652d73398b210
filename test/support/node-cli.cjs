// Preloaded into the agent CLIs that run on Node 22. Each new home would otherwise compile their code again.
const { mkdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const Module = require('node:module');
const { basename, dirname, join } = require('node:path');
const { constants, Script } = require('node:vm');

// This cache is deleted when the CLIs are reinstalled.
const folder = join(__dirname, '../../fixtures/clis/node_modules/.cache/compiled');
const everySecond = (work) => setInterval(work, 1000).unref();

Module.enableCompileCache(folder);
// Node writes its cache only at a clean exit, and a seat is often ended by a signal.
if (Module.flushCompileCache) everySecond(Module.flushCompileCache);

// Node caches only what it compiles before a file runs. CodeBuddy is one function of 16 MB, so that cache has none of
// its code. A file this large is therefore cached here, after it has run for a while.
const compile = Module.prototype._compile;
Module.prototype._compile = function (source, filename, ...rest) {
  if (source.length < 10_000_000) return compile.call(this, source, filename, ...rest);
  const file = join(folder, `${basename(filename)}-${source.length}`);
  const cachedData = attempt(() => readFileSync(file));
  const importModuleDynamically = constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
  const script = new Script(Module.wrap(source), { filename, cachedData, importModuleDynamically });
  if (!cachedData || script.cachedDataRejected) {
    setTimeout(() => attempt(() => keep(script, file)), 1500).unref();
  }
  const parts = [this.exports, Module.createRequire(filename), this, filename, dirname(filename)];
  return script.runInThisContext().apply(this.exports, parts);
};

function keep(script, file) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(`${file}.${process.pid}`, script.createCachedData());
  renameSync(`${file}.${process.pid}`, file);
}

function attempt(work) {
  try {
    return work();
  } catch {
    return undefined;
  }
}
