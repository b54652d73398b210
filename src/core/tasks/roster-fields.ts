// Converts a task's record to a roster request, and the roster's choice to record fields.
import type { Spec, TaskRecord } from '../../store/tasks.ts';
import type { Need } from '../roster/needs.ts';
import type { Choice, RosterRequest } from '../roster/roster.ts';

/** An accepted task keeps its provider and its folder, even if its post's settings have changed since. */
export function rosterRequestOf(task: Pick<TaskRecord, 'spec'> & Partial<TaskRecord>): RosterRequest {
  const { mode = 'task', seat, machine, access, tier, provider_options: options = {}, may_be_host } = task.spec;
  const { post, provider = task.spec.provider, cwd = task.spec.cwd } = task;
  const needs = needsOf(task.spec);
  return {
    needs,
    mode,
    provider,
    post,
    postIsImplied: !seat,
    cwd,
    machine,
    access,
    tier,
    options,
    mayBeHost: may_be_host,
  };
}

function needsOf({ fork_of, session_id, attached, output_schema }: Spec): Need[] {
  const asked = { fork: fork_of && session_id === undefined, images: attached?.length, output_schema };
  return (Object.keys(asked) as Need[]).filter((need) => asked[need]);
}

type Fields = Pick<
  TaskRecord,
  'provider' | 'machine' | 'access' | 'tier' | 'model' | 'effort' | 'read_only' | 'options'
>;

export function fieldsOfChoice({ member, machine, access, readOnlyGap, terms }: Choice): Fields {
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
