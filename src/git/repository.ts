import { dirname } from 'node:path';
import type { Environment, Machine, RunResult } from '../process/machine.ts';
import { Refusal } from '../protocol/refusal.ts';
import { abridged } from '../text/bytes.ts';

// A seat can write hooks, and they would run outside its tier.
const settings = ['core.fsmonitor=false', 'core.splitIndex=false', 'core.hooksPath=/dev/null'];
export const git = ['git', ...settings.flatMap((setting) => ['-c', setting])];

const namesPerCall = 500;

/** Inside a git hook these variables point at the hook's own repository. */
export function gitEnvironment(env: Environment): Environment {
  return Object.fromEntries(
    Object.entries(env).filter(([name]) => !/^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX)$/.test(name)),
  );
}

/** Git, in one folder. */
export class Repository {
  constructor(
    readonly machine: Machine,
    readonly folder: string,
    readonly env: Environment,
  ) {}

  /** The checkout whose top is `folder`. If that has lost its `.git`, no repository around it is taken for it. */
  at(folder: string): Repository {
    return new Repository(this.machine, folder, { ...this.env, GIT_CEILING_DIRECTORIES: dirname(folder) });
  }

  attempt(args: string[], moreEnv: Environment = {}): Promise<RunResult> {
    const env = { ...gitEnvironment(this.env), GIT_LITERAL_PATHSPECS: '1', GIT_OPTIONAL_LOCKS: '0', ...moreEnv };
    return this.machine.run({ argv: [...git, ...args], cwd: this.folder, env });
  }

  /** The output without its last line feed. A failure is a refusal in git's own words. */
  async run(args: string[], moreEnv?: Environment): Promise<string> {
    const { code, stdout, stderr } = await this.attempt(args, moreEnv);
    if (code === 0) return stdout.replace(/\n$/, '');
    throw new Refusal('git_failed', `git ${args[0]} failed in ${this.folder}: ${abridged(stderr.trim(), 1500)}`, {
      next: 'Fix the problem that git reports above, then try again.',
    });
  }

  /** In as many calls as it takes to fit the names into a command line. */
  async runOn(names: string[], args: string[], moreEnv?: Environment): Promise<void> {
    for (let from = 0; from < names.length; from += namesPerCall)
      await this.run([...args, '--', ...names.slice(from, from + namesPerCall)], moreEnv);
  }

  /** For a command that was given `-z`. */
  async names(args: string[]): Promise<string[]> {
    return (await this.run(args)).split('\0').filter(Boolean);
  }

  /** Undefined when git finds no answer, as for a branch that does not exist. */
  async ask(args: string[]): Promise<string | undefined> {
    const { code, stdout } = await this.attempt(args);
    return code === 0 ? stdout.replace(/\n$/, '') : undefined;
  }

  /** Undefined outside git. */
  top(): Promise<string | undefined> {
    return this.ask(['rev-parse', '--show-toplevel']);
  }

  commitOf(revision: string): Promise<string | undefined> {
    return this.ask(['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
  }

  async contains(commit: string, ancestor: string): Promise<boolean> {
    return (await this.ask(['merge-base', '--is-ancestor', ancestor, commit])) !== undefined;
  }

  /** Where git keeps a file of this checkout's own, such as `index`. */
  gitPath(name: string): Promise<string> {
    return this.run(['rev-parse', '--path-format=absolute', '--git-path', name]);
  }

  /** Where the person's own git looks for hooks. Undefined outside git. */
  async hooksFolder(): Promise<string | undefined> {
    const argv = ['git', 'rev-parse', '--path-format=absolute', '--git-path', 'hooks'];
    const { code, stdout } = await this.machine.run({ argv, cwd: this.folder, env: gitEnvironment(this.env) });
    return code === 0 ? stdout.replace(/\n$/, '') : undefined;
  }

  /** Files that are staged, edited or untracked. */
  async uncommitted(): Promise<string[]> {
    const lines = await this.names(['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all']);
    return lines.map((line) => line.slice(3));
  }
}
