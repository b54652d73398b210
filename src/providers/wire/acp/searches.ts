// In the tier `sandbox` a CLI's own reads and searches are asked about, since they run outside the sandbox.
import { posix } from 'node:path';
import type { Action } from '../../../protocol/prompt.ts';
import { spellingsOf } from './spellings.ts';

/** Each of a mention's possible paths costs the policy a look at the disk. */
const mostMentionedPaths = 200;

/** A call that names no path is not known to read nothing, so somebody is asked. */
export function readOf(paths: unknown[]): Action {
  const named = paths.filter((path) => typeof path === 'string');
  if (named.length === 0 || named.length < paths.length) return { type: 'other' };
  return { type: 'read', paths: [...new Set(named.flatMap(spellingsOf))] };
}

/** A search with no `path` starts in the seat's folder. The `pattern` of file names can lead out of either. */
export function searchOf(path: unknown, pattern?: unknown): Action {
  const folder = path === undefined || path === null || path === '' ? '.' : path;
  if (typeof folder !== 'string' || typeof pattern !== 'string') return readOf([folder]);
  if (/\.\.|[{,][/~]/.test(pattern)) return { type: 'other' };
  const fixed = /^[^*?[{(]*\//.exec(pattern)?.[0];
  if (fixed === undefined) return readOf([folder]);
  return readOf(posix.isAbsolute(fixed) || fixed.startsWith('~') ? [fixed] : [folder, `${folder}/${fixed}`]);
}

/**
 * Briefing a subagent reads each `@file` in the brief, and may read nothing. The subagent's own calls are asked about.
 * Where a name ends is not known, as in `@a.ts:10,`, so each possible end counts.
 */
export function briefingOf(brief: unknown): Action {
  if (typeof brief !== 'string') return { type: 'other' };
  const mentions = [...brief.matchAll(/@(?=(\S{1,1024}))/g)].map(([, mention = '']) => mention);
  if (mentions.length > mostMentionedPaths || mentions.some((mention) => /^["'`]|\\|.{1024}/.test(mention)))
    return { type: 'other' };
  const paths = mentions.flatMap((mention) =>
    [...mention.matchAll(/[^\w/]|$/g)].flatMap(({ index }) => (index === 0 ? [] : mention.slice(0, index))),
  );
  return paths.length > mostMentionedPaths ? { type: 'other' } : { type: 'read', paths: [...new Set(paths)] };
}
