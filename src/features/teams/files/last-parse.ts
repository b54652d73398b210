import type { Source } from './project-files.ts';

/**
 * Caches the last parse of each path until the file's text changes. One request reads the same file many times, and
 * parsing is most of the work. Callers share the cached result, so they must not change it.
 */
export function keepingLast<Parsed>(parse: (source: Source) => Parsed): (source: Source) => Parsed {
  const last = new Map<string, { text: string; parsed: Parsed }>();
  return (source) => {
    const { path, text } = source;
    if (last.get(path)?.text !== text) last.set(path, { text, parsed: parse(source) });
    return last.get(path)!.parsed;
  };
}
