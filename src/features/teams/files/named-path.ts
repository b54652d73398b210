import { realpath } from 'node:fs/promises';
import { resolve } from 'node:path';
import type { ProjectFiles } from './project-files.ts';
import { splitLabel } from './spelling.ts';

/** Finds the existing project path that a report's line names, relative to the root. */
export async function existingPath(files: ProjectFiles, named: string): Promise<string | undefined> {
  for (const candidate of new Set(readings(named.trim().split('\n')[0]!.slice(0, 1000)))) {
    const absolute = resolve(files.root, candidate);
    const real = await realpath(absolute).then(
      (path) => files.inside(path),
      () => undefined,
    );
    if (real) return files.inside(absolute) ?? real;
  }
  return undefined;
}

/** The paths that a line may mean, likeliest first. */
function readings(line: string): string[] {
  const marked = /\]\(<?([^>]+?)>?(?: "[^"]*")?\)(?![^\s`]*\))/.exec(line)?.[1] ?? /`([^`]+)`/.exec(line)?.[1];
  const unlabelled = splitLabel(line)?.rest;
  const whole = [line, marked, unlabelled]
    .flatMap((text) => (text ? [text.replace(/^(file:\/\/|[-*+] |["'<*\u201c]+)/, '')] : []))
    .flatMap((text) => [text, decoded(text), text.replaceAll('\\', '/')])
    .flatMap((text, index) => (marked && index < 3 ? [text] : [text, ...beforeRemarks(text)]));
  return [...whole, ...pathsIn(line)];
}

/** The words of a sentence that look like paths: they have a slash, or end in an extension. */
export function pathsIn(text: string): string[] {
  const words = text.split(/[^\w./@+-]+/).map((word) => word.replace(/(?<!\.)\.$/, ''));
  return words.filter((word) => /\w\/|\w\.[a-z]\w{0,7}$/i.test(word));
}

/** Each prefix that ends where a remark, a line number or punctuation could begin, longest first. */
function beforeRemarks(text: string): string[] {
  const ends = [...text.matchAll(/[\s:#,;"'>*\u201d\u2014\u3001\u3002\uff08\uff0c\uff1a\uff1b]|(?<!\/)\(|\.(?=\s|$)/g)];
  return ends
    .slice(0, 20)
    .map(({ index }) => text.slice(0, index))
    .reverse();
}

function decoded(text: string): string {
  try {
    return decodeURI(text);
  } catch {
    return text;
  }
}
