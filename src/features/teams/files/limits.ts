import { posix } from 'node:path';
import { globMatcher } from '../../../text/glob.ts';
import { wholeProject } from './departments.ts';

/** A department's write limits, as plain data. A glob that names a folder covers everything in it. */
export interface Limits {
  /** The allowed globs, including those in `common`. */
  may: string[];
  mayNot: string[];
  /** What every department may write: its own folder, every inbox, the mistakes file and the conclusions. */
  common: string[];
  /** What `**` leaves out. Another glob can still allow it. */
  reserved: string[];
  role: string;
  /** The parent folder of the departments' folders. */
  departments: string;
}

export function mayWrite(limits: Limits, path: string): boolean {
  const file = posix.normalize(path).normalize();
  if (/^(\/|\.\.(\/|$))/.test(file) || isUnder([limits.role], file)) return false;
  if (isUnder(limits.common, file)) return true;
  if (isUnder([limits.departments], file) || matches(limits.mayNot, file)) return false;
  const named = limits.may.filter((glob) => glob !== wholeProject && !limits.common.includes(glob));
  return matches(named, file) || (limits.may.includes(wholeProject) && !isUnder(limits.reserved, file));
}

/** Narrows the limits to the `common` paths. */
export function ownFolderOnly(limits: Limits): Limits {
  return { ...limits, may: limits.common };
}

const withoutSlash = (path: string): string => path.normalize().replace(/\/$/, '');

function isUnder(paths: string[], file: string): boolean {
  return paths.some((path) => `${file}/`.toLowerCase().startsWith(`${withoutSlash(path)}/`.toLowerCase()));
}

function matches(globs: string[], file: string): boolean {
  const patterns = globs.map(withoutSlash).flatMap((glob) => [glob, `${glob}/**`]);
  return isUnder(globs, file) || globMatcher(patterns, { ignoresCase: true })(file);
}
