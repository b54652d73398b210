// Which audits a node needs before its release.
import type { NodeRecord } from '../../store/teams.ts';
import type { Change } from './change.ts';
import type { Department } from './files/team-folder.ts';

/** Security and finance. `due`: those that have yet to audit it. `lacking`: its marks want them, and the team has none. */
export async function extraAudits(
  change: Change,
  { marks, audits }: NodeRecord,
): Promise<{ due: Department[]; lacking: string[] }> {
  const present = (await (await change.files()).folder.departments()).filter(({ isRetired }) => !isRetired);
  const isMarked = {
    security: marks.includes('security') || marks.includes('high_risk'),
    finance: marks.includes('cost'),
  };
  const due: Department[] = [];
  const lacking: string[] = [];
  for (const id of ['security', 'finance'] as const) {
    if (audits.some(({ department }) => department === id)) continue;
    const department = present.find((each) => each.id === id);
    if (department && (isMarked[id] || id === 'security')) due.push(department);
    else if (isMarked[id]) lacking.push(id);
  }
  return { due, lacking };
}
