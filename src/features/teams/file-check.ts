import type { Change } from './change.ts';
import { warningsOn } from './files/warnings.ts';

/**
 * Before a dispatch. Refuses if the department's write limits cannot be read, because its turn would go unchecked.
 * Anything else that is wrong with the team's files is a warning.
 */
export async function checkFiles(change: Change, department: string): Promise<void> {
  const { folder } = await change.files();
  await folder.limitsOf(department);
  const { warnings, faults } = await warningsOn(folder);
  for (const warning of [...faults, ...warnings]) change.warn(warning);
}
