// Loads highlight.js when code is first coloured. `require` keeps that synchronous, so nothing is drawn twice.
// The build bundles these calls (bin/build.js), so each must name its module with a literal string.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Declared here, because highlight.js's own types would pull in the browser's DOM types. */
export interface Grammars {
  getLanguage(name: string): object | undefined;
  registerLanguage(name: string, grammar: unknown): void;
  highlight(code: string, options: { language: string; ignoreIllegals: boolean }): { value: string };
}

let loaded: Grammars | undefined;

export function grammars(): Grammars {
  if (loaded) return loaded;
  loaded = require('highlight.js/lib/common') as Grammars;
  const others: Record<string, unknown> = {
    cmake: require('highlight.js/lib/languages/cmake'),
    dart: require('highlight.js/lib/languages/dart'),
    dockerfile: require('highlight.js/lib/languages/dockerfile'),
    elixir: require('highlight.js/lib/languages/elixir'),
    groovy: require('highlight.js/lib/languages/groovy'),
    haskell: require('highlight.js/lib/languages/haskell'),
    nix: require('highlight.js/lib/languages/nix'),
    powershell: require('highlight.js/lib/languages/powershell'),
    protobuf: require('highlight.js/lib/languages/protobuf'),
    scala: require('highlight.js/lib/languages/scala'),
  };
  for (const [name, grammar] of Object.entries(others)) loaded.registerLanguage(name, grammar);
  return loaded;
}
