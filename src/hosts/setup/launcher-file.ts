import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Home } from '../../settings/home.ts';
import type { Install } from '../../settings/install.ts';
import { launcherFor, underRelease } from '../../settings/launcher.ts';
import type { Plan } from './change.ts';

const fileIn = ({ folder }: Home): string => join(folder, 'launcher.sh');

/** The command for a host's settings. The launcher is in a file, as hosts would expand the `$` in an argument. */
export function registeredCommand({ paths }: Install, home: Home): string[] {
  return launcherFor(paths) ? ['/bin/sh', fileIn(home)] : paths;
}

export function planLauncher({ paths }: Install, home: Home): Plan {
  const [file, text] = [fileIn(home), launcherFor(paths)];
  const present = existsSync(file) ? readFileSync(file, 'utf8') : '';
  // A launcher written for an earlier release is still good, unless it would run another copy of seatmux.
  const earlier = underRelease(paths, /^release=(.*)$/m.exec(present)?.[1] ?? '');
  const isGood = present === launcherFor(earlier) && (earlier[1] === paths[1] || !earlier.every(existsSync));
  if (!text || isGood) return { changes: [], differences: [], notes: [] };
  const sign = present ? '~' : '+';
  return {
    changes: [{ file, text }],
    differences: [{ kind: 'command', place: file, sign, name: 'the launcher, which finds Node after an upgrade' }],
    notes: [],
  };
}
