// highlight.js, which is run only when code is first coloured. `require` keeps that synchronous, so nothing is drawn twice.
// The build makes these calls part of the bundle (bin/build.js), so each must name its module in full.
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

/** Its own declarations would bring in those of a browser. */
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
