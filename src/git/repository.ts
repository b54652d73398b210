import { dirname, join } from 'node:path';
import type { Environment, Machine, RunResult } from '../process/machine.ts';
import { withScratchOn } from '../process/scratch.ts';
import { Refusal } from '../protocol/refusal.ts';
import { abridged } from '../text/bytes.ts';

// Hooks and fsmonitor are off: a seat can write them, and they would run without the limits of its tier.
const settings = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.hooksPath=/dev/null',
  'core.quotePath=true',
  'submodule.recurse=false',
];
const git = ['git', ...settings.flatMap((setting) => ['-c', setting])];

const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
export const namesPerCall = 300;
/** The settings that name a program which git runs while it reads or writes files. */
const programKeys = /^(core\.(sshcommand|askpass)|(filter|lfs|credential)\.(.*\.)?(clean|smudge|process|path|helper))$/
  .source;

/**
 * Drops the variables that select a repository. When seatmux runs from a git hook, they point at that hook's
 * repository.
 */
export function gitEnvironment(env: Environment): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/.test(name)),
  );
}

export function gitFailed(what: string, folder: string, { stderr }: Pick<RunResult, 'stderr'>): Refusal {
  return new Refusal('git_failed', `git ${what} failed in ${folder}: ${abridged(stderr.trim(), 1500)}`, {
    next: 'Fix the problem that git reports above, then try again.',
  });
}

/** Runs git in one folder. Aborting `signal` ends the running command, and its promise rejects. */
export class Repository {
  private readonly known = new Map<string, string>();

  constructor(
    readonly machine: Machine,
    readonly folder: string,
    readonly env: Environment,
    readonly signal?: AbortSignal,
  ) {}

  /**
   * The checkout whose top is `folder`. If its `.git` is missing, git does not fall back to an enclosing repository.
   */
  at(folder: string): Repository {
    const env = { ...this.env, GIT_CEILING_DIRECTORIES: dirname(folder) };
    return new Repository(this.machine, folder, env, this.signal);
  }

  with(moreEnv: Environment): Repository {
    return new Repository(this.machine, this.folder, { ...this.env, ...moreEnv }, this.signal);
  }

  withSettings(more: Record<string, string>): Repository {
    const first = Number(this.env.GIT_CONFIG_COUNT) || 0;
    const entries = Object.entries(more);
    const env: Environment = { GIT_CONFIG_COUNT: String(first + entries.length) };
    for (const [index, [key, value]] of entries.entries())
      Object.assign(env, { [`GIT_CONFIG_KEY_${first + index}`]: key, [`GIT_CONFIG_VALUE_${first + index}`]: value });
    return this.with(env);
  }

  /**
   * The same repository without the abort signal: for steps that must not stop half-way, and for clean-up after a
   * cancel.
   */
  get unstoppable(): Repository {
    return new Repository(this.machine, this.folder, this.env);
  }

  /** A view that reads the repository's objects, but writes new ones to `scratch`. */
  async apart(scratch: string): Promise<Repository> {
    return this.withSettings({ 'lfs.storage': join(scratch, 'lfs') }).with({
      GIT_OBJECT_DIRECTORY: scratch,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(await this.sharedFolder(), 'objects')),
    });
  }

  /**
   * The nested repository at `path` in this checkout, if there is one. A sandboxed seat may have written its config, so
   * git runs no program that only this config names, and contacts no remote.
   */
  async inner(path: string): Promise<Repository | undefined> {
    const inner = this.at(join(this.folder, path)).with({ GIT_ALLOW_PROTOCOL: '' });
    if ((await inner.ask(['rev-parse', '--is-inside-work-tree', '--show-cdup'])) !== 'true\n') return undefined;
    if (await this.leadsElsewhere(inner)) return undefined;
    const [outer, own] = await Promise.all([this.settings(programKeys), inner.settings(programKeys)]);
    const foreign = [...own].filter(([key, value]) => outer.get(key) !== value);
    const safe = inner.withSettings(Object.fromEntries(foreign.map(([key]) => [key, outer.get(key) ?? ''])));
    return this.env.GIT_OBJECT_DIRECTORY ? safe.apart(this.env.GIT_OBJECT_DIRECTORY) : safe;
  }

  /**
   * Whether `inner` points outside this checkout. A `.git` file, a symlink or `core.worktree` can point at any of the
   * person's repositories.
   */
  private async leadsElsewhere(inner: Repository): Promise<boolean> {
    const [top = '', shared, innerTop = '', innerShared] = await Promise.all(
      [this, inner].flatMap((each) => [each.top(), each.sharedFolder()]),
    );
    const isBelow = (folder = '', path = ''): boolean => path.startsWith(`${folder}/`);
    return !isBelow(top, innerTop) || ![shared, top].some((folder) => isBelow(folder, innerShared));
  }

  attempt(args: string[], moreEnv?: Environment): Promise<RunResult> {
    return this.start([...git, ...args], moreEnv);
  }

  /** Runs a shell script, in which the function `g` runs git with the safe settings above. */
  shell(script: string, args: string[], moreEnv?: Environment): Promise<RunResult> {
    return this.start(['/bin/sh', '-c', `g() { ${git.join(' ')} "$@"; }\n${script}`, 'seatmux', ...args], moreEnv);
  }

  private start(argv: string[], moreEnv: Environment = {}): Promise<RunResult> {
    const env = { ...gitEnvironment(this.env), GIT_LITERAL_PATHSPECS: '1', GIT_OPTIONAL_LOCKS: '0', ...moreEnv };
    return this.machine.run({ argv, cwd: this.folder, env }, this.signal);
  }

  /** Returns stdout without its last line feed. On failure, throws a refusal with git's error output. */
  async run(args: string[], moreEnv?: Environment): Promise<string> {
    const result = await this.attempt(args, moreEnv);
    if (result.code !== 0) throw gitFailed(args[0] ?? '', this.folder, result);
    return result.stdout.replace(/\n$/, '');
  }

  /** Like `run`, but cached. Only for commands whose output cannot change while this object is in use. */
  async recall(args: string[]): Promise<string> {
    const key = args.join('\0');
    const answer = this.known.get(key) ?? (await this.run(args));
    this.known.set(key, answer);
    return answer;
  }

  /** Runs a script, and throws as `run` does. `what` names the script's main git command in the error. */
  async runScript(what: string, script: string, args: string[] = []): Promise<void> {
    const result = await this.shell(script, args);
    if (result.code !== 0) throw gitFailed(what, this.folder, result);
  }

  /** Runs git on `names`, in batches that fit a command line. Returns the names that git prints with `-z`. */
  runOn(names: string[], args: string[], moreEnv?: Environment): Promise<string[]> {
    return this.inBatches(names, args[0], (batch) => this.attempt([...args, '--', ...batch], moreEnv));
  }

  /** Like `runOn`, for a script that gets the names as its arguments. */
  shellOn(names: string[], what: string, script: string, moreEnv?: Environment): Promise<string[]> {
    return this.inBatches(names, what, (batch) => this.shell(script, batch, moreEnv));
  }

  private async inBatches(names: string[], what = '', run: (batch: string[]) => Promise<RunResult>): Promise<string[]> {
    let output = '';
    for (let from = 0; from < names.length; from += namesPerCall) {
      const result = await run(names.slice(from, from + namesPerCall));
      if (result.code !== 0) throw gitFailed(what, this.folder, result);
      output += result.stdout;
    }
    return output.split('\0').filter(Boolean);
  }

  /** Splits the output of a command that was given `-z`. */
  async names(args: string[], moreEnv?: Environment): Promise<string[]> {
    return (await this.run(args, moreEnv)).split('\0').filter(Boolean);
  }

  async lines(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\n').filter(Boolean);
  }

  /** Like `run`, but returns undefined if git fails, as for a branch that does not exist. */
  async ask(args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.replace(/\n$/, '') : undefined;
  }

  /** The config entries whose keys match `pattern`. `source` holds more options for `git config`. */
  async settings(pattern: string, source: string[] = []): Promise<Map<string, string>> {
    const found = (await this.ask(['config', '-z', ...source, '--get-regexp', pattern])) ?? '';
    return new Map([...found.matchAll(/([^\0\n]+)\n?([^\0]*)\0/g)].map(([, key = '', value = '']) => [key, value]));
  }

  async isSet(key: string): Promise<boolean> {
    return (await this.ask(['config', '--type=bool', key])) === 'true';
  }

  /** Undefined outside git. */
  top(): Promise<string | undefined> {
    return this.ask(['rev-parse', '--show-toplevel']);
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
  }

  treeOf(revision: string): Promise<string> {
    return this.run(['rev-parse', '--verify', `${revision}^{tree}`]);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.ask(['merge-base', '--is-ancestor', ancestor, commit])) !== undefined;
  }

  /** The commits reachable from `heads` but not from `except`, newest first. Unknown names are ignored. */
  commits(heads: string[], except: string[]): Promise<string[]> {
    return this.lines(['rev-list', '--topo-order', '--ignore-missing', ...heads, '--not', ...except, '--']);
  }

  /** The path of a file in this checkout's git folder, such as `index`. */
  gitPath(name: string): Promise<string> {
    return this.run(['rev-parse', '--path-format=absolute', '--git-path', name]);
  }

  /** The git folder that all checkouts of the repository share. */
  sharedFolder(): Promise<string> {
    return this.recall(['rev-parse', '--path-format=absolute', '--git-common-dir']);
  }

  /** Where the person's own git looks for hooks. Undefined outside git. */
  async hooksFolder(): Promise<string | undefined> {
    const { code, stdout } = await this.start(['git', 'rev-parse', '--path-format=absolute', '--git-path', 'hooks']);
    return code === 0 ? stdout.replace(/\n$/, '') : undefined;
  }

  /** Lines of `git status --porcelain`. It does not enter submodules, whose settings `inner` has to check first. */
  status(...options: string[]): Promise<string[]> {
    return this.names([...status, '--ignore-submodules=dirty', ...options]);
  }

  /** Files that are staged, edited or untracked, and the submodules that hold any. */
  async uncommitted(): Promise<string[]> {
    return (await this.names(status)).map((line) => line.slice(3));
  }

  /** Calls `use` with a scratch folder on the repository's machine. */
  withScratch<Result>(use: (scratch: string) => Promise<Result>): Promise<Result> {
    return withScratchOn(this.machine, use);
  }
}
