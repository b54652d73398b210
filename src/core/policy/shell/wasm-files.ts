// The bundle has both files inside it: bin/build.js replaces this module.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

export function wasmFiles(): Record<'runtime' | 'grammar', Uint8Array> {
  const read = (name: string): Uint8Array => readFileSync(createRequire(import.meta.url).resolve(name));
  return {
    runtime: read('web-tree-sitter/web-tree-sitter.wasm'),
    // The grammar's own package has an install script that may compile it. This copy has none.
    grammar: read('@vscode/tree-sitter-wasm/wasm/tree-sitter-bash.wasm'),
  };
}
