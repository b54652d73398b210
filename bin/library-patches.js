// Edits that the build makes to libraries, to start and draw faster. None changes a result. An edit that no longer fits
// after an upgrade of its library does nothing, and test/install/library-patches.test.ts then fails.
import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';

const widthModule = JSON.stringify(fileURLToPath(new URL('../src/text/width.ts', import.meta.url)));

export const libraryPatches = [
  {
    // The ACP SDK builds two hundred schemas as it loads, which would take a tenth of the supervisor's start-up. A seat
    // needs only a few of them.
    file: /\/@agentclientprotocol\/sdk\/.*\/zod\.gen\.js$/,
    edit: (code) => code.replace(/^(export const z\w+ = )([^]*?);$/gm, '$1z.lazy(() => $2);'),
  },
  {
    // Making a segmenter takes a tenth of a command's start-up, and using one is slow. Most text needs none.
    file: /\/(string-width\/index|wrap-ansi\/index|ansi-tokenize\/build\/tokenize)\.js$/,
    edit: (code) =>
      code.replace(/new Intl\.Segmenter\(.*\)/, `{ segment: (text) => require(${widthModule}).graphemesOf(text) }`),
  },
  {
    // This library needs a real segmenter, so it only gets that on first use.
    file: /\/slice-ansi\/tokenize-ansi\.js$/,
    edit: (code) =>
      code.replace(/new Intl\.Segmenter\(.*\)/, '{ segment(text) { return (this.real ??= $&).segment(text); } }'),
  },
  {
    // Ink measures every border character, and string-width would compile its emoji patterns for those.
    file: /\/(ink\/build\/output|widest-line\/index|wrap-ansi\/index)\.js$/,
    edit: (code) =>
      code.replace(/import stringWidth from 'string-width'/, `import { widthOf as stringWidth } from ${widthModule}`),
  },
  {
    // Ink compares the styles of every two neighbouring cells, and they are nearly always equal.
    file: /\/ansi-tokenize\/build\/diff\.js$/,
    edit: (code) =>
      code.replace(
        'function diffAnsiCodes(from, to) {',
        '$& if (from.length === to.length && from.every(({ code }, at) => code === to[at].code)) return [];',
      ),
  },
  {
    // Ink would parse the colours of every line again for each frame, though most lines have not changed.
    file: /\/ink\/build\/output\.js$/,
    edit: (code) =>
      code.replace(
        /export default class Output [^]*?caches = /,
        'let kept; $& kept = kept?.styledChars.size < 500 && kept.widths.size < 5000 ? kept : ',
      ),
  },
  {
    // Ink would make an object for every blank cell of each frame. It never changes a cell, so one can fill a row.
    file: /\/ink\/build\/output\.js$/,
    edit: (code) =>
      code.replace(
        /const row = \[\];\s*for \(let x = 0; x < this\.width; x\+\+\) \{\s*row\.push\((\{[^}]*\})\);\s*\}/,
        'const row = Array(this.width).fill($1);',
      ),
  },
  {
    // Yoga would fetch its own inlined wasm, and so load Node's whole HTTP client.
    file: /\/yoga-wasm-base64-esm\.js$/,
    edit: (code) => code.replace(/typeof fetch\b/g, '"undefined"'),
  },
];

export const patchLibraries = {
  name: 'library patches',
  setup({ onLoad }) {
    onLoad({ filter: /\/node_modules\// }, async ({ path }) => {
      const patches = libraryPatches.filter(({ file }) => file.test(path));
      if (patches.length === 0) return undefined;
      return { contents: patches.reduce((code, { edit }) => edit(code), await readFile(path, 'utf8')) };
    });
  },
};
