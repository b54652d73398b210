// The pattern that the person is offered for a command. It is open only where further words cannot choose what runs.
import { patternText } from '../../settings/rule-pattern.ts';
import type { Word } from './shell/script.ts';

const longest = 200;
const name = String.raw`\w[\w:.-]*`;
const tools =
  'pytest|mypy|ruff|black|tsc|vitest|jest|mocha|eslint|prettier|biome|rspec|rubocop|phpunit|ctest|shellcheck';
/** A file of the project: no option, no whole path and no `..`. */
const file = String.raw`(?:\./)?(?:\w[\w.-]*/)*\w[\w.-]*`;

/** Each matches the first words of a command, joined by spaces. Any command that is not listed is offered exactly. */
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

/** Undefined if no pattern would be both narrow and a match. */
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
