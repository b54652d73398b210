import { join } from 'node:path';
import type { Caller } from '../../core/caller.ts';
import { mayAsk, type Machines } from '../../core/machines.ts';
import { memberNamed } from '../../core/roster/members.ts';
import { applyPost, postInRole } from '../../core/roster/post-choice.ts';
import type { Roster } from '../../core/roster/roster.ts';
import { planSeat } from '../../core/seats/seat-plan.ts';
import { fieldsOfChoice, rosterRequestOf } from '../../core/tasks/roster-fields.ts';
import type { WorkFolders } from '../../core/tasks/work-folders.ts';
import { newId } from '../../protocol/ids.ts';
import { membersFor, type MemberArguments } from '../../protocol/meeting-arguments.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { roomsIn } from '../../settings/home.ts';
import type { Settings } from '../../settings/schema.ts';
import type { MeetingRecord, MemberRecord } from '../../store/meetings.ts';
import { maskFor } from '../../text/mask.ts';
import { titleFrom } from '../../text/title.ts';
import { specOf } from './round-rules.ts';

export interface Venue {
  home: string;
  machines: Machines;
  roster: Roster;
  folders: WorkFolders;
}

/** A new meeting, not yet stored. Refuses if any member could not run now. */
export async function newMeeting(
  caller: Caller,
  request: Params<'round'>,
  settings: Settings,
  venue: Venue,
): Promise<Omit<MeetingRecord, 'workspace_id'>> {
  const id = newId();
  const asked = request.members ?? usualMembers(settings);
  const twice = asked.find((member, index) => asked.findIndex((each) => each.id === member.id) !== index);
  if (twice)
    throw new Refusal('invalid_argument', `Two members have the id ${twice.id}.`, {
      next: 'Give each member a different id.',
    });

  const members: MemberRecord[] = [];
  for (const member of asked) {
    const place = request.isolated
      ? { isolated: true, cwd: join(roomsIn(venue.home), id, member.id) }
      : { cwd: member.cwd ?? request.cwd };
    members.push(
      await seatMember(member, place, caller, settings, venue).catch((error: unknown) => failAbout(member.id, error)),
    );
  }
  const now = Date.now();
  return {
    id,
    title: titleFrom(request.title?.trim() || request.prompt || 'Meeting', maskFor(caller.env)),
    review: request.review ?? false,
    members,
    rounds: 0,
    entries: 0,
    created_at: now,
    updated_at: now,
  };
}

function usualMembers({ meeting_members }: Settings): MemberArguments[] {
  if (meeting_members) return membersFor(meeting_members);
  throw new Refusal('invalid_argument', 'A new meeting needs members, as the settings have no meeting_members.', {
    next: 'Give members (`--with` in the shell), or group_id to continue a meeting.',
  });
}

async function seatMember(
  { id, provider, machine: name, provider_options, role, access: given, worktree = false }: MemberArguments,
  { cwd, isolated }: { cwd?: string; isolated?: boolean },
  caller: Caller,
  settings: Settings,
  { machines, roster, folders }: Venue,
): Promise<MemberRecord> {
  if (cwd === undefined)
    throw new Refusal('invalid_cwd', 'It has no cwd.', {
      next: 'Give an absolute cwd for the meeting, or for each member.',
    });
  if (isolated && worktree)
    throw new Refusal('invalid_argument', 'An isolated member works in an empty folder.', {
      next: 'Leave out worktree, or isolated.',
    });
  if (isolated && !memberNamed(settings, provider).provider.abilities.restrictedTools)
    throw new Refusal('unsupported', `${provider} cannot run without tools, so it cannot be isolated.`, {
      next: 'Omit isolated, or use another provider.',
    });
  const machine = machines.named(name);
  if (isolated && machine.name)
    throw new Refusal('unsupported', 'An isolated member works in an empty folder on this machine.', {
      next: 'Leave out machine, or isolated.',
    });
  await machine.connect(caller.env);
  const post = postInRole(role);
  const access = post ? applyPost({ provider, post, postIsImplied: true, access: given }, settings).access : given;
  const options = { ...provider_options, ...(isolated && { restricted_tools: true }) };
  const asked = { provider, cwd, machine: machine.name, role, options, asked_access: access, wants_worktree: worktree };
  const spec = { ...specOf(asked), author: caller.kind };
  const choice = await roster.choose(rosterRequestOf({ spec }), caller, settings);
  if (!choice.member.provider.abilities.resume) {
    const message = `${choice.member.provider.id} cannot continue a thread, so it cannot sit in a meeting.`;
    throw new Refusal('unsupported', message, { next: 'Use another provider.' });
  }
  if (!isolated) await folders.place(spec, undefined, mayAsk(machine) ? machine : undefined, caller.env);
  planSeat(choice, cwd);
  const { model, effort, ...chosen } = fieldsOfChoice(choice);
  const { applied } = choice.terms;
  if (access !== given) applied.unshift(`access=${access} (from the post ${post})`);
  return {
    ...asked,
    id,
    seat_id: newId(),
    provider: chosen.provider,
    access: chosen.access,
    model,
    effort,
    defaults_applied: applied.length > 0 ? applied : undefined,
    cursor: 0,
    has_answered: false,
  };
}

export function failAbout(member: string, error: unknown): never {
  throw error instanceof Refusal ? new Refusal(error.code, `Member ${member}: ${error.message}`, error) : error;
}
