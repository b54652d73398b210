import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { MemberArguments } from '../../protocol/meeting-arguments.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { thisMachine } from '../../protocol/task.ts';
import { roomsIn } from '../../settings/home.ts';
import type { MeetingRecord, MemberRecord } from '../../store/meetings.ts';
import type { Mask } from '../../text/mask.ts';
import { isWithin } from '../../text/paths.ts';
import { titleFrom } from '../../text/title.ts';

/** A request that continues a meeting may repeat its opening arguments, but not change them. */
export function checkUnchanged(request: Params<'round'>, meeting: MeetingRecord, home: string, mask: Mask): void {
  const { title, members, cwd, review, isolated } = request;
  const isIsolated = meeting.members.every((member) => isWithin(roomsIn(home), member.cwd));
  const worksIn = (member: MemberRecord, folder: string | undefined): boolean =>
    !folder || isIsolated || resolve(folder) === resolve(member.cwd);
  const isMember = (asked: MemberArguments): boolean =>
    meeting.members.some((member) => isSame(asked, member) && worksIn(member, asked.cwd));
  const changes = {
    title: title && titleFrom(title, mask) !== meeting.title,
    members: members && (members.length !== meeting.members.length || !members.every(isMember)),
    cwd: !meeting.members.some((member) => worksIn(member, cwd)),
    review: review && !meeting.review,
    isolated: isolated && !isIsolated,
  };
  const [key] = Object.entries(changes).find(([, differs]) => differs) ?? [];
  if (key === undefined) return;
  throw new Refusal('invalid_argument', `${key} only opens a new meeting, and cannot change this one.`, {
    next: 'Omit it, or omit group_id.',
  });
}

function isSame(asked: MemberArguments, member: MemberRecord): boolean {
  const { role = member.role, access = member.access, worktree, provider_options = {} } = asked;
  return (
    asked.id === member.id &&
    asked.provider.trim().toLowerCase() === member.provider &&
    role === member.role &&
    (asked.machine === undefined || asked.machine === (member.machine ?? thisMachine)) &&
    access === member.access &&
    (!worktree || member.wants_worktree) &&
    Object.entries(provider_options).every(([name, value]) => isDeepStrictEqual(value, member.options[name]))
  );
}
