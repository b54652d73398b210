// Inspects the file system on a command's machine, to check that the command reads only inside the seat's folder.
import { basename, dirname, isAbsolute, join, resolve } from 'node:path';
import { worktreesIn } from '../../settings/home.ts';
import { isWithin } from '../../text/paths.ts';
import type { Reads } from './read-only/reads.ts';
import type { Scope } from './scope.ts';
import type { Word } from './shell/script.ts';

const mostMatches = 5000;
const mostPaths = 200;

/** With IFS empty, the unquoted pattern is expanded and not split. Each match is marked as a link or not. */
const printMatches = `IFS=; set -- $1; [ $# -le ${mostMatches} ] || exit 1
for path; do if [ -L "$path" ]; then kind=l; else kind=-; fi; printf '%s%s\\0' "$kind" "$path"; done`;
const findsNone = 'for path; do if [ -e "$path" ] || [ -L "$path" ]; then exit 1; fi; done';

export class Surroundings {
  private constructor(
    private readonly scope: Scope,
    private readonly top: string | undefined,
    private readonly tempFolders: string[],
    private readonly home: string,
  ) {}

  static async of(scope: Scope, home: string): Promise<Surroundings> {
    const [top, realHome = home, ...temp] = await Promise.all(
      [scope.cwd, home, ...scope.tempFolders].map((path) => scope.machine.realPath(path)),
    );
    return new Surroundings(
      scope,
      top,
      temp.filter((path) => path !== undefined),
      realHome,
    );
  }

  /** The real folder that `cd` or `git -C` reaches by these steps. */
  async follow(from: string, steps: string[]): Promise<string | undefined> {
    // After a link, shells differ on where `..` leads.
    if ([from, ...steps].some((step) => step.split('/').includes('..'))) return undefined;
    return this.scope.machine.realPath(resolve(from, ...steps));
  }

  /** Whether a real path is in the seat's folder or a temp folder. The seatmux home is in neither. */
  holds(real: string): boolean {
    const { top, home } = this;
    if (top !== undefined && isWithin(top, real) && top.startsWith(`${worktreesIn(home)}/`)) return true;
    return !isWithin(home, real) && [top ?? [], this.tempFolders].flat().some((folder) => isWithin(folder, real));
  }

  async staysInside({ paths, depth, repositoryAt }: Reads, from: string): Promise<boolean> {
    const folder = repositoryAt ? await this.follow(from, repositoryAt) : from;
    if (folder === undefined || !this.holds(folder) || paths.length > mostPaths) return false;
    if (repositoryAt && !(await this.isInOwnRepository(folder))) return false;
    const found = await Promise.all(paths.map((word) => this.realPathsOf(word, folder)));
    const real = found.flat();
    if (!real.every((path): path is string => path !== undefined && (path === '/dev/null' || this.holds(path))))
      return false;
    if (depth === 'tree') return !real.some((path) => isWithin(path, this.home));
    return (
      depth !== 'file' || !(await Promise.all(real.map((path) => this.scope.machine.isFolder(path)))).includes(true)
    );
  }

  /**
   * Git treats a folder with a HEAD file as a bare repository, and runs the programs that its `config` names. A seat
   * can create such a folder, and a checkout can contain one.
   */
  mayPassForRepository(folder: string): Promise<boolean> {
    const { top } = this;
    const folders =
      top !== undefined && isWithin(top, folder) ? [top, ...stepsDown(top, folder)] : stepsDown('/', folder);
    return this.findsAny(folders.map((each) => join(each, 'HEAD')));
  }

  /** False inside a repository nested below the seat's folder, because its git settings are not trusted. */
  private async isInOwnRepository(folder: string): Promise<boolean> {
    const { top } = this;
    if (top === undefined || !isWithin(top, folder)) return false;
    const nested = stepsDown(top, folder).map((each) => join(each, '.git'));
    return !(await Promise.all([this.mayPassForRepository(folder), this.findsAny(nested)])).includes(true);
  }

  private async findsAny(paths: string[]): Promise<boolean> {
    const { machine, env } = this.scope;
    if (paths.length === 0) return false;
    return (await machine.run({ argv: ['/bin/sh', '-c', findsNone, 'sh', ...paths], cwd: '/', env })).code !== 0;
  }

  /** An undefined entry is a path that cannot be resolved. */
  private async realPathsOf({ value, glob }: Word, folder: string): Promise<(string | undefined)[]> {
    const { machine, env } = this.scope;
    const from = (path: string): string => (isAbsolute(path) ? path : `${folder}/${path}`);
    if (value !== undefined) {
      // The OS follows a symlink before `..`, but git removes `..` first. Both results must stay inside.
      return Promise.all([...new Set([from(value), resolve(folder, value)])].map((path) => machine.realPath(path)));
    }
    // In some shells `.*` matches `..`.
    if (glob === undefined || /(?:^|\/)\.(?:[*?]|\.(?:[*?/]|$))/.test(glob)) return [undefined];
    // Shells differ on how many bytes `?` matches, so widen it to `*`, which covers every shell's matches.
    const argv = ['/bin/sh', '-c', printMatches, 'sh', glob.replace(/[*?]+/g, '*')];
    const { code, stdout } = await machine.run({ argv, cwd: folder, env });
    const matches = stdout.split('\0').slice(0, -1);
    // Reject a name that the program would parse as an option, and a name that is not UTF-8 and cannot be looked up.
    if (code !== 0 || matches.some((match) => /^.[-(!),]|\uFFFD/.test(match))) return [undefined];
    const realFolders = new Map<string, Promise<string | undefined>>();
    return Promise.all(
      matches.map(async (match) => {
        const path = from(match.slice(1));
        if (match.startsWith('l') || /\/\.?$/.test(path)) return machine.realPath(path);
        if (!realFolders.has(dirname(path))) realFolders.set(dirname(path), machine.realPath(dirname(path)));
        const parent = await realFolders.get(dirname(path));
        return parent && join(parent, basename(path));
      }),
    );
  }
}

/** The folders below `top`, down to `folder` itself. */
function stepsDown(top: string, folder: string): string[] {
  return folder === top || folder === '/' ? [] : [...stepsDown(top, dirname(folder)), folder];
}
