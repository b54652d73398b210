import { isWithin } from '../../text/paths.ts';

/** What a command in the sandbox may do to files. Every path is real, and the rest of the disk is read-only. */
export interface Bounds {
  writable: string[];
  /** Paths that stay read-only inside `writable`. If such a path does not exist, it cannot be created. */
  readOnly: string[];
  /** These cannot be read. */
  hidden: string[];
  /** Paths that can be read although they lie inside `hidden`. So can the paths in `writable`. */
  shown: string[];
  unixSockets: boolean;
  /** The git checkout that the command may commit to. Git must ignore the placeholders for `readOnly` there. */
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

/** The entries of `places` that contain `path`. On macOS the comparison ignores case. */
function around(path: string, places: string[]): string[] {
  const fold = (text: string): string => (process.platform === 'darwin' ? text.toLowerCase() : text);
  return places.map(fold).filter((place) => isWithin(place, fold(path)));
}
