// Turns src/ into a bundle, which starts several times faster than loose modules.
import { hash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire, isBuiltin } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { patchLibraries } from './library-patches.js';

const root = dirname(dirname(fileURLToPath(import.meta.url)));

const sandboxRuntime = '@anthropic-ai/sandbox-runtime';
const nativeModules = ['node-pty', 'sqlite3'];
/** These packages contain binaries, so they stay in the install folder. Everything else is bundled. */
export const externalModules = [sandboxRuntime, ...nativeModules];

const wasmPaths = {
  runtime: createRequire(import.meta.url).resolve('web-tree-sitter/web-tree-sitter.wasm'),
  grammar: createRequire(import.meta.url).resolve('@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm'),
};

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'error',
  alias: {
    // Its default build loads its parts in a way that no bundler can follow.
    'jsonc-parser': 'jsonc-parser/lib/esm/main.js',
    // Its CommonJS build needs `__dirname`, which the bundle lacks.
    'web-tree-sitter': join(dirname(wasmPaths.runtime), 'web-tree-sitter.js'),
  },
};

/** Converting the tools' schemas to JSON would take a quarter of the MCP server's start-up, so do it at build time. */
async function listedAhead() {
  const source = 'src/mcp/listed-tools.ts';
  const { outputFiles } = await build({ ...common, entryPoints: [source], format: 'cjs', write: false });
  const module = { exports: {} };
  compileFunction(outputFiles[0].text, ['module', 'require'])(module, createRequire(import.meta.url));
  const contents = `export const listedTools = JSON.parse(${JSON.stringify(JSON.stringify(module.exports.listedTools))});`;
  return {
    name: 'tools listed ahead',
    setup: ({ onLoad }) => onLoad({ filter: new RegExp(`/${source}$`) }, () => ({ contents })),
  };
}

/** The MCP SDK loads Ajv with every server, but uses it only to validate what the person enters in a host's dialog. */
const ajvOnFirstUse = {
  name: 'Ajv on first use',
  setup({ onLoad }) {
    onLoad({ filter: /\/validation\/ajv-provider\.js$/ }, ({ path, suffix }) => {
      const real = `new (require(${JSON.stringify(`${path}?real`)}).AjvJsonSchemaValidator)()`;
      const contents = `export class AjvJsonSchemaValidator {
        getValidator(schema) { return (this.real ??= ${real}).getValidator(schema); }
      }`;
      return suffix ? undefined : { contents };
    });
  },
};

/**
 * Inlines the shell parser's wasm. It is first needed long after start-up, when an upgrade may have deleted the files.
 */
const wasmInside = {
  name: 'wasm inside',
  setup({ onLoad }) {
    onLoad({ filter: /\/shell\/wasm-files\.ts$/ }, async () => {
      const fields = Object.entries(wasmPaths).map(
        async ([name, path]) => `${name}: unpack('${gzipSync(await readFile(path)).toString('base64')}')`,
      );
      const contents = `import { gunzipSync } from 'node:zlib';
        const unpack = (text) => gunzipSync(Buffer.from(text, 'base64'));
        export const wasmFiles = () => ({ ${(await Promise.all(fields)).join(', ')} });`;
      return { contents };
    });
  },
};

/** Inlines the worker that validates answers, for the same reason. */
const workerInside = (inputs) => ({
  name: 'worker inside',
  setup({ onLoad }) {
    onLoad({ filter: /\/typed-answers\/worker-code\.ts$/ }, async ({ path }) => {
      const entryPoints = [join(dirname(path), 'worker.ts')];
      const { outputFiles, metafile } = await build({ ...common, entryPoints, metafile: true, write: false });
      inputs.push(...Object.keys(metafile.inputs));
      const packed = gzipSync(outputFiles[0].contents).toString('base64');
      const contents = `import { gunzipSync } from 'node:zlib';
        export const workerCode = () => gunzipSync(Buffer.from('${packed}', 'base64')).toString();`;
      return { contents };
    });
  },
});

/**
 * Removes the file's own `require`, so that esbuild bundles the required grammars. Each still runs only when required.
 */
const grammarsInside = {
  name: 'grammars inside',
  setup({ onLoad }) {
    onLoad({ filter: /\/render\/grammars\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(/^.*\bcreateRequire\b.*$/gm, ''),
      loader: 'ts',
    }));
  },
};

/** A script cannot contain `import`. Each built-in module is required once instead, when its first importer runs. */
const builtInsRequired = {
  name: 'built-ins required',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^(node:)?[a-z_0-9]+(\/[a-z]+)?$/ }, ({ path, kind, namespace }) => {
      if (!isBuiltin(path) || kind === 'require-call') return undefined;
      const next = namespace === 'built-in' ? 'required' : 'built-in';
      return { path: path.replace('node:', ''), namespace: next, sideEffects: false };
    });
    onLoad({ filter: /./, namespace: 'built-in' }, ({ path }) => ({
      contents: `export * from '${path}'; export { default } from '${path}';`,
    }));
    onLoad({ filter: /./, namespace: 'required' }, ({ path }) => ({
      contents: `module.exports = require('node:${path}');`,
    }));
  },
};

/**
 * Writes one entry point of `src/cli/` as a script that `cached-script.ts` can run. An upgrade deletes the bundle while
 * processes still use it, so the script contains all its code. A module named in `import()` still runs only when that
 * call is made.
 */
async function buildScript(name, outdir, plugins) {
  const { outputFiles, metafile } = await build({
    ...common,
    stdin: {
      contents: `import { ${name} } from './src/cli/${name}.ts'; $exports.${name} = ${name};`,
      resolveDir: root,
    },
    // Ink has top-level `await`, which esbuild accepts only in this format.
    format: 'esm',
    // A tagged template would keep its characters as they are, and the script must be ASCII.
    supported: { 'dynamic-import': false, 'template-literal': false },
    jsx: 'automatic',
    metafile: true,
    write: false,
    // React's development build leaks, and Ink loads its devtools when DEV is set.
    define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"', 'import.meta.url': '$url' },
    external: nativeModules,
    plugins: [builtInsRequired, noDevtools, ...plugins],
  });
  // esbuild leaves non-ASCII characters in regular expressions and comments.
  const code = outputFiles[0].text.replace(
    /[^\0-\x7f]/g,
    (each) => `\\u${each.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  const script = `//${hash('sha1', code).slice(0, 16)}\n(function($exports,require,$url){"use strict";${code}\n})`;
  await writeFile(join(outdir, `${name}.js`), script);
  return Object.keys(metafile.inputs);
}

/** Loading string-width's emoji patterns takes a tenth of a command's start-up. Few texts need them. */
const widthOnFirstUse = {
  name: 'width on first use',
  setup({ onLoad }) {
    onLoad({ filter: /\/string-width\/index\.js$/ }, ({ path, suffix }) => {
      const real = `require(${JSON.stringify(`${path}?real`)}).default`;
      const contents = `let real; export default (text, options) => (real ??= ${real})(text, options);`;
      return suffix ? undefined : { contents };
    });
  },
};

/**
 * Bundles this library's code, because each command in the sandbox loads it. It still finds its binaries relative to
 * its installed files.
 */
const runtimeBinaries = {
  name: 'binaries of the sandbox',
  setup({ onLoad }) {
    onLoad({ filter: /\/sandbox-runtime\/dist\/sandbox\/[^/]+\.js$/ }, async ({ path }) => {
      const index = `require('node:url').pathToFileURL(require.resolve('${sandboxRuntime}'))`;
      const url = `new URL('sandbox/${basename(path)}', ${index}).href`;
      return { contents: (await readFile(path, 'utf8')).replaceAll('import.meta.url', url) };
    });
  },
};

const noDevtools = {
  name: 'no devtools',
  setup: ({ onLoad }) => onLoad({ filter: /\/ink\/build\/devtools\.js$/ }, () => ({ contents: '' })),
};

/** Writes `start.cjs` and what it loads into `outdir`, and returns the paths of the files that went in. */
export async function buildBundle(outdir) {
  const ofWorker = [];
  const plugins = [
    await listedAhead(),
    ajvOnFirstUse,
    widthOnFirstUse,
    runtimeBinaries,
    patchLibraries,
    wasmInside,
    workerInside(ofWorker),
    grammarsInside,
  ];
  await build({
    ...common,
    entryPoints: ['src/cli/start.ts'],
    outfile: join(outdir, 'start.cjs'),
    format: 'cjs',
    minifyIdentifiers: true,
    supported: { 'dynamic-import': false },
  });
  const inputs = await Promise.all(
    ['main', 'mcp', 'supervisor', 'confine'].map((name) => buildScript(name, outdir, plugins)),
  );
  return [...[...inputs.flat(), ...ofWorker].map((path) => join(root, path)), ...Object.values(wasmPaths)];
}
