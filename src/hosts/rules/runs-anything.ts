// Detects allow rules that would let a seat run any program. It covers the common cases, and cannot be complete.
import { basename } from 'node:path';
import type { Pattern } from '../../settings/rule-pattern.ts';

const shell = /^((ba|da|z|k|c|tc|fi)?sh|pwsh|powershell)$/;
/** These run the code or the package that their first argument names. */
const interpreter =
  /^((python|pypy|perl|ruby|php|lua)[\d.]*|py|node(js)?|deno|bun|tsx|ts-node|Rscript|osascript|[gm]?awk|npx|pnpx|bunx|uvx|source|\.)$/;
/** These run the command that follows their own arguments. */
const wrapper = /^(sudo|doas|su|env|eval|exec|command|builtin|xargs|time|timeout|nice|nohup|setsid|stdbuf|watch)$/;
const wrappingSubcommand =
  /^((npm|pnpm|yarn|bundle) exec|(pnpm|yarn) dlx|(npm|bun) x|(uv|poetry|pipenv|pipx|pdm|conda|deno) run|deno eval|(docker|podman) (run|exec))$/;

/** Why the pattern is too wide to allow. Undefined if it is not. */
export function whyTooWide({ words, isOpen }: Pattern): string | undefined {
  const [path = '', ...rest] = words;
  const program = basename(path);
  if (shell.test(program) && rest.slice(0, -1).some((word) => /^-[a-z]*c$/.test(word)))
    return 'it hands a script to a shell';
  return isOpen && runsAnything(words) ? 'it lets a seat run any program' : undefined;
}

function runsAnything([path, ...rest]: string[]): boolean {
  if (path === undefined) return true;
  const program = basename(path);
  const isSubcommand = wrappingSubcommand.test(`${program} ${rest[0]}`);
  if (isSubcommand || wrapper.test(program)) {
    // Flags, variables and durations belong to the wrapper. So may the word after a flag, as in `sudo -u root`.
    const after = rest.slice(isSubcommand ? 1 : 0);
    const starts = after.flatMap((word, index) => (/^(-|\w+=|\d)/.test(word) ? [] : index));
    const certain = starts.find((index) => !after[index - 1]?.startsWith('-')) ?? after.length;
    return [...starts.filter((index) => index < certain), certain].some((index) => runsAnything(after.slice(index)));
  }
  if (program === 'ssh') return rest.filter((word) => !word.startsWith('-')).length < 2;
  return (shell.test(program) || interpreter.test(program)) && rest.every((word) => word.startsWith('-'));
}
