import { dirname, join } from 'node:path';
import type { Environment, Machine } from '../process/machine.ts';
import { resolveFrom } from '../text/paths.ts';
import { gitEnvironment } from './repository.ts';

const includeKey = /^include(if\..*)?\.path$/;
const commandKey =
  /^(core\.(fsmonitor|sshcommand|askpass)|gpg\.(.*\.)?program|diff\.external|(filter|diff|merge|hook|credential)\.(.*\.)?(clean|smudge|process|textconv|command|driver|helper))$/;

/**
 * The paths that decide which programs git runs in a checkout: its hooks, its git folders, its config files, and the
 * scripts that those name. Undefined if git fails. This avoids `Repository`, which overrides the hooks path.
 */
export async function controlPathsOf(top: string, machine: Machine, env: Environment): Promise<string[] | undefined> {
  // With GIT_DIR, git also answers for a checkout that another user owns.
  const how = { cwd: top, env: { ...gitEnvironment(env), GIT_DIR: join(top, '.git') } };
  const askFolders = ['rev-parse', '--path-format=absolute', '--git-path', 'hooks', '--git-dir', '--git-common-dir'];
  const [folders, settings] = await Promise.all([
    machine.run({ ...how, argv: ['git', ...askFolders] }),
    machine.run({ ...how, argv: ['git', 'config', '--list', '--show-origin', '-z'] }),
  ]);
  const own = folders.stdout.replace(/\n$/, '').split('\n');
  if (folders.code !== 0 || settings.code !== 0 || own.length !== 3) return undefined;

  const from = (folder: string, path: string): string => resolveFrom(folder, path, env.HOME);
  const named = [...settings.stdout.matchAll(/([^\0]*)\0([^\0\n]*)\n?([^\0]*)\0/g)].flatMap(
    ([, origin = '', key = '', value = '']) => {
      const files = origin.startsWith('file:') ? [from(top, origin.slice('file:'.length))] : [];
      if (includeKey.test(key)) return files.flatMap((file) => [file, from(dirname(file), value)]);
      // A word such as `.` or `src/` names a folder to work on, not a script.
      const words = commandKey.test(key) ? value.split(/[\s'";&|!]+/).filter((word) => /[./]\w[^/]*$/.test(word)) : [];
      return [...files, ...words.map((word) => from(top, word))];
    },
  );
  return [...new Set([...own, ...named])];
}
