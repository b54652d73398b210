// In the tier `sandbox` a CLI's own reads and searches are asked about, since they run outside the sandbox.
import { posix } from 'node:path';
import type { Action } from '../../../protocol/prompt.ts';
import { spellingsOf } from './spellings.ts';

/** The policy has to check the disk for each path that a mention might name. */
const mostMentionedPaths = 200;

/** A call with a missing or invalid path might read anything, so it becomes `other`, which needs a prompt. */
export function readOf(paths: unknown[]): Action {
  const named = paths.filter((path) => typeof path === 'string');
  if (named.length === 0 || named.length < paths.length) return { type: 'other' };
  return { type: 'read', paths: [...new Set(named.flatMap(spellingsOf))] };
}

/**
 * A search with no `path` starts in the seat's folder. The file name `pattern` can reach outside the starting folder.
 */
export function searchOf(path: unknown, pattern?: unknown): Action {
  const folder = path === undefined || path === null || path === '' ? '.' : path;
  if (typeof folder !== 'string' || typeof pattern !== 'string') return readOf([folder]);
  if (/\.\.|[{,][/~]/.test(pattern)) return { type: 'other' };
  const fixed = /^[^*?[{(]*\//.exec(pattern)?.[0];
  if (fixed === undefined) return readOf([folder]);
  return readOf(posix.isAbsolute(fixed) || fixed.startsWith('~') ? [fixed] : [folder, `${folder}/${fixed}`]);
}

/**
 * Starting a subagent reads only the `@file` mentions in its brief, if any. Its own calls are asked about later.
 * The end of a file name is ambiguous, as in `@a.ts:10,`, so every possible ending is checked.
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
