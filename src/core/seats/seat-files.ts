import { join } from 'node:path';
import type { Machine } from '../../process/machine.ts';
import type { SeatFiles } from '../../providers/provider.ts';

export function filesIn(folder: string, machine: Machine): SeatFiles {
  return {
    async read(name) {
      const { code, stdout } = await machine.run({
        argv: ['/bin/sh', '-c', 'cat "$0"', join(folder, name)],
        cwd: '/',
        env: {},
      });
      return code === 0 ? stdout : undefined;
    },
    write: (name, text) => machine.writeFile(join(folder, name), text),
  };
}
