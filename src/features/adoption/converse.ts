import type { Choice } from '../../core/roster/roster.ts';
import { planSeat } from '../../core/seats/seat-plan.ts';
import { withScratchOn } from '../../process/scratch.ts';
import type { Pipes, Provider } from '../../providers/provider.ts';
import { probe } from '../members/probe.ts';

/**
 * Probes a CLI, and passes its pipes to `talk` in place of the usual handshake. That handshake would open a thread,
 * which some CLIs then keep. This skips the roster: no model is called, so cooldowns and tiers do not matter.
 */
export async function converse<Answer>(
  start: Pick<Choice, 'member' | 'machine' | 'executable' | 'env'>,
  talk: (pipes: Pipes) => Promise<Answer>,
): Promise<Answer> {
  const { member, machine } = start;
  let answer: Promise<Answer>;
  const connect: Provider['connect'] = (pipes, _, emit) => ({
    send() {},
    answer() {},
    interrupt() {},
    probe() {
      answer = talk(pipes);
      emit({ type: 'finished', outcome: { status: 'succeeded' } });
    },
  });
  return withScratchOn(machine, (folder) => {
    const terms = { launchTier: member.provider.abilities.tiers[0] ?? 'ask', options: {}, applied: [] };
    const plan = planSeat({ ...start, terms, access: 'read', tempFolders: [] }, folder);
    return probe({ ...plan, provider: { ...plan.provider, connect } }, () => answer);
  });
}
