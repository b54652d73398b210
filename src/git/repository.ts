import { dirname, join } from 'node:path';
import type { Environment, Machine, RunResult } from '../process/machine.ts';
import { Refusal } from '../protocol/refusal.ts';
import { abridged } from '../text/bytes.ts';

// A seat can write hooks, and they would run outside its tier.
const settings = [
  'core.fsmonitor=false',
  'core.splitIndex=false',
  'core.hooksPath=/dev/null',
  'core.quotePath=true',
  'submodule.recurse=false',
];
const git = ['git', ...settings.flatMap((setting) => ['-c', setting])];

const status = ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all'];
const namesPerCall = 300;
/** The settings that name a program which git runs while it reads or writes files. */
const programKeys = /^(core\.(sshcommand|askpass)|(filter|lfs|credential)\.(.*\.)?(clean|smudge|process|path|helper))$/
  .source;

/** Inside a git hook these variables point at the hook's own repository. */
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

/** Git, in one folder. An abort of `signal` ends the command that runs, which then rejects. */
export class Repository {
  private readonly known = new Map<string, string>();

  constructor(
    readonly machine: Machine,
    readonly folder: string,
    readonly env: Environment,
    readonly signal?: AbortSignal,
  ) {}

  /** The checkout whose top is `folder`. If that has lost its `.git`, no repository around it is taken for it. */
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

  /** For the steps that must not stop half-way, and for cleaning up after a cancel. */
  get unstoppable(): Repository {
    return new Repository(this.machine, this.folder, this.env);
  }

  /** Reads the repository's objects, and writes new ones to `scratch` instead. */
  async apart(scratch: string): Promise<Repository> {
    return this.withSettings({ 'lfs.storage': join(scratch, 'lfs') }).with({
      GIT_OBJECT_DIRECTORY: scratch,
      GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(await this.sharedFolder(), 'objects')),
    });
  }

  /**
   * The repository whose top is `path` inside this checkout, if there is one. A seat in the sandbox may have written
   * its settings, so git runs no program that only they name, and reaches no remote.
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

  /** A `.git` file, a link or `core.worktree` can point at any repository of the person's. */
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

  /** Runs a script, in which `g` is git. */
  shell(script: string, args: string[], moreEnv?: Environment): Promise<RunResult> {
    return this.start(['/bin/sh', '-c', `g() { ${git.join(' ')} "$@"; }\n${script}`, 'seatmux', ...args], moreEnv);
  }

  private start(argv: string[], moreEnv: Environment = {}): Promise<RunResult> {
    const env = { ...gitEnvironment(this.env), GIT_LITERAL_PATHSPECS: '1', GIT_OPTIONAL_LOCKS: '0', ...moreEnv };
    return this.machine.run({ argv, cwd: this.folder, env }, this.signal);
  }

  /** The output without its last line feed. A failure is a refusal in git's own words. */
  async run(args: string[], moreEnv?: Environment): Promise<string> {
    const result = await this.attempt(args, moreEnv);
    if (result.code !== 0) throw gitFailed(args[0] ?? '', this.folder, result);
    return result.stdout.replace(/\n$/, '');
  }

  /** The same for a question whose answer cannot change during one piece of work. Git is asked only once. */
  async recall(args: string[]): Promise<string> {
    const key = args.join('\0');
    const answer = this.known.get(key) ?? (await this.run(args));
    this.known.set(key, answer);
    return answer;
  }

  /** Runs a script, and refuses as `run` does. `what` names its main command. */
  async runScript(what: string, script: string, args: string[] = []): Promise<void> {
    const result = await this.shell(script, args);
    if (result.code !== 0) throw gitFailed(what, this.folder, result);
  }

  /** In as many calls as it takes to fit the names into a command line. Gives the names printed under `-z`. */
  runOn(names: string[], args: string[], moreEnv?: Environment): Promise<string[]> {
    return this.inBatches(names, args[0], (batch) => this.attempt([...args, '--', ...batch], moreEnv));
  }

  /** The same for a script, which gets the names as its arguments. */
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

  /** For a command that was given `-z`. */
  async names(args: string[], moreEnv?: Environment): Promise<string[]> {
    return (await this.run(args, moreEnv)).split('\0').filter(Boolean);
  }

  async lines(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\n').filter(Boolean);
  }

  /** Undefined when git finds no answer, as for a branch that does not exist. */
  async ask(args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.replace(/\n$/, '') : undefined;
  }

  /** The settings whose keys match. `source` are further options of `git config`. */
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

  /** The commits that `heads` have and `except` lack, newest first. A name that means nothing is passed over. */
  commits(heads: string[], except: string[]): Promise<string[]> {
    return this.lines(['rev-list', '--topo-order', '--ignore-missing', ...heads, '--not', ...except, '--']);
  }

  /** Where git keeps a file of this checkout's own, such as `index`. */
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

  /** Lends `use` a private folder. */
  async withScratch<Result>(use: (scratch: string) => Promise<Result>): Promise<Result> {
    const scratch = await this.machine.makeScratch();
    try {
      return await use(scratch);
    } finally {
      await this.machine.removeScratch(scratch);
    }
  }
}
