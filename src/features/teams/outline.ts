// The outline on a proposal's card: the write limits and the gates that the team would have.
import type { Card } from '../../protocol/team.ts';
import { abridged } from '../../text/bytes.ts';
import type { Translate } from '../../text/words.ts';
import type { Member, TeamPlan } from './files/team-plan.ts';
import { qualityAudits } from './audits.ts';

/** The longest line for one department's limits, in characters. The default limits are far shorter. */
const longestLine = 600;

export function outlineOf(plan: TeamPlan, t: Translate): NonNullable<Card['team']> {
  return { limits: limitsOf(plan, t).join('\n'), gates: gatesOf(plan, t).join('\n') };
}

function limitsOf({ members }: TeamPlan, t: Translate): string[] {
  const unchecked = members.filter(({ mode, layer }) => mode === 'manual' && layer !== 'management');
  const departments = unchecked.map(({ id }) => id).join(', ');
  return [
    ...members.map((member) => abridged(`${member.id}: ${globsOf(member, t)}`, longestLine)),
    t(
      "Each department may also write its own folder, the inboxes, the mistakes and the conclusions. ** is the project, except the others' folders.",
    ),
    ...(departments ? [t('In manual mode no write is checked: {departments}.', { departments })] : []),
  ];
}

function globsOf({ globs }: Member, t: Translate): string {
  if (typeof globs === 'string') return globs;
  const may = globs.may.join(', ') || t('only its own folder');
  return globs.mayNot.length > 0 ? t('{may}; not {mayNot}', { may, mayNot: globs.mayNot.join(', ') }) : may;
}

function gatesOf({ members, blindReviewAfter }: TeamPlan, t: Translate): string[] {
  const audits = members.filter(({ layer }) => layer === 'audit').map(({ id }) => id);
  const quality = audits.filter((id) => qualityAudits.includes(id));
  return [
    t('Look: you confirm the preview of an interface before it is built.'),
    t('Experience: you try runnable work before it is tested.'),
    t('Audit: every node has to pass {departments}.', {
      departments: (quality.length > 0 ? quality : audits).join(' / '),
    }),
    t('Blind review: for a risky node, and after {number} clean audits in a row.', { number: blindReviewAfter }),
    t(
      audits.includes('security')
        ? 'Security: security audits every node before its release.'
        : 'Nobody audits security.',
    ),
    ...(audits.includes('finance') ? [t('Cost: finance audits a node with a cost, and only warns.')] : []),
    t('Decisions: scope, cost, privacy, publishing, dependencies and changes to the team wait for you.'),
    t('Release: only you release a node. It is then committed, and never pushed.'),
  ];
}
