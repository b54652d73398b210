import { applyEdits, findNodeAtLocation, modify, parseTree } from 'jsonc-parser';
import { checkSyntax } from './parse-settings.ts';

/** `providers.codex.tier` as its parts. A project's path may hold dots of its own. */
export function keyPath(key: string): string[] {
  const project = /^projects\.(.+?)(?:\.(allow|worktree(?:\.\w+)?))?$/i.exec(key);
  return project ? ['projects', project[1] ?? '', ...(project[2]?.split('.') ?? [])] : key.split('.');
}

/** Sets one key of a settings text, or with `undefined` removes it. The rest stays as the person wrote it. */
export function withSetting(text: string, path: string[], value: unknown): string {
  const mark = text.startsWith('\uFEFF') ? '\uFEFF' : '';
  const json = text.slice(mark.length).trim() === '' ? '{}\n' : text.slice(mark.length);
  checkSyntax(json);
  const tree = parseTree(json)!;
  const spelt: string[] = [];
  for (const part of path) {
    const keys =
      findNodeAtLocation(tree, spelt)?.children?.map((property) => String(property.children?.[0]?.value)) ?? [];
    const caseCounts = ['projects', 'env', 'options'].includes(spelt.at(-1)?.toLowerCase() ?? '');
    spelt.push(
      caseCounts ? part : (keys.find((key) => key.toLowerCase() === part.toLowerCase()) ?? part.toLowerCase()),
    );
  }
  if (value === undefined && !findNodeAtLocation(tree, spelt)) return text;
  const formattingOptions = { insertSpaces: !/^\t/m.test(json), tabSize: /^ +/m.exec(json)?.[0].length ?? 2 };
  return mark + applyEdits(json, modify(json, spelt, value, { formattingOptions }));
}
