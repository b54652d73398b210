import { createContext, Script, type Context } from 'node:vm';
import { grammars } from './grammars.ts';
import type { Tone } from './palette.ts';
import { plainOf, type Span } from './spans.ts';

/** File names, extensions and code fence labels that highlight.js does not know. */
const aliases = new Map(
  Object.entries({
    bash: 'bashrc zshrc profile ksh shellscript',
    cmake: 'cmakelists.txt',
    dockerfile: 'containerfile',
    groovy: 'gradle jenkinsfile',
    ini: 'cfg conf env editorconfig gitconfig properties',
    json: 'jsonl ndjson ipynb',
    makefile: 'gnumakefile',
    markdown: 'mdx',
    objectivec: 'm',
    python: 'pyi python3 bzl',
    ruby: 'gemfile rakefile rake',
    xml: 'htm vue svelte csproj',
  }).flatMap(([language, names]) => names.split(' ').map((name) => [name, language] as const)),
);

/** The tone for each highlight.js scope. An unlisted scope keeps the surrounding tone. */
const tonesOf = new Map(
  Object.entries({
    keyword: 'keyword doctag name selector-tag template-tag section meta bullet',
    string: 'string regexp char code link',
    number: 'number literal symbol variable template-variable',
    comment: 'comment quote',
    name: 'title built_in type attr attribute selector-id selector-class selector-pseudo',
    plain: 'subst',
  }).flatMap(([tone, scopes]) => scopes.split(' ').map((scope) => [scope, tone as Tone] as const)),
);

const characters: Record<string, string> = { '&amp;': '&', '&lt;': '<', '&gt;': '>', '&quot;': '"', '&#x27;': "'" };

/** The spans of each line of safe text. Undefined if the language is unknown, or colouring it takes too long. */
export function highlighted(lines: string[], languageOrPath: string): Span[][] | undefined {
  const language = languageOf(languageOrPath);
  if (!language) return undefined;
  const highlight = (code: string): string => grammars().highlight(code, { language, ignoreIllegals: true }).value;
  // A grammar is compiled in place on first use. Do that here, where the timeout cannot interrupt it halfway.
  highlight('');
  const code = lines.join('\n');
  const html = withinAllowance(() => highlight(code), usual.ms + code.length * usual.msPerCharacter);
  const spans = html === undefined ? [] : spansOf(html);
  // People approve what they read here, so drop the colours if the grammar has changed any character.
  return lines.every((line, index) => spans[index] && plainOf(spans[index]) === line) ? spans : undefined;
}

function languageOf(languageOrPath: string): string | undefined {
  const name = languageOrPath.slice(languageOrPath.lastIndexOf('/') + 1).toLowerCase();
  if (name === '') return undefined;
  return [name, name.slice(name.lastIndexOf('.') + 1)]
    .map((word) => aliases.get(word) ?? word)
    .find((word) => grammars().getLanguage(word));
}

/** The library writes nothing but nested `span` elements and five entities. */
function spansOf(html: string): Span[][] {
  const lines: Span[][] = [[]];
  const open: Tone[] = [];
  for (const [token, scope] of html.matchAll(/<span class="(?:hljs-)?([^" ]*)[^>]*>|<\/span>|\n|[^<\n]+/g)) {
    const tone = open.at(-1) ?? 'plain';
    if (scope !== undefined) open.push(tone === 'comment' ? tone : (tonesOf.get(scope) ?? tone));
    else if (token === '</span>') open.pop();
    else if (token === '\n') lines.push([]);
    else {
      const text = token.replace(/&[#\w]+;/g, (entity) => characters[entity] ?? entity);
      lines.at(-1)!.push({ text, tones: tone === 'plain' ? [] : [tone] });
    }
  }
  return lines;
}

/** The time that colouring gets for free: several times what ordinary code takes. */
const usual = { ms: 20, msPerCharacter: 0.003 };
/**
 * The budget for time beyond `usual`: up to `mostMs` at once, refilled at `share` of the elapsed time.
 * Colouring is skipped while less than `leastMs` is left.
 */
const allowance = { mostMs: 1500, leastMs: 300, share: 0.1 };
const account = { leftMs: allowance.mostMs, at: 0 };
let runner: { script: Script; context: Context } | undefined;

/** Grammars are regular expressions, which can backtrack for minutes. Only a `vm` script's timeout can stop that. */
function withinAllowance(work: () => string, freeMs: number): string | undefined {
  const [start, usage] = [performance.now(), process.cpuUsage()];
  account.leftMs = Math.min(allowance.mostMs, account.leftMs + Math.max(0, start - account.at) * allowance.share);
  account.at = start;
  if (account.leftMs < allowance.leastMs) return undefined;
  const { script, context } = (runner ??= { script: new Script('work()'), context: createContext() });
  try {
    return script.runInContext(Object.assign(context, { work }), { timeout: Math.ceil(account.leftMs) }) as string;
  } catch {
    account.leftMs = 0;
    return undefined;
  } finally {
    account.at = performance.now();
    // Use the CPU time if it is smaller: on a busy machine, the clock also counts other processes.
    const spentMs = Math.min(account.at - start, process.cpuUsage(usage).user / 1000);
    account.leftMs = Math.max(0, account.leftMs - Math.max(0, spentMs - freeMs));
  }
}
