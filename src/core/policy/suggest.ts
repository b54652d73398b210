// Suggests an allow pattern for a command. The pattern ends in `*` only if further words cannot choose what runs.
import { patternText } from '../../settings/rule-pattern.ts';
import type { Word } from './shell/script.ts';

const longest = 200;
const name = String.raw`\w[\w:.-]*`;
const tools =
  'pytest|mypy|ruff|black|tsc|vitest|jest|mocha|eslint|prettier|biome|rspec|rubocop|phpunit|ctest|shellcheck';
/** A relative path inside the project: not an option, not absolute, and without `..`. */
const file = String.raw`(?:\./)?(?:\w[\w.-]*/)*\w[\w.-]*`;

/** Command prefixes that may be followed by `*`, with words joined by spaces. Other commands get an exact pattern. */
const openings = [
  `(?:(?:npx|bunx|pnpm exec|uv run|poetry run|bundle exec|python3? -m) )?(?:${tools})`,
  'python3? -m unittest',
  'node --test',
  `(?:npm|pnpm|yarn|bun) (?:test|build|lint|ci|ls|outdated|run (?!(?:node|bash|sh|env|exec)$)${name})`,
  'cargo (?:build|check|test|clippy|fmt|doc|bench)',
  'go (?:build|test|vet|fmt|list|mod tidy)',
  '(?:dotnet|swift|mix|deno|zig) (?:build|test|fmt|lint|check)',
  `(?:make|just|rake|mvn|gradle) ${name}`,
  'git (?:add|commit|checkout|switch|restore|stash|merge|cherry-pick|mv)',
  'gh (?:pr|issue|run) (?:view|list|diff|checks|status)',
  String.raw`(?:node|tsx|python3?|ruby|bash|sh) ${file}\.(?:[cm]?[jt]s|py|rb|sh)`,
  String.raw`\./(?:\w[\w.-]*/)*\w[\w-]*\.(?:sh|py|[cm]?js)`,
].map((opening) => new RegExp(`^(?:${opening})$`));

/** Returns undefined if no narrow pattern would match the command. */
export function suggestPattern(command: Word[]): string | undefined {
  const values = command.map(({ value }) => value);
  for (let count = 1; count <= Math.min(3, values.length); count++) {
    const words = values.slice(0, count);
    if (!words.every((word): word is string => word !== undefined && !word.includes(' '))) break;
    if (openings.some((opening) => opening.test(words.join(' ')))) return patternText({ words, isOpen: true });
  }
  if (!values.every((word) => word !== undefined)) return undefined;
  const exact = patternText({ words: values, isOpen: false });
  return exact.length <= longest && !exact.includes('\n') ? exact : undefined;
}
