// A team as it would be after a change that is only proposed. Nothing here writes.
import { troubleOf } from '../../../protocol/refusal.ts';
import type { TeamChange } from '../../../protocol/team.ts';
import type { Language } from '../../../text/preamble.ts';
import { mergedGlobs } from './changes.ts';
import type { Mode } from './department-table.ts';
import { defaultGlobs, type CatalogueEntry, type Layer } from './departments.ts';
import type { Globs } from './role-file.ts';
import { entriesFor } from './set-up.ts';
import { TeamFolder } from './team-folder.ts';
import { defaultBlindReviewAfter } from './team-settings.ts';

export interface Member {
  id: string;
  layer: Layer;
  mode: Mode;
  /** The department's globs, or an error message if its role file cannot be read. */
  globs: Globs | string;
}

export interface TeamPlan {
  members: Member[];
  blindReviewAfter: number;
}

export function planOfNewTeam(roles: string[], mode: Mode, language: Language): TeamPlan {
  const members = entriesFor(roles).map((entry) => newMember(entry, mode, language));
  return { members, blindReviewAfter: defaultBlindReviewAfter };
}

export async function planAfter(root: string, change: TeamChange): Promise<TeamPlan> {
  if (change.change === 'init') return planOfNewTeam(change.roles, change.session_mode, change.language);
  const team = await TeamFolder.open(root);
  const [all, { mode, blindReviewAfter }] = await Promise.all([team.departments(), team.settings()]);
  const added = change.change === 'add' ? entriesFor(change.roles) : [];
  const leaving =
    ['retire', 'merge'].includes(change.change) && 'department' in change
      ? await team.department(change.department)
      : undefined;
  const heir = change.change === 'merge' ? await team.department(change.into) : undefined;

  const members: Member[] = [];
  for (const department of all) {
    const { id, layer, mode, isRetired } = department;
    if (id === leaving?.id || (isRetired && !added.some((entry) => entry.id === id))) continue;
    const globs = leaving && id === heir?.id ? mergedGlobs(team, leaving, heir) : team.globsOf(department);
    members.push({ id, layer, mode, globs: await globs.catch(troubleOf) });
  }
  for (const entry of added)
    if (!all.some(({ id }) => id === entry.id)) members.push(newMember(entry, mode, team.language));
  return { members, blindReviewAfter };
}

function newMember({ id, layer }: CatalogueEntry, mode: Mode, language: Language): Member {
  return { id, layer, mode, globs: defaultGlobs(id, language) };
}
