// Turns src/ into a bundle, which starts several times faster than loose modules.
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { compileFunction } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { build, transform } from 'esbuild';

const root = dirname(dirname(fileURLToPath(import.meta.url)));

/** These bring binaries, so they stay in the install folder. All else is bundled. */
export const externalModules = ['@anthropic-ai/sandbox-runtime', 'node-pty', 'sqlite3'];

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

/**
 * An upgrade deletes the bundle under the processes that run it, so a command must have read all its code when it starts.
 * Outside cli/, what `import()` names goes into the importer's own chunk, and still runs only when it is called for.
 * Such a module must not import zod, which esbuild then fails to set up in time for the SDKs.
 */
const noLateChunks = {
  name: 'no late chunks',
  setup({ onLoad }) {
    onLoad({ filter: /\.tsx?$/ }, async ({ path }) => {
      if (!path.startsWith(join(root, 'src/')) || path.startsWith(join(root, 'src/cli/'))) return undefined;
      const source = await readFile(path, 'utf8');
      if (!source.includes('import(')) return undefined;
      const loader = path.endsWith('x') ? 'tsx' : 'ts';
      const { code } = await transform(source, { loader, jsx: 'automatic', supported: { 'dynamic-import': false } });
      return { contents: code };
    });
  },
};

/** Turning the tools' schemas into JSON would be a quarter of every front's start, so it is done here. */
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

/** The MCP SDK loads Ajv with every server, though it only checks what the person enters in a host's dialog. */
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

/** The shell parser is first needed long after the start, when an upgrade may have deleted every file. */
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

/** Without its own `require`, the file's calls are esbuild's: it bundles what they name, and runs that at the call. */
const grammarsInside = {
  name: 'grammars inside',
  setup({ onLoad }) {
    onLoad({ filter: /\/render\/grammars\.ts$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace(/^.*\bcreateRequire\b.*$/gm, ''),
      loader: 'ts',
    }));
  },
};

const entriesApart = {
  name: 'entries stay apart',
  setup({ onResolve }) {
    const built = { './main.ts': './main.mjs', './front.ts': './front.cjs' };
    onResolve({ filter: /^\.\/(main|front)\.ts$/ }, ({ path }) => ({ path: built[path], external: true }));
  },
};

/** Writes `start.cjs` and what it loads into `outdir`, and returns the paths of the files that went in. */
export async function buildBundle(outdir, { isShipped }) {
  const nativesFrom = isShipped ? 'import.meta.url' : JSON.stringify(join(root, 'package.json'));
  const listed = await listedAhead();
  const [{ metafile }] = await Promise.all([
    build({
      ...common,
      entryPoints: ['src/cli/main.ts'],
      outdir,
      outExtension: { '.js': '.mjs' },
      splitting: true,
      format: 'esm',
      jsx: 'automatic',
      metafile: true,
      // React's development build leaks, and Ink loads its devtools when DEV is set.
      define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
      external: ['react-devtools-core', ...externalModules],
      banner: {
        js: `import{createRequire as $createRequire}from"node:module";const require=$createRequire(${nativesFrom});`,
      },
      plugins: [listed, wasmInside, grammarsInside, noLateChunks],
    }),
    build({
      ...common,
      entryPoints: ['src/cli/start.ts', 'src/cli/front.ts'],
      outdir,
      outExtension: { '.js': '.cjs' },
      format: 'cjs',
      minifyIdentifiers: true,
      plugins: [entriesApart, listed, ajvOnFirstUse, noLateChunks],
    }),
  ]);
  return [...Object.keys(metafile.inputs).map((path) => join(root, path)), ...Object.values(wasmPaths)];
}
