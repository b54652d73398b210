import type { Ask, PromptSource } from '../../protocol/prompt.ts';
import type { TaskRecord } from '../../store/tasks.ts';
import type { Workspace } from '../../store/workspaces.ts';
import type { WorktreeRecord } from '../../store/worktrees.ts';
import { abridged } from '../../text/bytes.ts';
import { isPerson, type Caller } from '../caller.ts';
import type { Choice, RosterRequest } from '../roster/roster.ts';

/** Work that has passed the roster, and is about to become a task. */
export interface Order {
  caller: Caller;
  workspace: Workspace;
  /** Met again if the task has to wait. */
  wish: RosterRequest;
  choice: Choice;
  brief: string;
  /** What a pane shows in its place. */
  shownBrief?: string;
  title?: string;
  resume?: string;
  /** The last task on its seat. */
  previous?: TaskRecord;
  worktree?: WorktreeRecord;
  check?: string;
  mayQueue: boolean;
  fields: Pick<TaskRecord, 'request_id' | 'seat_id' | 'cwd'> & Partial<TaskRecord>;
}

/** Something that the person has to agree to before a task starts. */
export interface Consent {
  source: PromptSource;
  ask: Ask;
}

export function wideningConsent({
  caller,
  wish,
  choice: { terms, member, machine },
}: Pick<Order, 'caller' | 'wish' | 'choice'>): Consent[] {
  if (terms.widensFrom === undefined || isPerson(caller)) return [];
  const input = {
    provider: member.provider.id,
    ...(machine.name && { machine: machine.name }),
    'its tier': terms.widensFrom,
    'asked for': terms.optionsTier ?? wish.tier,
    ...terms.options,
  };
  return [
    { source: 'widen', ask: { kind: 'permission', tool_name: 'wider permissions', input, action: { type: 'other' } } },
  ];
}

/** What the person cancelled is not restarted by a boss, nor by a script on its behalf, until the person agrees. */
export function restartConsent({ caller, workspace, previous, brief, shownBrief = brief }: Order): Consent[] {
  const wasStopped = previous?.cancelled_by === 'user' || previous?.held_back;
  if (!wasStopped || isPerson(caller) || workspace.owner === 'user') return [];
  const input = { 'last task': previous.title, 'new brief': abridged(shownBrief, 2000) };
  return [
    {
      source: 'gate',
      ask: { kind: 'permission', tool_name: 'continue a cancelled thread', input, action: { type: 'other' } },
    },
  ];
}

/** What the receipt says of the roster's choice. */
export function receiptOf({
  member,
  machine,
  access,
  readOnlyGap,
  terms,
}: Choice): Pick<
  TaskRecord,
  'provider' | 'machine' | 'access' | 'tier' | 'model' | 'effort' | 'read_only' | 'options'
> {
  return {
    provider: member.provider.id,
    machine: machine.name,
    access,
    tier: terms.optionsTier ?? terms.launchTier,
    model: terms.model,
    effort: terms.effort,
    options: { ...terms.options, model: terms.model, effort: terms.effort, restricted_tools: terms.restrictedTools },
    read_only: access === 'write' ? undefined : readOnlyGap ? 'requested' : member.provider.abilities.readOnly,
  };
}
