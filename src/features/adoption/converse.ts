import type { Choice } from '../../core/roster/roster.ts';
import { planSeat } from '../../core/seats/seat-plan.ts';
import type { Pipes, Provider } from '../../providers/provider.ts';
import { probe } from '../members/probe.ts';

/**
 * Probes a CLI, and hands its pipes to `talk`. A seat's own handshake would open a thread, which some CLIs then keep.
 * The roster is not asked: no model is called, so neither a cooldown nor a tier matters.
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
  const folder = await machine.makeScratch();
  try {
    const terms = { launchTier: member.provider.abilities.tiers[0] ?? 'ask', options: {}, applied: [] };
    const plan = planSeat({ ...start, terms, access: 'read', tempFolders: [] }, folder);
    return await probe({ ...plan, provider: { ...plan.provider, connect } }, () => answer);
  } finally {
    await machine.removeScratch(folder);
  }
}
