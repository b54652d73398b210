import { isWithin } from '../../text/paths.ts';

/** What a command in the sandbox may do to files. Every path is real, and the rest of the disk is read-only. */
export interface Bounds {
  writable: string[];
  /** These stay read-only inside `writable`. One that does not exist cannot be made. */
  readOnly: string[];
  /** These cannot be read. */
  hidden: string[];
  /** These can be read although they lie inside `hidden`, as `writable` ones can. */
  shown: string[];
  unixSockets: boolean;
  /** The git checkout that it may commit to, which must not see the placeholders for `readOnly`. */
  checkout?: { top: string; excludeFile: string };
}

export function mayRead({ hidden, shown, writable }: Bounds, realPath: string): boolean {
  const opened = around(realPath, [...shown, ...writable]);
  return around(realPath, hidden).every((place) => opened.some((opening) => isWithin(place, opening)));
}

export function mayWrite(bounds: Bounds, realPath: string): boolean {
  const isWritable = around(realPath, bounds.writable).length > 0 && around(realPath, bounds.readOnly).length === 0;
  return isWritable && mayRead({ ...bounds, shown: [] }, realPath);
}

/** The places that hold a path. A Mac ignores letter case in paths. */
function around(path: string, places: string[]): string[] {
  const fold = (text: string): string => (process.platform === 'darwin' ? text.toLowerCase() : text);
  return places.map(fold).filter((place) => isWithin(place, fold(path)));
}
