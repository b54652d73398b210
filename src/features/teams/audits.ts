// Which audits a node needs before its release.
import type { NodeRecord } from '../../store/teams.ts';
import type { Change } from './change.ts';
import type { Department } from './files/team-folder.ts';
import { isRisky } from './nodes.ts';

/** The departments that build the feature itself. */
export const builders = ['dev', 'do', 'auto'];
/** The audits that count as the test. Security and finance are additional. */
export const qualityAudits = ['test', 'review'];

async function auditors(change: Change): Promise<Department[]> {
  const all = await (await change.files()).folder.activeDepartments();
  return all.filter(({ layer }) => layer === 'audit');
}

/** In a team with neither test nor review, any audit department does the test. */
export async function qualityAuditor(change: Change): Promise<Department> {
  const all = await auditors(change);
  const found = all.find(({ id }) => qualityAudits.includes(id)) ?? all[0];
  return found ?? (await change.files()).folder.department('review');
}

export async function isTested(change: Change, { audits }: NodeRecord): Promise<boolean> {
  const hasQuality = (await auditors(change)).some(({ id }) => qualityAudits.includes(id));
  return audits.some(({ department }) => !hasQuality || qualityAudits.includes(department));
}

/** Checks the marks again, because a risky mark may have been added after the node's audit. */
export const needsBlindReview = (node: NodeRecord): boolean =>
  node.blind_review === 'due' || (isRisky(node) && node.blind_review !== 'done');

/**
 * The security and finance audits that the node still needs. `due` are the departments that have yet to audit it.
 * `lacking` are the departments that its marks call for and the team does not have.
 */
export async function extraAudits(
  change: Change,
  { marks, audits }: NodeRecord,
): Promise<{ due: Department[]; lacking: string[] }> {
  const present = await (await change.files()).folder.activeDepartments();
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
