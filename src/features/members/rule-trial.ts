import type { Policy } from '../../core/policy/policy.ts';
import { checkFolder } from '../../core/seats/seat-plan.ts';
import type { Environment, Machine } from '../../process/machine.ts';
import { tempFoldersOn } from '../../process/temp-folders.ts';
import type { Params } from '../../protocol/requests.ts';
import type { RuleTrial } from '../../protocol/rules.ts';
import type { Settings } from '../../settings/schema.ts';

/** What the policy would say if a seat on this machine asked to run a command. Nothing runs, and nothing is stored. */
export async function tryRules(
  { command, cwd, access, tier: given }: Params<'try_rules'>,
  env: Environment,
  { policy, machine, settings }: { policy: Policy; machine: Machine; settings: Settings },
): Promise<RuleTrial> {
  await checkFolder(cwd, machine);
  const tier = given ?? settings.tier ?? 'auto';
  const tempFolders = await tempFoldersOn(machine, env);
  const action = { type: 'command', command, isConfined: tier === 'sandbox' } as const;
  const { answer, rule, offer, parts } = await policy.decide(
    { tier, access, cwd, env, machine, tempFolders, isReadOnlyEnforced: true },
    { by: 'seat', ask: { kind: 'permission', tool_name: 'command', input: { command }, action } },
  );
  return {
    command,
    tier,
    decision: answer ? (answer.decision === 'allow' ? 'allow' : 'deny') : 'ask',
    rule,
    parts: (parts ?? []).map(({ text, decision, rule, why }) => ({ text, decision, rule, why })),
    patterns: offer?.patterns,
  };
}
