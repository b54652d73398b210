// Reads the person's settings for a CLI whose launch depends on them, on the machine where it is to run.
import type { Environment, Machine } from '../../process/machine.ts';
import { limits } from '../../protocol/limits.ts';
import { unreadableSettings } from '../../providers/launching.ts';
import type { OwnFile, Provider } from '../../providers/provider.ts';

export async function ownSettingsOf(
  provider: Provider,
  machine: Machine,
  cwd: string,
  env: Environment,
): Promise<unknown> {
  /** Reads a variable. Another machine has variables that are not in `env`, so it is asked for those. */
  const printed = async (name: string, filter = ''): Promise<string | undefined> => {
    if (name in env || machine.name === undefined) return env[name] || undefined;
    const argv = ['/bin/sh', '-c', `printenv "$0" ${filter}`, name];
    const { code, stdout, stderr } = await machine.run({ argv, cwd: '/', env });
    if (code !== 0 && code !== 1) throw unreadableSettings(`$${name}`, stderr.trim());
    return stdout.replace(/\n$/, '') || undefined;
  };
  // A repository can bring such files, and parsing one takes hundreds of times its size in memory.
  const budget = { bytes: limits.cliSettingsBytes };
  return provider.readOwnSettings?.({
    cwd,
    variable: (name) => printed(name),
    hasVariable: async (name) => (await printed(name, '| sed "s/..*/set/"')) !== undefined,
    read: (path, ending) => filesAt(machine, budget, path, ending),
  });
}

async function filesAt(machine: Machine, budget: { bytes: number }, path: string, ending = ''): Promise<OwnFile[]> {
  const run = async (script: string, target: string): Promise<string | undefined> => {
    const argv = ['/bin/sh', '-c', script, target];
    const { code, stdout, stderr } = await machine.run({ argv, cwd: '/', env: { LC_ALL: 'C' } });
    if (code === 0) return stdout;
    // Parse the error, because `test -e` cannot tell a missing file from a file in an inaccessible folder.
    const cause = stderr.trim().split(': ').at(-1) ?? '';
    if (cause === 'No such file or directory') return undefined;
    throw unreadableSettings(target, cause);
  };
  const listed = (await run('find -H "$0" -maxdepth 1 -type f -print0', path)) ?? '';
  const paths = listed.split('\0').filter((each) => each !== '' && each.endsWith(ending));
  const files: OwnFile[] = [];
  for (const each of paths.sort()) {
    const text = (await run(`head -c ${limits.cliSettingsBytes + 1} "$0"`, each)) ?? '';
    budget.bytes -= Buffer.byteLength(text);
    if (budget.bytes < 0) throw unreadableSettings(each, `they are larger than ${limits.cliSettingsBytes / 1024} KiB`);
    files.push({ path: each, text });
  }
  return files;
}
