import { isDeepStrictEqual } from 'node:util';
import { getNodeValue, type Node } from 'jsonc-parser';
import { lineEndOf, nodeAt, removeJson, setJson, type Path } from './json-edit.ts';
import { parseJson } from './json-syntax.ts';
import { projectShape } from './schema.ts';

const sections = Object.entries(projectShape).flatMap(([name, schema]) => (schema.safeParse({}).success ? name : []));
/**
 * Tried in order, so that `projects.~/deno.land.allow` splits into `~/deno.land` and `allow`, while
 * `projects.~/shop.rules.allow` splits into `~/shop` and `rules.allow`.
 */
const projectKeys = [
  `\\.(rules\\.\\w+|${Object.keys(projectShape).join('|')})`,
  `\\.((?:${sections.join('|')})\\.\\w+)`,
  '',
].map((ending) => new RegExp(`^projects\\.(.+?)${ending}$`, 'i'));

/** Splits a key such as `providers.codex.tier` into its parts. A project's path may itself contain dots. */
export function keyPath(key: string): string[] {
  const project = projectKeys.map((pattern) => pattern.exec(key)).find(Boolean);
  return project ? ['projects', project[1] ?? '', ...(project[2]?.split('.') ?? [])] : key.split('.');
}

/** Sets one key in the settings text, or removes the key if `value` is undefined. The rest of the text is unchanged. */
export function withSetting(text: string, path: string[], value: unknown): string {
  const isEmpty = parseJson(text, 'jsonc') === undefined;
  const json = isEmpty ? [text.trimEnd(), '{}'].filter(Boolean).join(lineEndOf(text)) + lineEndOf(text) : text;
  const spelt: string[] = [];
  for (const part of path) {
    const keys = keysOf(nodeAt(json, spelt));
    const caseCounts = ['projects', 'env', 'options'].includes(spelt.at(-1)?.toLowerCase() ?? '');
    spelt.push(
      caseCounts ? part : (keys.find((key) => key.toLowerCase() === part.toLowerCase()) ?? part.toLowerCase()),
    );
  }
  if (value !== undefined) return withValue(json, spelt, value);
  return nodeAt(json, spelt) ? removeJson(json, spelt) : text;
}

export function projectsIn(text: string): string[] {
  return keysOf(nodeAt(text, ['projects']));
}

function keysOf(node: Node | undefined): string[] {
  return node?.type === 'object' ? node.children!.map((property) => String(property.children?.[0]?.value)) : [];
}

/** Changes a list or an object item by item, so that the comments inside it are kept. */
function withValue(text: string, path: Path, value: unknown): string {
  const old = nodeAt(text, path);
  const parent = path.slice(0, -1);
  if (!old && nodeAt(text, parent)?.type !== 'object') return withValue(text, parent, { [path.at(-1)!]: value });
  if (old?.type === 'array' && Array.isArray(value)) return withItems(text, path, old.children!, value);
  if (old?.type !== 'object' || typeof value !== 'object' || value === null || Array.isArray(value))
    return setJson(text, path, value);
  const entries = new Map(Object.entries(value).filter(([, each]) => each !== undefined));
  for (const key of keysOf(old)) if (!entries.has(key)) text = removeJson(text, [...path, key]);
  for (const [key, each] of entries) text = withValue(text, [...path, key], each);
  return text;
}

function withItems(text: string, path: Path, old: Node[], items: unknown[]): string {
  let kept = 0;
  for (const node of old) {
    if (isDeepStrictEqual(getNodeValue(node), items[kept])) kept++;
    else text = removeJson(text, [...path, kept]);
  }
  return items.slice(kept).reduce<string>((json, item, index) => setJson(json, [...path, kept + index], item), text);
}
