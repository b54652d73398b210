import { join } from 'node:path';
import { newId } from '../../protocol/ids.ts';
import { membersFor, type MemberArguments } from '../../protocol/meeting-arguments.ts';
import { Refusal } from '../../protocol/refusal.ts';
import type { Params } from '../../protocol/requests.ts';
import { roomsIn } from '../../settings/home.ts';
import type { Settings } from '../../settings/schema.ts';
import type { MeetingRecord, MemberRecord } from '../../store/meetings.ts';
import { maskFor } from '../../text/mask.ts';
import { titleFrom } from '../../text/title.ts';
import type { Caller } from '../../core/caller.ts';
import { memberNamed } from '../../core/roster/members.ts';
import { applyPost, postInRole } from '../../core/roster/post-choice.ts';
import { receiptOf } from '../../core/tasks/order.ts';
import { planSeat } from '../../core/seats/seat-plan.ts';
import { wishOf, type TurnParts } from './member-turn.ts';

export interface OpeningParts extends TurnParts {
  home: string;
}

/** A new meeting, not yet stored. A member that could not take a turn now refuses the whole of it. */
export async function newMeeting(
  caller: Caller,
  request: Params<'round'>,
  parts: OpeningParts,
): Promise<MeetingRecord> {
  const settings = parts.settings.strict();
  const id = newId();
  const asked = request.members ?? usualMembers(settings);
  const twice = asked.find((member, index) => asked.findIndex((each) => each.id === member.id) !== index);
  if (twice)
    throw new Refusal('invalid_argument', `Two members have the id ${twice.id}.`, { next: 'Give each its own.' });

  const members: MemberRecord[] = [];
  for (const member of asked) {
    const place = request.isolated
      ? { isolated: true, cwd: join(roomsIn(parts.home), id, member.id) }
      : { cwd: member.cwd ?? request.cwd };
    members.push(await seatMember(member, place, caller, parts).catch((error: unknown) => failAbout(member.id, error)));
  }
  const now = Date.now();
  return {
    id,
    workspace_id: (await parts.workspaces.of(caller)).id,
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
  { roster, settings, worktrees, machines }: OpeningParts,
): Promise<MemberRecord> {
  if (cwd === undefined)
    throw new Refusal('invalid_cwd', 'It has no cwd.', {
      next: 'Give an absolute cwd for the meeting, or for each member.',
    });
  if (isolated && worktree)
    throw new Refusal('invalid_argument', 'An isolated member works in an empty folder.', {
      next: 'Leave out worktree, or isolated.',
    });
  if (isolated && !memberNamed(settings.current(), provider).provider.abilities.restrictedTools)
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
  const access = post
    ? applyPost({ provider, post, postIsImplied: true, access: given }, settings.current()).access
    : given;
  const options = { ...provider_options, ...(isolated && { restricted_tools: true }) };
  const choice = await roster.choose(
    wishOf({ provider, machine: machine.name, options, asked_access: access }),
    caller,
    settings.current(),
  );
  if (!isolated) await worktrees.place({ cwd, wanted: worktree }, machine, caller.env);
  planSeat(choice, cwd, undefined);
  const { model, effort, ...receipt } = receiptOf(choice);
  const { applied } = choice.terms;
  if (access !== given) applied.unshift(`access=${access} (from the post ${post})`);
  return {
    id,
    seat_id: newId(),
    provider: receipt.provider,
    access: receipt.access,
    model,
    effort,
    role,
    cwd,
    machine: machine.name,
    defaults_applied: applied.length > 0 ? applied : undefined,
    options,
    asked_access: access,
    wants_worktree: worktree,
    cursor: 0,
    has_answered: false,
  };
}

function failAbout(member: string, error: unknown): never {
  throw error instanceof Refusal ? new Refusal(error.code, `Member ${member}: ${error.message}`, error) : error;
}
