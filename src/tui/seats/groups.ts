import { basename } from 'node:path';
import type { MeetingCard, TaskCard } from '../../protocol/room.ts';
import { ownerOf } from '../../render/wording.ts';
import { t } from '../../text/words.ts';

export type Grouping = 'workspace' | 'repository';

/** What a seat is listed under. */
export type Group = { key: string } & (
  | { type: 'workspace'; workspace: TaskCard['workspace'] }
  | { type: 'repository'; path: string }
  | { type: 'meeting'; meeting?: MeetingCard }
);

export function groupOf(task: TaskCard, grouping: Grouping, meetings: Map<string, MeetingCard>): Group {
  const { meeting, workspace, checkout, cwd } = task;
  if (meeting) return { key: `meeting ${meeting.group_id}`, type: 'meeting', meeting: meetings.get(meeting.group_id) };
  if (grouping === 'workspace') return { key: workspace.id, type: 'workspace', workspace };
  const path = checkout?.repository ?? cwd;
  return { key: path, type: 'repository', path };
}

/** The members that a meeting lost in its last round, and why. */
export function absentIn(group: Group): { seat: string; cause: string }[] {
  return (group.type === 'meeting' && group.meeting?.last_round?.absent) || [];
}

/** Its name, and what to say beside that, the longest wording first. */
export function headingOf(group: Group): { name: string; asides: string[] } {
  if (group.type === 'repository') return { name: basename(group.path) || group.path, asides: [] };
  if (group.type === 'meeting') {
    const { title = '', last_round } = group.meeting ?? {};
    const asides = last_round ? [t('round {round}', { round: last_round.round }), `r${last_round.round}`] : [];
    return { name: t('meeting: {title}', { title }), asides };
  }
  const { title, host } = group.workspace;
  const owner = ownerOf(host);
  return title ? { name: title, asides: [owner, host ?? owner] } : { name: owner, asides: [] };
}
