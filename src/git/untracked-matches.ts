// Expands the globs of `worktree.copy`. They match only untracked files: a worktree has its own version of a tracked
// file, and `.env*` must not copy the person's uncommitted edit of `.env.example`.
import { globMatcher } from '../text/glob.ts';
import { foldersAbove } from '../text/paths.ts';
import { linksIn } from './contents.ts';
import type { Repository } from './repository.ts';

export interface Match {
  /** Relative to the top of the checkout. */
  path: string;
  /** False if the glob matched only a folder above it. */
  isNamed: boolean;
}

/** Prints the contents of the given folders, down to the paths that match `$deepest`. Skips what it cannot read. */
const listScript = `
for folder do
  [ -d "./$folder" ] || continue
  (cd "./$folder" && find . -name .git -prune -o -exec sh -c 'for path do printf "%s\\0" "$0\${path#.}"; done' "$folder" {} + -path "$deepest" -prune)
done; true`;

export const isGlob = (entry: string): boolean => /[*?[{]/.test(entry);

/** The matches of each glob. The globs start in the folder `prefix`, which is empty or ends in a slash. */
export async function untrackedMatches(checkout: Repository, globs: string[], prefix: string): Promise<Match[][]> {
  const untracked = (await untrackedIn(checkout)).filter((path) => path.startsWith(prefix));
  const matcherOf = (parts: string[]): ((path: string) => boolean) => {
    const matches = globMatcher([parts.join('/')]);
    return (path) => path.length > prefix.length && matches(path.slice(prefix.length));
  };

  const matchesOf = async (glob: string): Promise<Match[]> => {
    const parts = glob.split('/').filter(Boolean);
    const matches = matcherOf(parts);
    const paths = new Set(untracked);
    // Git does not list the contents of an ignored folder. List them here if a glob part other than `**` matches it.
    for (let count = 1; count < parts.length; count++) {
      if (parts[count - 1] === '**') continue;
      const folders = untracked.filter(matcherOf(parts.slice(0, count)));
      for (const path of await listInside(checkout, folders, parts.slice(count))) paths.add(path);
    }
    const found = new Set([...paths].filter((path) => matches(path) || foldersAbove(path).some(matches)));
    return [...found]
      .filter((path) => !foldersAbove(path).some((folder) => found.has(folder)))
      .map((path) => ({ path, isNamed: matches(path) }));
  };
  return Promise.all(globs.map(async (glob) => (await Promise.all(withoutBraces(glob).map(matchesOf))).flat()));
}

/** Untracked files, also in checked-out submodules. An ignored folder or an untracked repository is one entry. */
async function untrackedIn(checkout: Repository): Promise<string[]> {
  const others = ['ls-files', '-z', '--others', '--exclude-standard'];
  const [plain, ignored, links] = await Promise.all([
    checkout.names(others),
    checkout.names([...others, '--ignored', '--directory']),
    linksIn(checkout),
  ]);
  const paths = [...plain, ...ignored].map((path) => path.replace(/\/$/, ''));
  for (const path of links.keys()) {
    const submodule = await checkout.inner(path);
    if (submodule) for (const name of await untrackedIn(submodule)) paths.push(`${path}/${name}`);
  }
  return paths;
}

/** The contents of `folders`, as deep as the `rest` of a glob can reach. */
function listInside(checkout: Repository, folders: string[], rest: string[]): Promise<string[]> {
  const deepest = rest.includes('**') ? '' : `.${'/*'.repeat(rest.length)}`;
  return checkout.shellOn(folders, 'ls-files', listScript, { deepest });
}

/** Turns `{a/b,c}/*` into `a/b/*` and `c/*`, so that every slash separates two levels. */
function withoutBraces(glob: string): string[] {
  const [, before, choices, after] = /^(.*?)(?<!\\)\{([^{}]*,[^{}]*)\}(.*)$/s.exec(glob) ?? [];
  return choices?.split(',').flatMap((choice) => withoutBraces(`${before}${choice}${after}`)) ?? [glob];
}
