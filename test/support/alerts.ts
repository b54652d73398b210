import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes the settings with a `notify_command`. The result gives every alert that the command has had so far. */
export function hearAlerts({ root, configure }, settings = {}) {
  const file = join(root, 'alerts');
  configure({ ...settings, notify_command: ['sh', '-c', 'cat >>"$0"', file] });
  const lines = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []);
  return () => lines().map((line) => JSON.parse(line));
}
