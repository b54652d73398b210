// Some CLIs run the person's hooks or plugins even in a read task, and have no switch for that. Such code can write.
import type { Environment, Machine } from '../../process/machine.ts';
import type { Provider } from '../../providers/provider.ts';

/** Prints the first entry of the first folder that has one. A relative folder is looked for in `$0` and above. */
const printFirst = `first() { for entry in "$1"/*; do if [ -e "$entry" ]; then printf %s "$entry"; exit; fi; done; }
for folder; do
  case $folder in /*) first "$folder"; continue;; esac
  above=$0
  while first "$above/$folder"; [ -n "$above" ]; do above=\${above%/*}; done
done`;

/** Returns a warning if a read task of `provider` in `cwd` could still write. Otherwise returns undefined. */
export async function readOnlyGap(
  { about, ownCode }: Provider,
  cwd: string,
  machine: Machine,
  env: Environment,
): Promise<string | undefined> {
  if (!ownCode) return undefined;
  const argv = ['/bin/sh', '-c', printFirst, cwd.startsWith('/') ? cwd : '/', ...ownCode(env)];
  const { code, stdout } = await machine.run({ argv, cwd: '/', env });
  if (code === 0 && stdout === '') return undefined;
  const found = code === 0 ? `, such as ${stdout}` : ', and seatmux could not look for them';
  return `read_only is only requested: the model cannot write, but ${about.name} runs the person's hooks and plugins in a read task too${found}.`;
}
