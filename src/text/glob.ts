import picomatch from 'picomatch';

/** Returns a test for whether a path matches any of `globs`. Dot files match like any other file. */
export function globMatcher(globs: string[], { ignoresCase = false } = {}): (path: string) => boolean {
  // Round brackets are part of many folder names, and picomatch would read them as a group.
  const patterns = globs.map((glob) => glob.replace(/[()|]/g, '\\$&'));
  const flags = ignoresCase ? 'is' : 's';
  const matches = picomatch(patterns, { dot: true, nonegate: true, noextglob: true, flags });
  return (path) => matches(path);
}
