import type { Source } from './project-files.ts';

/**
 * One call reads the same file many times, and parsing it is most of the work. This keeps the result for each path
 * until the text there differs. Callers share that result, so they must not change it.
 */
export function keepingLast<Parsed>(parse: (source: Source) => Parsed): (source: Source) => Parsed {
  const last = new Map<string, { text: string; parsed: Parsed }>();
  return (source) => {
    const { path, text } = source;
    if (last.get(path)?.text !== text) last.set(path, { text, parsed: parse(source) });
    return last.get(path)!.parsed;
  };
}
