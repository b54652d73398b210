import type { Change } from './change.ts';
import { warningsOn } from './files/warnings.ts';

/**
 * Checks the team's files before a dispatch. Throws if the department's write limits cannot be read, because its writes
 * could not be checked. Any other problem is only a warning.
 */
export async function checkFiles(change: Change, department: string): Promise<void> {
  const { folder } = await change.files();
  await folder.limitsOf(department);
  const { warnings, faults } = await warningsOn(folder);
  for (const warning of [...faults, ...warnings]) change.warn(warning);
}
