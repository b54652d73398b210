import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Writes settings with a `notify_command`. Returns a function that lists the alerts that the command has received. */
export function hearAlerts({ root, configure }, settings = {}) {
  const file = join(root, 'alerts');
  configure({ ...settings, notify_command: ['sh', '-c', 'cat >>"$0"', file] });
  const lines = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []);
  return () => lines().map((line) => JSON.parse(line));
}
